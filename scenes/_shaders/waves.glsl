// Rings that spread from the middle of a mesh that lies flat. The normal follows from the slope of the height.
uniform float height = 0.1, wavelength = 1.0, speed = 0.5;

void vertex(inout Vertex v) {
  float k = radians(360.0) / wavelength;
  float phase = k * (length(v.position.xz) - speed * v.time);
  vec2 slope = height * k * cos(phase) * normalize(v.position.xz);
  v.position.y += height * sin(phase);
  v.normal = normalize(vec3(-slope.x, 1.0, -slope.y));
}

void surface(Fragment f, inout Surface s) {
  s.color = mix(s.color, vec3(0.9), smoothstep(0.8, 1.1, f.local_position.y / height));
}
