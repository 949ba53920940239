// Five octaves of 3D value noise, hashed with sines, bent by three more. The hash is gentle, so that implementations
// whose sines differ in their last bits still draw the same picture.
float hash(vec3 cell) { return sin(sin(dot(cell, vec3(1.27, 3.11, 0.74))) * 43.0) * 0.5 + 0.5; }

float noise(vec3 p) {
  vec3 cell = floor(p), t = fract(p);
  t = t * t * (3.0 - 2.0 * t);
  vec2 e = vec2(0.0, 1.0);
  return mix(mix(mix(hash(cell), hash(cell + e.yxx), t.x), mix(hash(cell + e.xyx), hash(cell + e.yyx), t.x), t.y),
             mix(mix(hash(cell + e.xxy), hash(cell + e.yxy), t.x), mix(hash(cell + e.xyy), hash(cell + e.yyy), t.x), t.y),
             t.z);
}

float octaves(vec3 p, int count) {
  float sum = 0.0, weight = 0.5;
  for (int i = 0; i < count; ++i) {
    sum += weight * noise(p);
    p = p * 2.03 + 1.7;
    weight *= 0.5;
  }
  return sum;
}

void surface(Fragment f, inout Surface s) {
  vec3 p = vec3(f.uv * 8.0, f.uv.x + f.uv.y);
  s.color = mix(vec3(0.05, 0.1, 0.3), vec3(1.0, 0.9, 0.7), octaves(p + 2.0 * octaves(p, 3), 5));
}
