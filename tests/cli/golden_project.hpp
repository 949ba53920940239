// A scratch project with scenes and goldens, for the tests of `tessera test`.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "support/run_tessera.hpp"
#include "support/scratch_folder.hpp"

namespace tessera::test {

/// A wall that fills the picture, with a 10-pixel crate and a 6-pixel lamp before it. A unit is a pixel.
struct Room {
  double crate_x = -15;
  std::string crate_color = "#c08040";
  bool has_lamp = true;
  std::string more_objects;  ///< With a comma after each.
  std::string test = "{}";

  static std::string square(const std::string& name, double x, double z, int side, const std::string& color) {
    return R"({"name": ")" + name + R"(", "mesh": "quad", "position": [)" + std::to_string(x) + ", 0, " +
           std::to_string(z) + R"(], "scale": )" + std::to_string(side) +
           R"(, "material": {"type": "unlit", "color": ")" + color + "\"}},";
  }

  std::string json() const {
    return R"({"image": {"width": 64, "height": 32},
               "camera": {"position": [0, 0, 10], "projection": "orthographic", "height": 32}, "objects": [)" +
           square("wall", 0, 0, 100, "#345") + square("crate", crate_x, 2, 10, crate_color) +
           (has_lamp ? square("lamp", 15, 1, 6, "#ff0") : "") + more_objects + R"(], "test": )" + test + "}";
  }
};

class GoldenProject : public ScratchFolder {
 public:
  void put(const std::string& name, const Room& room = {}) const { write("scenes/" + name + ".json", room.json()); }
  bool has(const std::string& path) const { return exists(*this / path); }

  /// Runs the program, and keeps what it printed.
  int run(const std::vector<std::string>& arguments) {
    const ProgramRun result = run_tessera(path(), arguments);
    output_ = result.out + result.err;
    return result.exit_code;
  }

  /// Runs `tessera test scenes --golden golden` with more arguments.
  int test(std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"test", "scenes", "--golden", "golden"});
    return run(more);
  }

  /// Puts plain rooms of these names, with their goldens.
  void start_with(const std::vector<std::string>& names) {
    for (const std::string& name : names) put(name);
    REQUIRE_MESSAGE(test({"--update"}) == 0, output_);
  }

  const std::string& output() const { return output_; }
  bool said(const std::string& text) const { return output_.find(text) != std::string::npos; }

 private:
  std::string output_;
};

}  // namespace tessera::test

#define CHECK_SAID(text) CHECK_MESSAGE(said(text), output())
