// Gives each part of each object its pose, material, queue and state.
#include <map>
#include <utility>

#include "animate/live_materials.hpp"
#include "assets/material_maps.hpp"
#include "assets/scalars.hpp"
#include "assets/texture_image.hpp"
#include "base/text.hpp"
#include "model/fixed_override.hpp"
#include "model/rules.hpp"
#include "plan/prepared_scene.hpp"
#include "plan/sprite_layout.hpp"

namespace tessera {
namespace {

const Material& default_material() {
  static const Material white;
  return white;
}

const Material& window_material() {
  static const Material black{.type = MaterialType::unlit, .color = Color(0), .fog = false};
  return black;
}

constexpr uint32_t kObjectsAhead = 6;

/// An object spans many cache lines, and waiting for them one by one would be most of the work.
void prefetch(const Object* object) {
  constexpr size_t kCacheLine = 64;
  if (object == nullptr) return;
  const auto* const end = reinterpret_cast<const char*>(&object->animate);  // Little of the rest is read here.
  for (const auto* at = reinterpret_cast<const char*>(object); at < end; at += kCacheLine) __builtin_prefetch(at);
  __builtin_prefetch(&object->billboard);
}

Blend settled_blend(const Material& material) {
  return material.blend.value_or(material.opacity < 1 ? Blend::alpha : Blend::none);
}

float settled_cutoff(const Material& material) {
  const bool cut_out = material.alpha_map || (material.texture && material.texture.image->has_key_color);
  return material.alpha_cutoff.value_or(cut_out ? 0.5F : 0.0F);
}

std::string_view default_queue(Blend blend) {
  if (blend == Blend::none) return "object";
  return blend == Blend::alpha ? "alpha" : "transp";
}

}  // namespace

/// Prepares consecutive ids. Neighbours mostly share a material and a queue, so it remembers the last of each.
class PreparedScene::Worker {
 public:
  explicit Worker(PreparedScene& prepared) : prepared_(prepared) {}

  void run(const PoseFinder& finder, IndexRange ids) {
    // Another task has the parents that come before the range, and finding them again is cheaper than waiting.
    uint32_t outer_id = 0;
    Pose outer;
    for (uint32_t id = ids.begin; id < ids.end; ++id) {
      if (id + kObjectsAhead < ids.end) prefetch(prepared_.tree_[id + kObjectsAhead].object);
      const Entry& entry = prepared_.tree_[id];
      if (entry.parent < ids.begin && entry.parent != outer_id) {
        outer_id = entry.parent;
        outer = finder.of(outer_id);
      }
      prepared_.poses_[id] = finder.below(entry.parent < ids.begin ? outer : prepared_.poses_[entry.parent], id);
      if (entry.object != nullptr && !entry.object->sector.empty()) prepared_.sectors_.check(prepared_.tree_, id);
      if (!prepared_.poses_[id].visible) {
        hide(id);
      } else if (entry.sprite != nullptr) {
        add_sprite(*entry.sprite, id, entry.first_part);
      } else if (entry.object->portal) {
        add_portal(*entry.object, id, entry.first_part);
      } else if (entry.object->mesh) {
        add_object(*entry.object, id, entry.first_part);
      }
    }
  }

 private:
  void hide(uint32_t id) {
    const IndexRange parts = prepared_.parts_of(id);
    for (uint32_t index = parts.begin; index < parts.end; ++index) {
      prepared_.parts_[index] = {.id = id};
      prepared_.flags_[index] = {};
    }
  }

  void add_sprite(const Sprite& sprite, uint32_t id, uint32_t index) {
    if (needs_layout(sprite)) prepared_.lays_out_sprites_.store(true, std::memory_order_relaxed);
    if (sprite.background) add_sprite_part(sprite, *sprite.background, {}, id, index++);
    if (has_picture(sprite))
      add_sprite_part(sprite, sprite.text ? Color(1) : sprite.color, sprite.texture, id, index++);
    // The glyphs come later, when it is known which of them are in the picture.
    if (sprite.text) add_sprite_part(sprite, sprite.color, {}, id, index);
  }

