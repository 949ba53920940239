#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "tessera/texture.hpp"

namespace tessera {

/// Finds a texture that the AssetStore has let go and someone else still holds. Loading that again would double its
/// memory, and count it twice against its scene's limit.
class TexturesInUse {
 public:
  std::shared_ptr<const TextureImage> find(const std::string& identity) {
    const std::lock_guard lock(mutex_);
    const auto known = textures_.find(identity);
    return known == textures_.end() ? nullptr : known->second.lock();
  }

  void add(const std::string& identity, const std::shared_ptr<const TextureImage>& image) {
    const std::lock_guard lock(mutex_);
    textures_[identity] = image;
    if (textures_.size() < next_sweep_) return;
    std::erase_if(textures_, [](const auto& entry) { return entry.second.expired(); });
    next_sweep_ = 2 * textures_.size();
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<const TextureImage>> textures_;
  size_t next_sweep_ = 0;
};

}  // namespace tessera
