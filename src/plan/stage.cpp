#include "plan/stage.hpp"

#include "assets/texture_image.hpp"
#include "model/rules.hpp"

namespace tessera {
namespace {

template <typename T>
void make_room(Buffer<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer = Buffer<T>(size + size / 8);
}

constexpr uint32_t kObjectsAhead = 6;

/// An object spans many cache lines, and waiting for them one by one would be most of the work.
void prefetch(const Object* object) {
  constexpr size_t kCacheLine = 64;
  if (object == nullptr) return;
  for (size_t at = 0; at < sizeof(Object); at += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const char*>(object) + at);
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

Kind kind_of(const Entry& entry) {
  if (entry.sprite != nullptr) return Kind::sprite;
  return entry.object->mesh->grid ? Kind::terrain : Kind::mesh;
}

/// The names and tags along the way from the top of the tree to one object.
class Lineage {
 public:
  explicit Lineage(const Outline& outline) : outline_(outline), names_(outline) {}

  /// Each id is entered in turn.
  void enter(uint32_t id) {
    while (!path_.empty() && path_.back().id != outline_[id].parent) {
      tags_.resize(path_.back().first_tag);
      path_.pop_back();
      path_names_.pop_back();
    }
    path_.push_back({id, tags_.size()});
    path_names_.emplace_back(names_.of(id));
    for (const std::string& tag : outline_.own_tags(id)) tags_.emplace_back(tag);
  }

  Candidate candidate(std::string_view queue) const {
    return {.name = path_names_.back(),
            .ancestors = std::span(path_names_).first(path_names_.size() - 1),
            .tags = tags_,
            .queue = queue,
            .kind = kind_of(outline_[path_.back().id])};
  }

 private:
  struct Step {
    uint32_t id;
    size_t first_tag;
  };

  const Outline& outline_;
  Names names_;
  std::vector<Step> path_;
  std::vector<std::string_view> path_names_, tags_;
};

}  // namespace

/// Stages consecutive ids. Neighbours mostly share a material and a queue, so it remembers the last of each.
class Stage::Worker {
 public:
  Worker(Stage& stage, std::vector<std::unique_ptr<Material>>& made) : stage_(stage), made_(made) {}

  void run(const PoseFinder& finder, IndexRange ids) {
    // Another task has the parents that come before the range, and finding them again is cheaper than waiting.
    uint32_t outer_id = 0;
    Pose outer;
    for (uint32_t id = ids.begin; id < ids.end; ++id) {
      if (id + kObjectsAhead < ids.end) prefetch(stage_.outline_[id + kObjectsAhead].object);
      const Entry& entry = stage_.outline_[id];
      if (entry.parent < ids.begin && entry.parent != outer_id) {
        outer_id = entry.parent;
        outer = finder.of(outer_id);
      }
      stage_.poses_[id] = finder.below(entry.parent < ids.begin ? outer : stage_.poses_[entry.parent], id);
      if (!stage_.poses_[id].visible) {
        hide(id);
      } else if (entry.sprite != nullptr) {
        add_sprite(*entry.sprite, id, entry.first_part);
      } else if (entry.object->mesh) {
        add_object(*entry.object, id, entry.first_part);
      }
    }
  }

 private:
  void hide(uint32_t id) {
    const IndexRange parts = stage_.parts_of(id);
    for (uint32_t index = parts.begin; index < parts.end; ++index) {
      stage_.parts_[index] = {.id = id};
      stage_.keys_[index] = {};
    }
  }

  void add_sprite(const Sprite& sprite, uint32_t id, uint32_t index) {
    use(keep(
            {.type = MaterialType::unlit, .color = sprite.color, .texture = sprite.texture, .opacity = sprite.opacity}),
        id);
    stage_.parts_[index] = {.mesh = stage_.quad_.get(),
                            .part = stage_.quad_->parts.data(),
                            .material = material_,
                            .id = id,
                            // Scaled, so that fading a sprite doesn't cut all of it out along with its key colour.
                            .alpha_cutoff = cutoff_ * sprite.opacity,
                            .raster = {.cull = Cull::none},
                            .depth = DepthMode::none,
                            .blend = Blend::alpha};
    stage_.keys_[index] = {.marks = static_cast<Marks>(kPictureMarks | (sprite.pickable ? kPickableMark : 0))};
  }

