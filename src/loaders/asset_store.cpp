#include "loaders/asset_store.hpp"

#include <algorithm>
#include <exception>
#include <tuple>

#include "base/warnings.hpp"

namespace tessera {

std::shared_ptr<const void> AssetStore::get_untyped(const std::string& identity, const WarningHandler& warn,
                                                    const Load& load) {
  const std::shared_ptr<Entry> entry = use(identity);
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
    count(*entry, sizeof(Entry) + 2 * identity.size() + loaded.bytes, loaded.source);
  }
  std::shared_ptr<const void> value = entry->value;
  const std::vector<Diagnostic> warnings = entry->warnings;
  lock.unlock();

  if (warn) {
    for (const Diagnostic& warning : warnings) warn_leniently(warn, warning);
  }
  if (failure) std::rethrow_exception(failure);
  return value;
}

std::shared_ptr<AssetStore::Entry> AssetStore::use(const std::string& identity) {
  const std::lock_guard lock(mutex_);
  if (const auto known = by_identity_.find(identity); known != by_identity_.end()) {
    entries_.splice(entries_.begin(), entries_, known->second);
  } else {
    entries_.push_front(std::make_shared<Entry>());
    entries_.front()->identity = identity;
    by_identity_.emplace(identity, entries_.begin());
  }
  return entries_.front();
}

std::shared_ptr<const void> AssetStore::find_untyped(const std::string& identity) {
  const std::lock_guard lock(mutex_);
  const auto known = by_identity_.find(identity);
  return known != by_identity_.end() && (*known->second)->counted_value != nullptr ? (*known->second)->value : nullptr;
}

void AssetStore::forget(const std::string& identity, const void* value) {
  const std::lock_guard lock(mutex_);
  const auto known = by_identity_.find(identity);
  if (known == by_identity_.end() || (*known->second)->counted_value != value) return;
  bytes_ -= (*known->second)->counted_bytes;
  entries_.erase(known->second);
  by_identity_.erase(known);
}

void AssetStore::count(Entry& entry, size_t bytes, const void* source) {
  const std::lock_guard lock(mutex_);
  const auto known = by_identity_.find(entry.identity);
  if (known == by_identity_.end() || known->second->get() != &entry) return;
  bytes_ = bytes_ - entry.counted_bytes + bytes;
  entry.counted_bytes = bytes;
  entry.counted_value = entry.value.get();
  for (auto oldest = entries_.end(); bytes_ > capacity_ && oldest != entries_.begin();) {
    const Entry& candidate = **--oldest;
    // The newcomer stays even if it is too large by itself, and so do those that are still being loaded.
    if (&candidate == &entry || candidate.counted_bytes == 0) continue;
    if (source != nullptr && candidate.counted_value == source) continue;
    bytes_ -= candidate.counted_bytes;
    by_identity_.erase(candidate.identity);
    oldest = entries_.erase(oldest);
  }
}

}  // namespace tessera
