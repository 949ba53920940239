// The built-in `phong`, restated.
vec3 light(Fragment f, Surface s, Light l) {
  float facing = dot(s.normal, l.direction);
  if (facing <= 0.0) return vec3(0.0);
  float highlight = max(dot(reflect(-l.direction, s.normal), f.view), 0.0);
  return l.color * (s.color * facing + s.specular * pow(highlight, s.shininess));
}
