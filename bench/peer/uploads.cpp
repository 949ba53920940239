#include "uploads.hpp"

#include <cstddef>

#include "assets/mesh_access.hpp"
#include "image/srgb.hpp"

namespace tessera::peer {
namespace {

struct Vertex {
  glm::vec3 position, normal;
  glm::vec2 uv;

  bool operator==(const Vertex&) const = default;
};

struct IndexedMesh {
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
};

std::array<Vertex, 3> corners_of(const Mesh& mesh, uint32_t primitive) {
  const auto positions = corner_positions(mesh, primitive);
  const auto normals = corner_normals(mesh, primitive);
  const auto uvs = corner_uvs(mesh, primitive);
  return {{{positions[0], normals[0], uvs[0]}, {positions[1], normals[1], uvs[1]}, {positions[2], normals[2], uvs[2]}}};
}

// Equal corners have one normal, so a corner is looked for only among those that share its normal's index.
IndexedMesh index_model(const Mesh& mesh) {
  IndexedMesh indexed;
  std::vector<std::vector<uint32_t>> vertices_by_normal(mesh.normals.values.size());
  const uint32_t primitive_count = mesh.parts.back().first_primitive + mesh.parts.back().primitive_count;
  for (uint32_t primitive = 0; primitive < primitive_count; ++primitive) {
    for (const Vertex& corner : corners_of(mesh, primitive)) {
      std::vector<uint32_t>& known = vertices_by_normal[mesh.normals.index(primitive, indexed.indices.size() % 3)];
      auto found = std::ranges::find(known, corner, [&](uint32_t index) { return indexed.vertices[index]; });
      if (found == known.end()) {
        found = known.insert(found, indexed.vertices.size());
        indexed.vertices.push_back(corner);
      }
      indexed.indices.push_back(*found);
    }
  }
  return indexed;
}

IndexedMesh index_terrain(const Mesh& mesh, const HeightGrid& grid) {
  IndexedMesh indexed;
  indexed.vertices.resize(size_t{grid.columns} * grid.rows);
  indexed.indices.reserve(6 * indexed.vertices.size());
  uint32_t primitive = 0;
  for (uint32_t row = 0; row + 1 < grid.rows; ++row) {
    for (uint32_t column = 0; column + 1 < grid.columns; ++column) {
      const uint32_t top = row * grid.columns + column;
      const uint32_t bottom = top + grid.columns;
      // The cells at even places, with the last ones, hold every vertex between them.
      const bool has_new_vertices = (row % 2 == 0 || row + 2 == grid.rows) &&  //
                                    (column % 2 == 0 || column + 2 == grid.columns);
      for (const auto& triangle : {std::array{top, bottom, top + 1}, std::array{top + 1, bottom, bottom + 1}}) {
        indexed.indices.insert(indexed.indices.end(), triangle.begin(), triangle.end());
        if (has_new_vertices) {
          const std::array<Vertex, 3> corners = corners_of(mesh, primitive);
          for (int corner = 0; corner < 3; ++corner) indexed.vertices[triangle[corner]] = corners[corner];
        }
        ++primitive;
      }
    }
  }
  return indexed;
}

template <typename T>
void fill_buffer(GLenum target, GLuint buffer, const std::vector<T>& items, GLenum usage) {
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(), usage);
}

void point_attribute(GLuint location, int floats, GLsizei stride, size_t offset) {
  glEnableVertexAttribArray(location);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
  glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<const void*>(offset));
}

GLuint bind_new_texture(GLenum target, GLint minifying_filter) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(target, texture);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, minifying_filter);
  return texture;
}

}  // namespace

Uploads::Uploads() : srgb_from_texel_(kTexelOne + 1) {
  glGenBuffers(1, &instance_buffer_);
  for (int value = 0; value <= kTexelOne; ++value) {
    srgb_from_texel_[value] = srgb8_from_linear(static_cast<float>(value) / kTexelOne);
  }
}

GLuint Uploads::vertex_array(const Mesh& mesh) {
  const auto [entry, is_new] = vertex_arrays_.try_emplace(&mesh);
  if (!is_new) return entry->second;
  glGenVertexArrays(1, &entry->second);
  glBindVertexArray(entry->second);

  const IndexedMesh indexed = mesh.grid ? index_terrain(mesh, *mesh.grid) : index_model(mesh);
  std::array<GLuint, 2> buffers{};
  glGenBuffers(buffers.size(), buffers.data());
  fill_buffer(GL_ELEMENT_ARRAY_BUFFER, buffers[0], indexed.indices, GL_STATIC_DRAW);
  fill_buffer(GL_ARRAY_BUFFER, buffers[1], indexed.vertices, GL_STATIC_DRAW);
  point_attribute(0, 3, sizeof(Vertex), offsetof(Vertex, position));
  point_attribute(1, 3, sizeof(Vertex), offsetof(Vertex, normal));
  point_attribute(2, 2, sizeof(Vertex), offsetof(Vertex, uv));

  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_);
  for (GLuint column = 0; column < sizeof(Instance) / sizeof(glm::vec3); ++column) {
    point_attribute(3 + column, 3, sizeof(Instance), column * sizeof(glm::vec3));
    glVertexAttribDivisor(3 + column, 1);
  }
  return entry->second;
}

void Uploads::set_instances(const std::vector<Instance>& instances) const {
  fill_buffer(GL_ARRAY_BUFFER, instance_buffer_, instances, GL_STREAM_DRAW);
}

GLuint Uploads::texture(const TextureImage& image) {
  const auto [entry, is_new] = textures_.try_emplace(&image);
  if (!is_new) return entry->second;
  entry->second = bind_new_texture(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
  image.require_level(0);
  for (int level = 0; level < image.level_count; ++level) {
    upload_level(GL_TEXTURE_2D, level, &image.texels[image.offset[level]], image.width[level], image.height[level]);
  }
  return entry->second;
}

GLuint Uploads::cube_map(const SkyImage& sky) const {
  const GLuint texture = bind_new_texture(GL_TEXTURE_CUBE_MAP, GL_LINEAR);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  const size_t face_texels = static_cast<size_t>(sky.width + 2) * (sky.height + 2);
  for (int face = 0; face < 6; ++face) {
    upload_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, &sky.texels[face * face_texels], sky.width, sky.height);
  }
  return texture;
}

void Uploads::upload_level(GLenum target, int level, const Texel* bordered, int width, int height) const {
  Image image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Texel& texel = bordered[(y + 1) * (width + 2) + x + 1];
      image.at(x, y) = {srgb_from_texel_[texel.r], srgb_from_texel_[texel.g], srgb_from_texel_[texel.b],
                        static_cast<uint8_t>((texel.a * 255 + kTexelOne / 2) / kTexelOne)};
    }
  }
  glTexImage2D(target, level, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels().data());
}

}  // namespace tessera::peer