  void add_sprite_part(const Sprite& sprite, const Color& color, const Texture& texture, uint32_t id, uint32_t index) {
    use(intern({.type = MaterialType::unlit, .color = color, .texture = texture, .opacity = sprite.opacity}), id);
    prepared_.parts_[index] = {.mesh = prepared_.quad_.get(),
                               .part = prepared_.quad_->parts.data(),
                               .material = material_,
                               .id = id,
                               // Scaled, so that fading a sprite doesn't cut all of it out along with its key colour.
                               .alpha_cutoff = cutoff_ * sprite.opacity,
                               .raster = {.cull = Cull::none},
                               .depth = DepthMode::none,
                               .blend = Blend::alpha};
    prepared_.flags_[index] = {.groups = static_cast<DrawMask>(kEveryDraw | (sprite.pickable ? kPickableDraws : 0))};
  }

  void add_object(const Object& object, uint32_t id, uint32_t index) {
    if (const char* problem = problem_with(object.raster)) throw prepared_.tree_.error_in(id, problem);
    const auto groups = static_cast<DrawMask>(kEveryDraw | kSpatialDraws | (object.pickable ? kPickableDraws : 0));
    for (const MeshPart& part : object.mesh->parts) {
      use(material_of(object, part, id), id);
      PreparedPart& drawn = prepared_.parts_[index];
      drawn = {.mesh = object.mesh.get(),
               .part = &part,
               .material = material_,
               .id = id,
               .alpha_cutoff = cutoff_,
               .raster = object.raster,
               .depth = object.depth.value_or(blend_ == Blend::none ? DepthMode::use : DepthMode::test),
               .blend = blend_};
      if (!drawn.raster.cull) drawn.raster.cull = material_->double_sided ? Cull::none : Cull::back;
      if (part.doubling != Doubling::none && drawn.raster.cull == Cull::none) show_only_front(part, drawn.raster);
      const QueueRank queue = rank_of(object.queue.empty() ? default_queue(blend_) : object.queue, id);
      if (blend_ != Blend::none) drawn.sort_group = sort_group_of(queue, id);
      prepared_.flags_[index++] = {queue, groups};
    }
  }

  /// Where that is the side which its normals point away from, it is drawn as a back face, which reverses them.
  static void show_only_front(const MeshPart& twins, RasterState& raster) {
    raster.cull = Cull::back;
    if (twins.doubling != Doubling::twin_with_backward_normals) return;
    raster.cull = Cull::front;
    raster.front_face = raster.front_face == FrontFace::ccw ? FrontFace::cw : FrontFace::ccw;
  }

  void add_portal(const Object& object, uint32_t id, uint32_t index) {
    if (!object.mesh) throw prepared_.tree_.error_in(id, "a portal needs a mesh");
    const auto count = static_cast<uint32_t>(object.mesh->parts.size());
    add_object(object, id, index + count);
    const QueueRank queue = rank_of(object.queue.empty() ? std::string_view("portal") : object.queue, id);
    for (uint32_t window = index, pane = index + count; window < index + count; ++window, ++pane) {
      PreparedPart& drawn = prepared_.parts_[pane];
      prepared_.parts_[window] = {
          .mesh = drawn.mesh,
          .part = drawn.part,
          .material = &window_material(),
          .id = id,
          .raster = {.cull = Cull::back, .front_face = object.raster.front_face, .depth_bias = drawn.raster.depth_bias},
          .portal = PortalPart::window};
      prepared_.flags_[window] = {queue, kEveryDraw | kSpatialDraws | kPickableDraws};
      drawn.portal = PortalPart::pane;
      drawn.depth = DepthMode::test;
      // The material that a model file gives to the opening is only a stand-in.
      const bool has_material = object.material || object.override || object.parts.contains(drawn.part->name);
      if (!has_material) prepared_.flags_[pane] = {};
    }
  }

  /// Objects take their ids, and queues the numbers after those.
  uint32_t sort_group_of(QueueRank queue, uint32_t id) const {
    if (prepared_.queues_.sort(queue) == Sort::per_pixel) return prepared_.tree_.id_end() + queue;
    return material_->sort_fragments ? id : 0;
  }

