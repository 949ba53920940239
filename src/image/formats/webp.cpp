// WebP, lossy and lossless, through libwebp. Its decoders work in integers, so the pixels are the same everywhere.
#include <webp/decode.h>
#include <webp/demux.h>

#include <limits>
#include <memory>

#include "image/formats/formats.hpp"

namespace tessera {
namespace {

using WebpFile = std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)>;

WebpFile open_webp(std::string_view bytes) {
  constexpr size_t kRiffHeaderSize = 8;
  if (kRiffHeaderSize + little_endian_at(bytes, 4, 4) > bytes.size()) fail_image_cut_short();
  const WebPData data{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
  WebpFile file(WebPDemux(&data), WebPDemuxDelete);
  if (!file) fail_image_damaged("its chunks are not those of a WebP file");
  return file;
}

ImageSize canvas_of(const WebpFile& file) {
  return {WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH), WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT)};
}

}  // namespace

ImageSize measure_webp(std::string_view bytes) { return canvas_of(open_webp(bytes)); }

SampleGrid decode_webp(std::string_view bytes) {
  const WebpFile file = open_webp(bytes);
  const auto [width, height] = canvas_of(file);
  // A pixel of a plain lossless image takes no bits at all.
  check_image_size(width, height, bytes, std::numeric_limits<double>::infinity());

  // A still picture is one frame. An animation's first may cover only part of the canvas, and the rest stays clear.
  WebPIterator frame{};
  if (WebPDemuxGetFrame(file.get(), 1, &frame) == 0) fail_image_damaged("it holds no picture");
  SampleGrid canvas = SampleGrid::allocate(static_cast<int>(width), static_cast<int>(height), 4, SampleType::uint8);
  const SampleGrid part = canvas.cropped({frame.x_offset, frame.y_offset, frame.width, frame.height});
  const size_t room = canvas.row(canvas.height) - part.samples;
  const uint8_t* const decoded =
      WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size, part.samples, room, static_cast<int>(part.stride));
  WebPDemuxReleaseIterator(&frame);
  if (decoded == nullptr) fail_image_damaged("its pixels cannot be decoded");
  return canvas;
}

}  // namespace tessera
