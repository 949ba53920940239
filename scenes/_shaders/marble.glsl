// Stripes that turbulence bends into veins. They lie in the mesh's space, so they need no uvs and move with the object.
uniform vec3 vein = vec3(0.02, 0.03, 0.04);
uniform float scale = 3.0;
uniform int octaves = 4;

float hash(ivec3 cell) {
  uvec3 u = uvec3(cell) * uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
  uint h = u.x ^ u.y ^ u.z;
  return float((h ^ h >> 15) * 0x2c1b3c6du >> 8) / 16777216.0;
}

// Value noise, in 0..1.
float noise(vec3 p) {
  vec3 t = smoothstep(0.0, 1.0, fract(p));
  float sum = 0.0;
  for (int k = 0; k < 8; ++k) {
    ivec3 corner = ivec3(k, k >> 1, k >> 2) & 1;
    vec3 weight = mix(1.0 - t, t, bvec3(corner));
    sum += hash(ivec3(floor(p)) + corner) * weight.x * weight.y * weight.z;
  }
  return sum;
}

void surface(Fragment f, inout Surface s) {
  vec3 p = f.local_position * scale;
  float turbulence = 0.0;
  for (int i = 0; i < octaves; ++i) turbulence += abs(noise(p * (1 << i)) - 0.5) / (1 << i);
  s.color = mix(vein, s.color, sqrt(abs(sin(p.x + p.y + 7.0 * turbulence))));
}
