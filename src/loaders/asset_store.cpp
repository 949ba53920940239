#include "loaders/asset_store.hpp"

#include <algorithm>
#include <exception>
#include <tuple>

namespace tessera {

std::shared_ptr<const void> AssetStore::get_untyped(const std::string& key, const WarningHandler& warn,
                                                    const Load& load) {
  const std::shared_ptr<Entry> entry = use(key);
  std::exception_ptr failure;
  std::unique_lock lock(entry->loading);
  if (!entry->value) {
    LoadedAsset loaded;
    entry->warnings.clear();
    try {
      loaded = load([&](const Diagnostic& warning) { entry->warnings.push_back(warning); });
    } catch (...) {
      failure = std::current_exception();
    }
    // A model's images are loaded side by side, which must not show in the order of their warnings.
    std::ranges::stable_sort(entry->warnings, {}, [](const Diagnostic& warning) {
      return std::tie(warning.place.file, warning.place.line, warning.place.pointer);
    });
    entry->value = std::move(loaded.value);
    count(*entry, sizeof(Entry) + 2 * key.size() + loaded.bytes);
  }
  std::shared_ptr<const void> value = entry->value;
  const std::vector<Diagnostic> warnings = entry->warnings;
  lock.unlock();

  if (warn) {
    for (const Diagnostic& warning : warnings) warn(warning);
  }
  if (failure) std::rethrow_exception(failure);
  return value;
}

std::shared_ptr<AssetStore::Entry> AssetStore::use(const std::string& key) {
  const std::lock_guard lock(mutex_);
  if (const auto known = by_key_.find(key); known != by_key_.end()) {
    entries_.splice(entries_.begin(), entries_, known->second);
  } else {
    entries_.push_front(std::make_shared<Entry>());
    entries_.front()->key = key;
    by_key_.emplace(key, entries_.begin());
  }
  return entries_.front();
}

void AssetStore::count(Entry& entry, size_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto known = by_key_.find(entry.key);
  if (known == by_key_.end() || known->second->get() != &entry) return;
  bytes_ = bytes_ - entry.counted_bytes + bytes;
  entry.counted_bytes = bytes;
  for (auto oldest = entries_.end(); bytes_ > capacity_ && oldest != entries_.begin();) {
    const Entry& candidate = **--oldest;
    // The newcomer stays even if it is too large by itself, and so do those that are still being loaded.
    if (&candidate == &entry || candidate.counted_bytes == 0) continue;
    bytes_ -= candidate.counted_bytes;
    by_key_.erase(candidate.key);
    oldest = entries_.erase(oldest);
  }
}

}  // namespace tessera
