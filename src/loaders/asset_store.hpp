// Loaded assets by identity: each is loaded once however many threads ask, and the least recently used are let go.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "tessera/error.hpp"

namespace tessera {

struct LoadedAsset {
  std::shared_ptr<const void> value;
  size_t bytes = 0;
  /// The asset that it was made from, or null. That one is not let go to make room for it, as more may be made.
  const void* source = nullptr;
};

class AssetStore {
 public:
  /// What it tells the handler is kept with the asset.
  using Load = std::function<LoadedAsset(const WarningHandler&)>;

  explicit AssetStore(size_t capacity) : capacity_(capacity) {}

  /// Gives `warn` the asset's warnings, also if `load` throws. A failure is not remembered. `load` may ask for other
  /// assets, as long as none of them leads back to this one.
  template <typename T>
  std::shared_ptr<const T> get(const std::string& identity, const WarningHandler& warn, const Load& load) {
    return std::static_pointer_cast<const T>(get_untyped(identity, warn, load));
  }

  /// Null unless it has been loaded.
  template <typename T>
  std::shared_ptr<const T> find(const std::string& identity) {
    return std::static_pointer_cast<const T>(find_untyped(identity));
  }

  /// Makes the next `get` load it again, unless someone has replaced `value` already.
  void forget(const std::string& identity, const void* value);

 private:
  struct Entry {
    std::string identity;
    std::mutex loading;  ///< Guards the next two, which never change once there is a value.
    std::shared_ptr<const void> value;
    std::vector<Diagnostic> warnings;
    size_t counted_bytes = 0;             ///< Its share of the store's `bytes_`.
    const void* counted_value = nullptr;  ///< `value`, for those who hold the store's lock and not this entry's.
  };
  using Entries = std::list<std::shared_ptr<Entry>>;

  std::shared_ptr<const void> get_untyped(const std::string& identity, const WarningHandler& warn, const Load& load);
  std::shared_ptr<const void> find_untyped(const std::string& identity);
  std::shared_ptr<Entry> use(const std::string& identity);
  void count(Entry& entry, size_t bytes, const void* source);

  const size_t capacity_;
  std::mutex mutex_;
  size_t bytes_ = 0;
  Entries entries_;  ///< The most recently used first.
  std::unordered_map<std::string, Entries::iterator> by_identity_;
};

}  // namespace tessera
