// Six octaves of 3D gradient noise with an integer hash. It has no transcendental function, only cheap arithmetic,
// which is where a compiler gains most on an interpreter.
uniform int count = 6;

float corner(uvec3 cell, vec3 offset) {
  uint h = cell.x * 0x9e3779b1u ^ cell.y * 0x85ebca77u ^ cell.z * 0xc2b2ae3du;
  h = (h ^ h >> 15) * 0x2c1b3c6du;
  return dot(vec3(ivec3(h >> 22, h >> 12 & 1023u, h >> 2 & 1023u)) / 512.0 - 1.0, offset);
}

float noise(vec3 p) {
  uvec3 c = uvec3(ivec3(floor(p)));
  vec3 o = fract(p), t = o * o * o * (o * (o * 6.0 - 15.0) + 10.0);
  float edges[4];
  for (int k = 0; k < 4; ++k) {
    ivec3 near = ivec3(0, k & 1, k >> 1), far = near + ivec3(1, 0, 0);
    edges[k] = mix(corner(c + uvec3(near), o - vec3(near)), corner(c + uvec3(far), o - vec3(far)), t.x);
  }
  return mix(mix(edges[0], edges[1], t.y), mix(edges[2], edges[3], t.y), t.z);
}

void surface(Fragment f, inout Surface s) {
  vec3 p = vec3(f.uv * 8.0, f.uv.x + f.uv.y);
  float sum = 0.0, weight = 1.0;
  for (int i = 0; i < count; ++i, p *= 2.03, weight *= 0.5) sum += weight * abs(noise(p));
  s.color = mix(vec3(0.9), vec3(0.1, 0.2, 0.15), smoothstep(0.0, 1.0, sin(p.x * 0.01 + 6.0 * sum)));
}
