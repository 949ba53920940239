#include "plan/sprite_layout.hpp"

#include <atomic>
#include <optional>

#include "assets/typesetting.hpp"
#include "base/rect.hpp"
#include "model/rules.hpp"
#include "plan/parents.hpp"
#include "plan/prepared_scene.hpp"

namespace tessera {
namespace {

/// Each task draws its own glyphs, so it should have enough texts to reuse them.
constexpr size_t kSpritesPerTask = 128;

/// Where a label on `screen` sees the object's origin. Absent if it cannot.
std::optional<glm::dvec2> place_in_picture(const PreparedScene& prepared, uint32_t id, size_t screen) {
  const SceneTree& tree = prepared.tree();
  const std::vector<TreeScreen>& screens = tree.screens();
  const size_t own = tree.screen_of(id);
  const size_t seen_on = own == 0 && screens[screen].shows_scene ? screen : own;
  if (!prepared.pose(id).visible || !screens[seen_on].shown) return std::nullopt;
  if (!prepared.sectors().holds(prepared.sector(seen_on), tree, id)) return std::nullopt;
  const View view = prepared.view(seen_on);
  const Pose pose = prepared.pose(id, view.eye);
  const glm::dvec3 point = view.to_view(pose.world_from_object[3] + view.eye * (1.0 * pose.camera_followers));
  const Lens& lens = view.lens;
  if (!(point.z > lens.near && point.z <= lens.far)) return std::nullopt;
  const glm::dvec2 place = glm::dvec2(lens.cx, lens.cy) +
                           glm::dvec2(lens.fx, lens.fy) * glm::dvec2(point) / (lens.perspective ? point.z : 1);
  return is_usable(place) ? std::optional(place) : std::nullopt;
}

struct LooseSprite {
  uint32_t id;
  std::optional<glm::dvec2> origin;  ///< What its rect counts from. Absent hides it.
};

std::vector<LooseSprite> loose_sprites(const PreparedScene& prepared, Parents parents) {
  const SceneTree& tree = prepared.tree();
  std::vector<LooseSprite> loose;
  for (uint32_t id = 1; id < tree.id_end(); ++id) {
    const Sprite* sprite = tree[id].sprite;
    if (sprite == nullptr || !sprite->visible || !needs_layout(*sprite)) continue;
    if (!rule::kFontSize.drawable.contains(sprite->font_size)) throw tree.error_in(id, "font_size must be in 0..4096");
    const size_t screen = tree.screen_of(id);
    std::optional<glm::dvec2> origin = share_of(sprite->anchor) * glm::dvec2(prepared.picture_size());
    try {
      if (!sprite->attach.empty()) origin = place_in_picture(prepared, parents.id_of(sprite->attach, ""), screen);
    } catch (const Error& error) {
      throw tree.error_in(id, error.diagnostic().message);
    }
    loose.push_back({id, tree.screens()[screen].shown ? origin : std::nullopt});
  }
  return loose;
}

/// What the anchor, the pivot and the text add is whole, so that a sprite on whole pixels stays sharp.
glm::dvec4 rect_in_picture(const Sprite& sprite, const glm::dvec2& origin, const TextBlock& text) {
  glm::dvec2 size(sprite.rect[2], sprite.rect[3]);
  glm::dvec2 corner(sprite.rect);
  for (int axis = 0; axis < 2; ++axis) {
    if (!sprite.text || size[axis] != 0) continue;
    size[axis] = text.size[axis];
    corner[axis] = std::floor(corner[axis] + 0.5);
  }
  return {corner + glm::floor(origin - share_of(sprite.pivot) * size + 0.5), size};
}

/// Lays a texel on each pixel of `area`, for a quad that covers `rect`.
Texture pixel_for_pixel(std::shared_ptr<const TextureImage> image, const Rect& area, const glm::dvec4& rect) {
  const glm::dvec2 size(area.width, area.height);
  const glm::dvec2 scale = glm::dvec2(rect[2], rect[3]) / size;
  const glm::dvec2 offset = glm::dvec2(rect.x - area.x, area.y + area.height - (rect.y + rect[3])) / size;
  return {.image = std::move(image),
          .wrap_u = Wrap::clamp,
          .wrap_v = Wrap::clamp,
          .filter = Filter::nearest,
          .transform = {glm::vec2(scale.x, 0), glm::vec2(0, scale.y), glm::vec2(offset)}};
}

class TextPainter {
 public:
  /// `pixels` counts what all painters have covered.
  TextPainter(const glm::ivec2& picture_size, std::atomic<uint64_t>& pixels)
      : picture_{0, 0, picture_size.x, picture_size.y}, pixels_(pixels) {}

  /// It has no image if none of the text is in the picture.
  Texture paint(const TextBlock& text, Align align, const glm::dvec4& rect) {
    const Rect clip = pixels_touched(rect.x, rect.y, rect.x + rect[2], rect.y + rect[3], picture_);
    if (is_empty(clip)) return {};
    const std::vector<PlacedGlyph> glyphs = glyphs_.place(text, align, glm::dvec2(rect), rect[2], clip);
    const Rect area = intersection(box_around(glyphs), clip);
    if (is_empty(area)) return {};
    pixels_ += static_cast<uint64_t>(area.width) * area.height;
    if (pixels_ > kMaxTextPixels) {
      throw Error("the texts reach over more than " + std::to_string(kMaxTextPixels) + " pixels in all");
    }
    return pixel_for_pixel(coverage_texture(glyphs, area), area, rect);
  }

 private:
  Rect picture_;
  std::atomic<uint64_t>& pixels_;
  GlyphCache glyphs_;
};

}  // namespace

void PreparedScene::settle_sprites(ThreadPool& threads) {
  const std::vector<LooseSprite> loose = loose_sprites(*this, Parents(tree_, poses_));
  std::atomic<uint64_t> text_pixels = 0;
  threads.for_ranges(loose.size(), kSpritesPerTask, [&](size_t begin, size_t end) {
    TextPainter painter(picture_size(), text_pixels);
    for (const auto& [id, origin] : std::span(loose).subspan(begin, end - begin)) {
      const Sprite& sprite = *tree_[id].sprite;
      const IndexRange parts = parts_of(id);
      if (!origin) {
        std::fill_n(&flags_[parts.begin], parts.size(), PartFlags{});
        continue;
      }
      const TextBlock text =
          sprite.text ? set_text(*sprite.text, font_or_built_in(sprite.font), sprite.font_size) : TextBlock{};
      const glm::dvec4 rect = rect_in_picture(sprite, *origin, text);
      poses_[id].world_from_object = pixels_from_quad(rect);
      const uint32_t last = parts.end - 1;
      if (!sprite.text || !flags_[last].is_in(kEveryDraw)) continue;
      Material material = *parts_[last].material;
      material.texture = painter.paint(text, sprite.align, rect);
      if (!material.texture) flags_[last] = {};
      parts_[last].material = &made_materials_.intern(std::move(material));
    }
  });
}

}  // namespace tessera
