// The only file that compiles stb_image, and only for the formats that have no decoder of their own here.
#include <algorithm>
#include <cstdlib>
#include <new>

#include "image/formats/formats.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC  // A program that links Tessera may have its own copy.
#define STBI_NO_SIMD      // So that every processor does the same arithmetic.
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_PNG
#define STBI_NO_PNM
#define STBI_NO_PSD
#define STBI_NO_HDR
#define STBI_ASSERT(condition) ((void)0)
// Zeroed, so that what a damaged file leaves unwritten is the same on every run.
#define STBI_MALLOC(size) std::calloc(1, size)
#define STBI_REALLOC(memory, size) std::realloc(memory, size)
#define STBI_FREE(memory) std::free(memory)
#include <stb/stb_image.h>

namespace tessera {
namespace {

// Given memory, stb reads zeros past its end and says nothing. Through callbacks, asking for them can be noticed.
struct StbInput {
  std::string_view rest;
  bool overrun = false;

  static int read(void* self, char* out, int size) {
    StbInput& input = *static_cast<StbInput*>(self);
    const size_t count = input.rest.copy(out, size);
    input.rest.remove_prefix(count);
    input.overrun |= count == 0;
    return static_cast<int>(count);
  }

  static void skip(void* self, int count) {
    std::string_view& rest = static_cast<StbInput*>(self)->rest;
    rest.remove_prefix(std::min<size_t>(count, rest.size()));
  }

  static int at_end(void* self) { return static_cast<StbInput*>(self)->rest.empty() ? 1 : 0; }
};

}  // namespace

SampleGrid decode_with_stb(std::string_view bytes) {
  const stbi_io_callbacks callbacks{StbInput::read, StbInput::skip, StbInput::at_end};
  StbInput input{bytes};
  SampleGrid grid;
  int channels = 0;
  uint8_t* const pixels = stbi_load_from_callbacks(&callbacks, &input, &grid.width, &grid.height, &channels, 4);
  grid.owner = std::shared_ptr<void>(pixels, stbi_image_free);
  if (input.overrun) fail_image_cut_short();
  if (pixels == nullptr) {
    const std::string reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "it cannot be decoded";
    if (reason == "outofmem") throw std::bad_alloc();
    fail_image_damaged(reason);
  }
  grid.samples = pixels;
  grid.stride = grid.width * grid.pixel_bytes();
  return grid;
}

}  // namespace tessera
