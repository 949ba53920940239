// How long reading a scene takes, from one object to a million. The objects are cubes with inline materials, so
// nothing but the reader is timed.
#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <random>
#include <string>

#include "base/json_value.hpp"
#include "tessera/scene_file.hpp"

namespace {

using tessera::JsonArray;
using tessera::JsonObject;

std::string city_of(int towers) {
  constexpr int kRow = 100;
  std::minstd_rand random(1);
  const JsonObject material{{"color", "#b08060"}, {"specular", "#555555"}};
  JsonArray objects;
  for (int i = 0; i < towers; ++i) {
    const double height = 1 + 6.0 * static_cast<double>(random()) / std::minstd_rand::max();
    objects.add(JsonObject{{"mesh", "cube"},
                           {"material", material},
                           {"position", JsonArray{2 * (i % kRow), height / 2, 2 * (i / kRow)}},
                           {"scale", JsonArray{1.4, height, 1.4}}});
  }
  return JsonObject{{"objects", objects}}.text();
}

double processor_ms() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace

int main() {
  tessera::AssetCache assets;
  std::printf("%10s %12s %12s %12s\n", "objects", "bytes", "first ms", "best ms");
  for (const int towers : {1, 10'000, 100'000, 1'000'000}) {
    const std::string text = city_of(towers);
    std::array<double, 5> times{};
    for (double& time : times) {
      const double start = processor_ms();
      const tessera::Scene scene = tessera::parse_scene(text, "city.json", assets);
      time = processor_ms() - start;
    }
    std::printf("%10d %12zu %12.3f %12.3f\n", towers, text.size(), times[0], std::ranges::min(times));
  }
}
