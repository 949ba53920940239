// Burns the surface away, darkest texels first. The holes are real: light, picks and the buffers go through them.
uniform sampler2D pattern;
uniform float amount = 0.0;
uniform vec3 ember = vec3(4.0, 0.8, 0.05);

void surface(Fragment f, inout Surface s) {
  float left = texture(pattern, f.uv).r - amount;
  if (left < 0.0) discard;
  s.emissive += ember * (1.0 - smoothstep(0.0, 0.04, left));
}
