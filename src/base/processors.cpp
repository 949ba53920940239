#include <sched.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "base/thread_pool.hpp"

namespace tessera {
namespace {

// Lowers `processors` to a quota of `quota` microseconds in each `period`. No quota is written as "max" or -1.
void apply_quota(int& processors, std::istream& quota_text, std::istream& period_text) {
  int64_t quota = 0;
  int64_t period = 0;
  if (quota_text >> quota && period_text >> period && quota > 0 && period > 0) {
    processors = static_cast<int>(std::min<int64_t>(processors, (quota + period - 1) / period));
  }
}

// A quota on any group from the process's own up to the root binds it.
void apply_group_quotas(int& processors, std::string group, bool unified) {
  while (true) {
    if (unified) {
      std::ifstream both("/sys/fs/cgroup" + group + "/cpu.max");
      apply_quota(processors, both, both);
    } else {
      std::ifstream quota("/sys/fs/cgroup/cpu" + group + "/cpu.cfs_quota_us");
      std::ifstream period("/sys/fs/cgroup/cpu" + group + "/cpu.cfs_period_us");
      apply_quota(processors, quota, period);
    }
    const size_t slash = group.rfind('/');
    if (slash == std::string::npos) return;
    group.erase(slash);
  }
}

}  // namespace

int usable_processors() {
  cpu_set_t allowed;
  int processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : static_cast<int>(std::thread::hardware_concurrency());
  std::ifstream groups("/proc/self/cgroup");
  // Each line is "id:controllers:path", with no controllers for version 2's unified tree.
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (controllers.empty() || ("," + controllers + ",").find(",cpu,") != std::string::npos) {
      apply_group_quotas(processors, path == "/" ? "" : path, controllers.empty());
    }
  }
  return std::max(processors, 1);
}

}  // namespace tessera