  const Material& material_of(const Object& object, const MeshPart& part, uint32_t id) {
    const Material* material = object.material ? object.material.get() : part.material.get();
    if (!object.parts.empty()) {
      const auto named = object.parts.find(part.name);
      if (named != object.parts.end() && named->second) material = named->second.get();
    }
    if (material == nullptr) material = &default_material();
    if (is_live(*material)) {
      const Material*& known = live_[material];
      if (known == nullptr) known = &intern(settled(*material, id));
      material = known;
    }
    if (object.override) material = &overridden(*material, object.override, id);
    const ScalarLegend* const legend = object.mesh->scalars.get();
    if (legend == nullptr) return *material;
    const Material*& painted = painted_[{material, legend}];
    if (painted == nullptr) painted = &intern(painted_with(*legend, *material));
    return *painted;
  }

  Material settled(const Material& live, uint32_t id) const {
    try {
      return material_at(live, prepared_.scene().time);
    } catch (const Error& error) {
      throw prepared_.tree_.error_in(id, error.diagnostic().message);
    }
  }

  /// A scene file's override always gives the same, so it runs once for each material. A program's may not, and runs
  /// for each part.
  const Material& overridden(const Material& base, const std::function<void(Material&)>& edit, uint32_t id) {
    const Material* unshared = nullptr;
    const auto* fixed = edit.target<FixedOverride>();
    const Material*& known = fixed != nullptr ? overridden_[{&base, fixed->identity()}] : unshared;
    if (known != nullptr) return *known;
    Material edited = base;
    edit(edited);
    if (is_live(edited)) edited = settled(edited, id);
    return *(known = &intern(std::move(edited)));
  }

  const Material& intern(Material material) {
    if (material_ != nullptr && is_same(material, *material_)) return *material_;
    return prepared_.made_materials_.intern(std::move(material));
  }

  void use(const Material& material, uint32_t id) {
    if (&material == material_) return;
    if (const char* problem = problem_with(material)) throw prepared_.tree_.error_in(id, problem);
    for_each_map(material, [&](const Texture& texture) {
      if (texture.image->feed) use_camera(texture.image->feed->camera, id);
    });
    material_ = &material;
    if (material.shader || !material.parameters.empty()) prepared_.has_shaders_ = true;
    blend_ = settled_blend(material);
    cutoff_ = settled_cutoff(material);
  }

  void use_camera(const std::string& name, uint32_t id) {
    if (!prepared_.scene().cameras.contains(name))
      throw prepared_.tree_.error_in(id,
                                     "its texture shows the camera " + quoted(name) + ", which is not in \"cameras\"");
    prepared_.has_camera_textures_.store(true, std::memory_order_relaxed);
  }

  QueueRank rank_of(std::string_view queue, uint32_t id) {
    const bool same_text = queue.data() == queue_.data() || queue == queue_;
    if (same_text) return rank_;
    const std::optional<QueueRank> rank = prepared_.queues_.find(queue);
    if (!rank) throw prepared_.tree_.error_in(id, prepared_.queues_.complaint(queue));
    queue_ = queue;
    rank_ = *rank;
    return rank_;
  }

  PreparedScene& prepared_;
  std::map<std::pair<const Material*, const void*>, const Material*> overridden_;
  std::map<std::pair<const Material*, const ScalarLegend*>, const Material*> painted_;
  std::map<const Material*, const Material*> live_;
  const Material* material_ = nullptr;
  Blend blend_ = Blend::none;
  float cutoff_ = 0;
  std::string_view queue_;
  QueueRank rank_ = 0;
};

void PreparedScene::place_parts(ThreadPool& threads) {
  for (const TreeScreen& screen : tree_.screens()) {
    if (!quad_ && screen.sprite_parts.size() > 0) quad_ = make_shape(Shape::quad);
  }
  const PoseFinder finder(tree_);
  threads.for_ranges(tree_.id_end() - 1, kPlanGrain, [&](size_t begin, size_t end) {
    Worker(*this).run(finder, {static_cast<uint32_t>(begin + 1), static_cast<uint32_t>(end + 1)});
  });
}

}  // namespace tessera
