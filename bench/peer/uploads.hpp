// Tessera's assets in the forms that an OpenGL program would keep them in: indexed vertices and 8-bit sRGB textures.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <map>
#include <vector>

#include "assets/mesh.hpp"
#include "assets/texture_image.hpp"
#include "gl.hpp"

namespace tessera::peer {

/// The vertex attributes that advance once an instance.
struct Instance {
  glm::mat4x3 view_from_mesh;
  glm::mat3 view_from_mesh_normal;
};

/// Uploads each asset once.
class Uploads {
 public:
  Uploads();

  /// Its indices are in the order of the mesh's primitives, and its instances are those last given to `set_instances`.
  GLuint vertex_array(const Mesh& mesh);
  void set_instances(const std::vector<Instance>& instances) const;
  /// With its mipmaps, repeating and filtered trilinearly.
  GLuint texture(const TextureImage& image);
  GLuint cube_map(const SkyImage& sky) const;

 private:
  /// `bordered` is a level or a face with its border.
  void upload_level(GLenum target, int level, const Texel* bordered, int width, int height) const;

  GLuint instance_buffer_ = 0;
  std::vector<uint8_t> srgb_from_texel_;
  std::map<const Mesh*, GLuint> vertex_arrays_;
  std::map<const TextureImage*, GLuint> textures_;
};

}  // namespace tessera::peer
