// A glow that grows toward the outline, whatever the lights do.
uniform vec3 glow;
uniform float sharpness = 3.0;

void surface(Fragment f, inout Surface s) {
  s.emissive += glow * pow(1.0 - max(dot(s.normal, f.view), 0.0), sharpness);
}
