#include "plan/shaded_parts.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "glsl/binding.hpp"
#include "glsl/limits.hpp"
#include "plan/moved_mesh.hpp"
#include "plan/prepared_scene.hpp"

namespace tessera {
namespace {

constexpr size_t kBindingGrain = 64;

bool has_shader(const PreparedPart& part) { return part.material != nullptr && part.material->shader; }

const ShaderProgram* vertex_shader_of(const PreparedPart& part) {
  return has_shader(part) && part.material->shader->code->has(glsl::kVertexStage) ? part.material->shader.get()
                                                                                  : nullptr;
}

// Every target gives the same bits, so the renderer's choice need not come here.
const Kernels& best_kernels() {
  static const Kernels kernels = kernels_for("");
  return kernels;
}

}  // namespace

void ShadedParts::prepare(const SceneTree& tree, std::span<PreparedPart> parts, double time, ThreadPool& threads) {
  bind_materials(tree, parts, time, threads);
  move_meshes(tree, parts, threads);
}

void ShadedParts::bind_materials(const SceneTree& tree, std::span<PreparedPart> parts, double time,
                                 ThreadPool& threads) {
  std::unordered_map<const Material*, size_t> index_of;
  std::vector<const PreparedPart*> first_users;
  for (const PreparedPart& part : parts) {
    const bool is_wanted = has_shader(part) || (part.material != nullptr && !part.material->parameters.empty());
    if (is_wanted && index_of.try_emplace(part.material, first_users.size()).second) first_users.push_back(&part);
  }
  materials_.resize(first_users.size());
  threads.for_ranges(first_users.size(), kBindingGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const PreparedPart& part = *first_users[i];
      if (const auto problem = glsl::problem_with_parameters(*part.material)) throw tree.error_in(part.id, *problem);
      materials_[i] =
          glsl::bind_shader(*part.material, time, part.blend, part.alpha_cutoff, best_kernels().fold_uniforms);
    }
  });
  for (PreparedPart& part : parts) {
    if (!has_shader(part)) continue;
    part.material = &materials_[index_of.at(part.material)];
    part.alpha_cutoff = *part.material->alpha_cutoff;
  }
}

// Objects that share a mesh and its materials share the moved one too.
void ShadedParts::move_meshes(const SceneTree& tree, std::span<PreparedPart> parts, ThreadPool& threads) {
  using Move = std::pair<const Mesh*, std::vector<const ShaderProgram*>>;
  std::map<Move, size_t> index_of;
  std::vector<const Move*> moves;
  std::vector<std::pair<std::span<PreparedPart>, size_t>> users;
  uint64_t primitives = 0;
  for (std::span rest = parts; !rest.empty();) {
    const Mesh* mesh = rest.front().mesh;
    const std::span own = rest.first(mesh != nullptr ? mesh->parts.size() : 1);
    rest = rest.subspan(own.size());
    if (std::ranges::none_of(own, vertex_shader_of)) continue;
    Move move{mesh, std::vector<const ShaderProgram*>(own.size())};
    std::ranges::transform(own, move.second.begin(), vertex_shader_of);
    const auto [known, is_new] = index_of.try_emplace(std::move(move), moves.size());
    users.emplace_back(own, known->second);
    if (!is_new) continue;
    moves.push_back(&known->first);
    for (const MeshPart& part : mesh->parts) primitives += part.primitive_count;
    if (primitives > glsl::kMaxMovedPrimitives) {
      throw tree.error_in(own.front().id,
                          "vertex shaders may move at most " + std::to_string(glsl::kMaxMovedPrimitives) +
                              " primitives in a scene; objects that share a mesh and a material count once");
    }
  }
  meshes_.resize(moves.size());
  threads.for_each(moves.size(), [&](size_t i, int /*worker*/) {
    meshes_[i] = moved_mesh(*moves[i]->first, moves[i]->second, best_kernels(), threads);
  });
  for (const auto& [own, index] : users) {
    for (size_t i = 0; i < own.size(); ++i) {
      own[i].mesh = &meshes_[index];
      own[i].part = &meshes_[index].parts[i];
    }
  }
}

}  // namespace tessera
