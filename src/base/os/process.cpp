#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "base/os.hpp"

namespace tessera::os {
namespace {

struct ControlGroup {
  std::string folder;
  bool unified;  // Of version 2, whose files have other names.
};

// The process's own groups that have this controller, and all above them: a limit on any of these binds it.
std::vector<ControlGroup> control_groups(const std::string& controller) {
  std::vector<ControlGroup> groups;
  std::ifstream lines("/proc/self/cgroup");
  // Each line is "id:controllers:path", with no controllers for version 2's unified tree.
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    const bool unified = controllers.empty();
    if (!unified && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    const std::string root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/" + controller;
    if (path == "/") path.clear();
    for (size_t end = path.size(); end != std::string::npos; end = path.rfind('/')) {
      groups.push_back({root + path.erase(end), unified});
    }
  }
  return groups;
}

// No limit is written as "max" or -1.
std::optional<int64_t> read_limit(std::istream& text) {
  int64_t limit = 0;
  return text >> limit && limit > 0 ? std::optional(limit) : std::nullopt;
}

}  // namespace

int process_id() { return getpid(); }

int allowed_processors() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::thread::hardware_concurrency());
}

std::optional<int> processor_quota() {
  std::optional<int> least;
  for (const auto& [folder, unified] : control_groups("cpu")) {
    // The group may run for `quota` microseconds in each `period`.
    std::ifstream text(folder + (unified ? "/cpu.max" : "/cpu.cfs_quota_us"));
    const std::optional<int64_t> quota = read_limit(text);
    if (!quota) continue;
    if (!unified) text = std::ifstream(folder + "/cpu.cfs_period_us");
    if (const std::optional<int64_t> period = read_limit(text)) {
      least = static_cast<int>(std::min<int64_t>(least.value_or(INT_MAX), (*quota + *period - 1) / *period));
    }
  }
  return least;
}

uint64_t usable_memory() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min<uint64_t>(bytes, limit.rlim_cur);
  for (const auto& [folder, unified] : control_groups("memory")) {
    std::ifstream text(folder + (unified ? "/memory.max" : "/memory.limit_in_bytes"));
    bytes = std::min<uint64_t>(bytes, read_limit(text).value_or(INT64_MAX));
  }
  return bytes;
}

void ignore_write_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // It is opened the wrong way round.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace tessera::os
