// Light in a few flat bands, a hard highlight, and ink where the surface turns away.
uniform int bands = 3;
uniform float ink = 0.25;

void surface(Fragment f, inout Surface s) {
  if (dot(f.normal, f.view) < ink) s.color = s.specular = vec3(0.0);
}

vec3 light(Fragment f, Surface s, Light l) {
  float facing = max(dot(s.normal, l.direction), 0.0);
  float glint = dot(s.normal, normalize(l.direction + f.view));
  return l.color * (s.color * ceil(facing * bands) / bands + s.specular * step(0.985, glint) * 4.0);
}
