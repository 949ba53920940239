// What picks cost beside a frame, once a scene is loaded: bench/picks SCENE [THREADS]
// Times include planning the scene anew, but for the last. Exits with 1 if one pick takes a tenth of a frame or more,
// or 10,000 take two frames or more.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "tessera/query.hpp"
#include "tessera/scene_file.hpp"

namespace {

constexpr int kRounds = 41;
constexpr size_t kManyPicks = 10'000;

struct Trial {
  const char* name;
  double most_frames;  ///< 0 for no target.
  std::function<void(int round)> run;
  std::vector<double> milliseconds;

  double median() {
    std::ranges::sort(milliseconds);
    return milliseconds[milliseconds.size() / 2];
  }
};

std::vector<glm::ivec2> scattered_pixels(const tessera::ImageSettings& image) {
  std::minstd_rand random(1);
  std::vector<glm::ivec2> pixels(kManyPicks);
  for (glm::ivec2& pixel : pixels) pixel = {random() % image.width, random() % image.height};
  return pixels;
}

/// The trials take turns, so that a change in the machine's load reaches them all alike. The first is the frame.
bool report(std::vector<Trial> trials) {
  for (int round = 0; round < kRounds; ++round) {
    for (Trial& trial : trials) {
      const auto start = std::chrono::steady_clock::now();
      trial.run(round);
      trial.milliseconds.push_back(
          std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
  }
  bool met = true;
  for (Trial& trial : trials) {
    const double frames = trial.median() / trials.front().median();
    std::printf("%-22s %8.3f ms %7.3f frames", trial.name, trial.median(), frames);
    if (trial.most_frames > 0) {
      std::printf("  (%s %g)", frames < trial.most_frames ? "under" : "NOT under", trial.most_frames);
      met = met && frames < trial.most_frames;
    }
    std::printf("\n");
  }
  return met;
}

bool measure(const char* file, int thread_count) {
  using tessera::Inspector;
  const auto threads = tessera::make_thread_pool(thread_count);
  tessera::AssetCache assets({.threads = threads});
  const tessera::Scene scene = tessera::load_scene(file, assets);
  const char* simd = std::getenv("TESSERA_SIMD");
  tessera::Renderer renderer({.threads = threads, .simd = simd != nullptr ? simd : ""});
  const std::vector<glm::ivec2> pixels = scattered_pixels(scene.image);
  tessera::Image picture;
  Inspector kept(renderer, scene);
  return report({
      {"a frame", 0, [&](int) { renderer.render_into(picture, scene); }},
      {"one pick", 0.1, [&](int round) { Inspector(renderer, scene).pick(pixels[round]); }},
      {"10,000 picks", 2, [&](int) { Inspector(renderer, scene).pick(pixels); }},
      {"all along one ray", 0, [&](int round) { Inspector(renderer, scene).pick_all(pixels[round]); }},
      {"one pick, plan kept", 0, [&](int round) { kept.pick(pixels[round]); }},
  });
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 2 || argc > 3) throw tessera::Error("usage: picks SCENE [THREADS]");
    return measure(argv[1], argc == 3 ? std::stoi(argv[2]) : 0) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
