#include "assets/texel_budget.hpp"

#include <string>

#include "assets/material_maps.hpp"
#include "assets/pending_levels.hpp"
#include "base/thread_pool.hpp"

namespace tessera {
namespace {

// All are decompressed before any is filled. Only filling can be shared, so it is what threads that finish early are
// left with. `on_error` is given a broken image while its Error is being handled.
template <typename OnError>
void decode_side_by_side(const TextureImages& images, ThreadPool& threads, const OnError& on_error) {
  threads.for_each(images.size() > 1 ? 2 * images.size() : images.size(), [&](size_t task, int) {
    PendingLevels* const pending = images[task % images.size()]->pending.get();
    if (pending == nullptr) return;
    try {
      images.size() > 1 && task < images.size() ? pending->decompress() : pending->decode(threads);
    } catch (const Error&) {
      on_error(*pending);
    }
  });
}

}  // namespace

void add_images_of(const Material& material, TextureImages& images) {
  for_each_map(material, [&](const Texture& texture) { images.push_back(texture.image); });
}

TextureImages images_of(std::span<const NamedMaterial> materials) {
  TextureImages images;
  for (const NamedMaterial& named : materials) add_images_of(named.material, images);
  return TexelBudget().add(images);
}

TextureImages TexelBudget::add(const TextureImages& images) {
  TextureImages added;
  for (const std::shared_ptr<const TextureImage>& image : images) {
    if (!seen_.insert(image).second) continue;
    texels_ += static_cast<uint64_t>(image->width[0]) * static_cast<uint64_t>(image->height[0]);
    added.push_back(image);
  }
  return added;
}

void TexelBudget::check() const {
  if (texels_ <= kMaxTexelsTogether) return;
  throw Error("the " + std::to_string(seen_.size()) + " textures so far have " + std::to_string(texels_) +
              " texels, past the limit of " + std::to_string(kMaxTexelsTogether) +
              " for a scene or a model; use fewer or smaller images");
}

void decode_textures(const TextureImages& images, ThreadPool& threads) {
  decode_side_by_side(images, threads, [](PendingLevels& pending) {
    pending.is_known_broken = true;
    throw;
  });
}

void try_to_decode_textures(const TextureImages& images, ThreadPool& threads) {
  decode_side_by_side(images, threads, [](PendingLevels&) {});
}

void check_and_decode_textures(const TextureImages& images, ThreadPool& threads) {
  TexelBudget budget;
  budget.add(images);
  budget.check();
  decode_textures(images, threads);
}

}  // namespace tessera
