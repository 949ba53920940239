// Shadow maps: depth-only passes over a picture's own draws, as seen from its lights.
#pragma once

#include <deque>
#include <vector>

#include "model/limits.hpp"
#include "plan/draw_list.hpp"
#include "render/pass_runner.hpp"

namespace tessera {

class ShadowMaps {
 public:
  /// Draws the maps of the scene's lights, and points the lights of each layer at theirs. Throws Error.
  void draw(Stage& stage, DrawList& draws, PassRunner& runner);

 private:
  struct Job;

  void choose_casters(Job& job);
  const ShadowMap* draw_map(const Job& job, PassRunner& runner);
  void draw_face(const Job& job, const View& from_light, int size, float* keys, PassRunner& runner);

  std::deque<ShadowMap> maps_;  ///< Their memory is reused from frame to frame.
  size_t maps_used_ = 0;
  std::vector<uint8_t> casts_;     ///< By draw of the layer.
  std::vector<uint32_t> casters_;  ///< The draws of the pass that cast.
  Pass pass_;
};

}  // namespace tessera
