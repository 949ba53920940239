// obj_load [MEGABYTES]: loads a generated OBJ file (100 MB) and one a tenth of its size, with Tessera and with stock
// tinyobjloader. It fails unless Tessera is 4 times as fast, and ten times the input costs it at most twelve times the
// time and memory. Tessera's time includes making the mesh ready to draw; tinyobjloader only parses.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iomanip>
#include <iostream>

#include "tessera/assets.hpp"

#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

namespace {

using std::filesystem::path;

// A rolling sheet with uvs and normals, laid out as Blender would write it.
void write_sheet(const path& file, double megabytes) {
  constexpr double kBytesPerVertex = 205;
  const int side = std::max(2, static_cast<int>(std::sqrt(megabytes * 1e6 / kBytesPerVertex)));
  std::ofstream out(file);
  out << std::fixed << std::setprecision(6);
  const auto for_each_vertex = [&](const auto& write) {
    for (int i = 0; i < side * side; ++i)
      write(static_cast<double>(i % side) / side, std::floor(i / (1.0 * side)) / side);
  };
  for_each_vertex([&](double u, double v) { out << "v " << u << ' ' << std::sin(9 * u) / 9 << ' ' << -v << '\n'; });
  for_each_vertex([&](double u, double v) { out << "vt " << u << ' ' << v << '\n'; });
  for_each_vertex([&](double u, double) { out << "vn " << -std::cos(9 * u) << ' ' << 1.0 << ' ' << 0.0 << '\n'; });
  for (int i = 1; i < side * (side - 1); ++i) {
    if (i % side == 0) continue;
    for (const auto& face : {std::array{i, i + 1, i + side}, std::array{i + side, i + 1, i + side + 1}}) {
      out << 'f';
      for (const int index : face) out << ' ' << index << '/' << index << '/' << index;
      out << '\n';
    }
  }
  if (!out.flush()) throw std::runtime_error("cannot write " + file.string());
}

// Each leaves at once, so that freeing what it loaded is not timed.
[[noreturn]] void load_with_tessera(const path& file) { _exit(tessera::AssetCache().mesh(file) ? 0 : 1); }
[[noreturn]] void load_with_tinyobjloader(const path& file) {
  tinyobj::ObjReader reader;
  _exit(reader.ParseFromFile(file) ? 0 : 1);
}

struct Cost {
  double ms = INFINITY, cpu_ms = INFINITY, peak_mb = INFINITY;
};

double milliseconds(const timeval& time) {
  return 1e3 * static_cast<double>(time.tv_sec) + 1e-3 * static_cast<double>(time.tv_usec);
}

// The best of five, each in a process of its own, which starts with no memory to reuse.
Cost measure(const char* name, void (*load)(const path&), const path& file) {
  Cost best;
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) load(file);
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
      throw std::runtime_error("a load failed");
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    best.ms = std::min(best.ms, elapsed.count());
    best.cpu_ms = std::min(best.cpu_ms, milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime));
    best.peak_mb = std::min(best.peak_mb, static_cast<double>(usage.ru_maxrss) * 1024 / 1e6);
  }
  std::printf("%-14s %8.1f %8.1f %8.1f %8.1f\n", name, static_cast<double>(file_size(file)) / 1e6, best.ms, best.cpu_ms,
              best.peak_mb);
  return best;
}

bool compare(const path& file, double megabytes) {
  std::printf("%-14s %8s %8s %8s %8s\n", "", "file MB", "ms", "CPU ms", "peak MB");
  write_sheet(file, megabytes / 10);
  const auto small_bytes = static_cast<double>(file_size(file));
  const Cost small = measure("Tessera", load_with_tessera, file);
  write_sheet(file, megabytes);
  const Cost large = measure("Tessera", load_with_tessera, file);
  const Cost stock = measure("tinyobjloader", load_with_tinyobjloader, file);

  const double to_tenfold = 10 * small_bytes / static_cast<double>(file_size(file));
  const double time_growth = large.ms / small.ms * to_tenfold,
               memory_growth = large.peak_mb / small.peak_mb * to_tenfold;
  std::printf("%.1f times as fast; ten times the input takes %.1f times the time and %.1f times the memory\n",
              stock.ms / large.ms, time_growth, memory_growth);
  return stock.ms >= 4 * large.ms && time_growth <= 12 && memory_growth <= 12;
}

}  // namespace

int main(int argc, char** argv) {
  int status = 2;
  path file;
  try {
    file = std::filesystem::temp_directory_path() / ("tessera-obj-load-" + std::to_string(getpid()) + ".obj");
    status = compare(file, argc > 1 ? std::stod(argv[1]) : 100) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "obj_load: " << error.what() << '\n';
  }
  std::error_code ignored;
  remove(file, ignored);
  return status;
}
