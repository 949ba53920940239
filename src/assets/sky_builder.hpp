// Making skies of decoded images. Errors are thrown at the file that is at fault.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "image/sample_grid.hpp"
#include "tessera/texture.hpp"
#include "tessera/threads.hpp"

namespace tessera {

struct SkyPicture {
  SampleGrid samples;
  std::string file;  ///< Empty if it came from none.
};

/// Right, left, top, bottom, front, back.
std::shared_ptr<const SkyImage> make_cube_sky(const std::array<SkyPicture, 6>& faces, ThreadPool& threads);

/// From a 4:3 cross or a 2:1 panorama.
std::shared_ptr<const SkyImage> make_unfolded_sky(const SkyPicture& picture, ThreadPool& threads);

}  // namespace tessera