  void add_object(const Object& object, uint32_t id, uint32_t index) {
    if (const char* problem = problem_with(object.raster)) throw stage_.outline_.error_in(id, problem);
    const auto marks = static_cast<Marks>(kPictureMarks | kSpatialMark | (object.pickable ? kPickableMark : 0));
    for (const MeshPart& part : object.mesh->parts) {
      use(material_of(object, part), id);
      StagedPart& staged = stage_.parts_[index];
      staged = {.mesh = object.mesh.get(),
                .part = &part,
                .material = material_,
                .id = id,
                .alpha_cutoff = cutoff_,
                .raster = object.raster,
                .depth = object.depth.value_or(blend_ == Blend::none ? DepthMode::use : DepthMode::test),
                .blend = blend_};
      if (!staged.raster.cull) staged.raster.cull = material_->double_sided ? Cull::none : Cull::back;
      stage_.keys_[index++] = {rank_of(object.queue.empty() ? default_queue(blend_) : object.queue, id), marks};
    }
  }

  const Material& material_of(const Object& object, const MeshPart& part) {
    const Material* material = object.material ? object.material.get() : part.material.get();
    if (!object.parts.empty()) {
      const auto named = object.parts.find(part.name);
      if (named != object.parts.end() && named->second) material = named->second.get();
    }
    if (material == nullptr) material = &stage_.white_;
    if (!object.override) return *material;
    Material& edited = keep(*material);
    object.override(edited);
    return edited;
  }

  Material& keep(Material material) { return *made_.emplace_back(std::make_unique<Material>(std::move(material))); }

  void use(const Material& material, uint32_t id) {
    if (&material == material_) return;
    if (const char* problem = problem_with(material)) throw stage_.outline_.error_in(id, problem);
    material_ = &material;
    blend_ = settled_blend(material);
    cutoff_ = settled_cutoff(material);
  }

  QueueRank rank_of(std::string_view queue, uint32_t id) {
    const bool same_text = queue.data() == queue_.data() || queue == queue_;
    if (same_text) return rank_;
    const std::optional<QueueRank> rank = stage_.queues_.find(queue);
    if (!rank) throw stage_.outline_.error_in(id, stage_.queues_.complaint(queue));
    queue_ = queue;
    rank_ = *rank;
    return rank_;
  }

  Stage& stage_;
  std::vector<std::unique_ptr<Material>>& made_;
  const Material* material_ = nullptr;
  Blend blend_ = Blend::none;
  float cutoff_ = 0;
  std::string_view queue_;
  QueueRank rank_ = 0;
};

void Stage::build(const Scene& scene, const Predicate& filter, ThreadPool& threads) {
  release();
  outline_.build(scene);
  queues_.build(scene);
  for (const OutlineScreen& screen : outline_.screens()) {
    if (!quad_ && screen.sprite_parts.size() > 0) quad_ = make_shape(Shape::quad);
  }
  make_room(poses_, outline_.id_end());
  make_room(parts_, outline_.part_count());
  make_room(keys_, outline_.part_count());

  const PoseFinder finder(outline_);
  const size_t count = outline_.id_end() - 1;
  made_materials_.resize(count / kPlanGrain + 1);
  threads.for_ranges(count, kPlanGrain, [&](size_t begin, size_t end) {
    Worker(*this, made_materials_[begin / kPlanGrain])
        .run(finder, {static_cast<uint32_t>(begin + 1), static_cast<uint32_t>(end + 1)});
  });
  if (filter) mark(filter, kAcceptedMark);
}

void Stage::release() { made_materials_.clear(); }

void Stage::mark(const Predicate& predicate, Marks mark) {
  Lineage lineage(outline_);
  for (uint32_t id = 1; id < outline_.id_end(); ++id) {
    // A hidden object's children are hidden too, so nothing will look for it in the lineage.
    if (!poses_[id].visible) continue;
    lineage.enter(id);
    const IndexRange parts = parts_of(id);
    for (uint32_t index = parts.begin; index < parts.end; ++index) {
      const bool accepted = predicate(lineage.candidate(queue_name(index)));
      Marks& marks = keys_[index].marks;
      marks = static_cast<Marks>(accepted ? marks | mark : marks & ~mark);
    }
  }
}

std::string_view Stage::queue_name(uint32_t index) const {
  return keys_[index].has(kSpatialMark) ? std::string_view(queues_.name(keys_[index].queue)) : std::string_view();
}

IndexRange Stage::parts_of(uint32_t id) const {
  return {outline_[id].first_part, id + 1 < outline_.id_end() ? outline_[id + 1].first_part : outline_.part_count()};
}

}  // namespace tessera
