#include "shaders.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <sstream>

namespace tessera::peer {
namespace {

constexpr const char* kSurfaceVertex = R"(
layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec2 mesh_uv;
layout(location = 3) in mat4x3 view_from_mesh;
layout(location = 7) in mat3 view_from_mesh_normal;
out vec3 position, normal;
out vec2 uv;

void main() {
  position = view_from_mesh * vec4(mesh_position, 1);
  normal = view_from_mesh_normal * mesh_normal;
  uv = mesh_uv * kUvScale + kUvOffset;
  gl_Position = kClipFromView * vec4(position, 1);
})";

constexpr const char* kSurfaceFragment = R"(
in vec3 position, normal;
in vec2 uv;
uniform sampler2D image;
out vec4 fragment;
vec3 n, diffuse = kAmbient, highlight = vec3(0);

void add_directional(vec3 color, vec3 to_light) {
  float n_dot_l = dot(n, to_light);
  diffuse += color * max(n_dot_l, 0);
  if (kSpecular != vec3(0)) {
    float r_dot_v = dot(to_light - 2 * n_dot_l * n, normalize(position));
    highlight += color * (n_dot_l > 0 ? pow(max(r_dot_v, 0), kShininess) : 0);
  }
}

void add_point(vec3 color, vec3 place) {
  vec3 to_light = place - position;
  float closeness = inversesqrt(max(dot(to_light, to_light), 0.0001));
  add_directional(color * (closeness * closeness), to_light * closeness);
}

void main() {
  vec4 base = kTextured ? kColor * texture(image, uv) : kColor;
  if (kCutoff > 0 && base.a < kCutoff) discard;
  n = normalize(kBackFaces && !gl_FrontFacing ? -normal : normal);
  ADD_LIGHTS
  fragment = vec4(kEmissive + base.rgb * diffuse + kSpecular * highlight, base.a);
})";

constexpr const char* kSkyVertex = R"(
out vec3 direction;

void main() {
  gl_Position = vec4(4 * ivec2(gl_VertexID & 1, gl_VertexID >> 1) - 1, 0, 1);
  direction = kWorldFromView * (kViewFromClip * gl_Position).xyz;
  direction.z = -direction.z;
})";

constexpr const char* kSkyFragment = R"(
in vec3 direction;
uniform samplerCube sky;
out vec4 fragment;

void main() { fragment = texture(sky, direction); })";

std::string literal(const std::string& type, const float* values, size_t count) {
  std::ostringstream text;
  text.precision(9);
  text << type << std::scientific;
  for (size_t i = 0; i < count; ++i) text << (i == 0 ? "(" : ", ") << values[i];
  return text.str() + ")";
}

std::string glsl(bool value) { return value ? "true" : "false"; }
std::string glsl(float value) { return literal("float", &value, 1); }
template <glm::length_t N>
std::string glsl(const glm::vec<N, float>& value) {
  return literal("vec" + std::to_string(N), glm::value_ptr(value), N);
}
template <glm::length_t N>
std::string glsl(const glm::mat<N, N, float>& value) {
  return literal("mat" + std::to_string(N), glm::value_ptr(value), size_t{N} * N);
}

GLuint specialise(std::initializer_list<std::pair<const char*, std::string>> macros, const char* vertex,
                  const char* fragment) {
  std::string head = "#version 330 core\n";
  for (const auto& [name, value] : macros) head += "#define " + std::string(name) + " " + value + "\n";
  return link_program(head + vertex, head + fragment);
}

std::string light_calls(const Lighting& lighting) {
  std::string calls;
  for (const ViewLight& light : lighting.lights) {
    const bool is_point = light.type == LightType::point;
    calls += (is_point ? "add_point(" : "add_directional(") + glsl(light.color) + ", " +
             glsl(is_point ? light.position : -light.direction) + ");";
  }
  return calls;
}

}  // namespace

GLuint surface_program(const Draw& draw, const Lighting& lighting, const glm::mat4& clip_from_view) {
  const Material& material = *draw.material;
  return specialise({{"kClipFromView", glsl(clip_from_view)},
                     {"kUvScale", glsl(material.uv_scale)},
                     {"kUvOffset", glsl(material.uv_offset)},
                     {"kColor", glsl(glm::vec4(material.color, material.opacity))},
                     {"kTextured", glsl(static_cast<bool>(material.texture))},
                     {"kSpecular", glsl(material.specular)},
                     {"kShininess", glsl(material.shininess)},
                     {"kEmissive", glsl(material.emissive)},
                     {"kCutoff", glsl(draw.alpha_cutoff)},
                     {"kBackFaces", glsl(draw.geometry.cull != Cull::back)},
                     {"kAmbient", glsl(lighting.ambient)},
                     {"ADD_LIGHTS", light_calls(lighting)}},
                    kSurfaceVertex, kSurfaceFragment);
}

GLuint sky_program(const Lighting& lighting, const glm::mat4& clip_from_view) {
  return specialise(
      {{"kViewFromClip", glsl(glm::inverse(clip_from_view))}, {"kWorldFromView", glsl(lighting.world_from_view)}},
      kSkyVertex, kSkyFragment);
}

}  // namespace tessera::peer
