#include "base/any_case.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/folders.hpp"
#include "base/os.hpp"
#include "base/text.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

std::atomic<int> listing_holds = 0;

// A file system's clock moves in steps, and a second change within one step leaves the same time stamp. Stamps in whole
// seconds are taken for FAT's, whose step is the longest; the others follow the kernel's tick of at most 10 ms.
bool next_change_will_show(const os::FileStatus& folder) {
  using namespace std::chrono_literals;
  const std::chrono::nanoseconds changed(folder.changed_ns);
  const std::chrono::nanoseconds step = changed % 1s == 0s ? 2000ms : 20ms;
  return changed + step < std::chrono::system_clock::now().time_since_epoch();
}

class FolderListings {
 public:
  std::optional<std::string> find(const fs::path& folder, const std::string& name) {
    std::error_code ignored;
    const std::optional<os::FileStatus> status = os::file_status(folder.empty() ? "." : folder, ignored);
    if (!status || status->type != fs::file_type::directory) return std::nullopt;

    const std::lock_guard lock(mutex_);
    const Listing& listing = current_listing(folder, *status);
    const auto found = listing.names.find(lower_case(name));
    return found == listing.names.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  struct Listing {
    std::optional<int64_t> good_for_stamp;
    std::unordered_map<std::string, std::string> names;  // By their lower case.
  };

  const Listing& current_listing(const fs::path& folder, const os::FileStatus& status) {
    constexpr size_t kMostNames = 1 << 18;
    if (const auto known = listings_.find(status.id); known != listings_.end()) {
      if (listing_holds > 0 || known->second.good_for_stamp == status.changed_ns) return known->second;
      name_count_ -= known->second.names.size() + 1;
      listings_.erase(known);
    }

    Listing listing;
    if (next_change_will_show(status)) listing.good_for_stamp = status.changed_ns;
    std::error_code error;
    for (const fs::directory_entry& entry : list_folder(folder, error)) {
      const std::string name = entry.path().filename().string();
      std::string& first = listing.names[lower_case(name)];
      if (first.empty() || name < first) first = name;
    }
    if (error) listing.good_for_stamp.reset();

    // The limit leaves out the largest, or one huge folder would be forgotten whenever another is listed.
    if (name_count_ > largest_ + kMostNames) forget_all();
    name_count_ += listing.names.size() + 1;
    largest_ = std::max(largest_, listing.names.size());
    return listings_[status.id] = std::move(listing);
  }

  void forget_all() {
    listings_.clear();
    name_count_ = largest_ = 0;
  }

  std::mutex mutex_;
  std::map<os::FileId, Listing> listings_;
  size_t name_count_ = 0, largest_ = 0;  // A folder counts as one name itself.
};

}  // namespace

std::optional<fs::path> find_in_any_case(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error)) return path;
  static FolderListings listings;
  fs::path found = path.root_path();
  for (const fs::path& name : path.relative_path()) {
    const std::optional<std::string> entry =
        fs::exists(found / name, error) ? name.string() : listings.find(found, name.string());
    if (!entry) return std::nullopt;
    found /= *entry;
  }
  return fs::exists(found, error) ? std::optional(found) : std::nullopt;
}

HeldListings::HeldListings() { ++listing_holds; }
HeldListings::~HeldListings() { --listing_holds; }

}  // namespace tessera
