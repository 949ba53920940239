#include "cli/output_flags.hpp"

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/context.hpp"
#include "cli/values.hpp"
#include "image/jpeg_writer.hpp"
#include "image/png_writer.hpp"
#include "image/webp_writer.hpp"

namespace tessera::cli {
namespace {

// Any other extension, or none, is the user's business: a pipe has none, and a script may rename the file.
void refuse_other_formats(const std::filesystem::path& file) {
  constexpr auto kOtherFormats =
      std::to_array<std::string_view>({".avif", ".bmp", ".exr", ".gif", ".hdr", ".jxl", ".mp4", ".npy", ".pdf", ".pfm",
                                       ".ppm", ".svg", ".tga", ".tif", ".tiff"});
  if (std::ranges::count(kOtherFormats, extension_of(file)) > 0) {
    throw Error({.file = file.string()},
                "pictures are written only as PNG, JPEG or WebP; end the name with .png, .jpg or .webp");
  }
}

bool is_jpeg_name(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".jpg" || extension == ".jpeg";
}

bool is_written_as_png(const std::filesystem::path& file) { return !is_jpeg_name(file) && !is_webp_name(file); }

}  // namespace

bool is_webp_name(const std::filesystem::path& file) { return extension_of(file) == ".webp"; }

bool is_film_name(const std::filesystem::path& file) { return is_webp_name(file) || extension_of(file) == ".apng"; }

void OutputFlags::declare(Flags& flags) {
  flags.option("-o,--output", "OUT", "A .png, .jpg or .webp file, or - for standard output (default: {name}.png)",
               [this](const std::string& pattern) { picture_ = pattern; });
  flags.option("--quality", "Q", "1 to 100, for .jpg (default: 92) and .webp (default: lossless)",
               [this](const std::string& value) { quality_ = parse_integer(value, 1, 100); });

  flags.section("Buffers, from one sample at each pixel's centre");
  const auto buffer = [&](std::string name, BufferKind kind, std::string help) {
    flags.option(std::move(name), "FILE", std::move(help), [this, kind](const std::string& pattern) {
      buffers_.push_back({kind, pattern});
    });
  };
  buffer("--ids", BufferKind::ids, "Object ids: .png or .npy, with a legend in FILE.json");
  buffer("--ids-preview", BufferKind::ids_preview, "Each object in a colour of its own, to look at: .png");
  buffer("--nodes", BufferKind::nodes, "The same for each node of each object");
  buffer("--depth", BufferKind::depth, "Distance along the view axis: .npy, .pfm, or .png to look at");
  buffer("--normals", BufferKind::normals, "World-space unit normals: .npy or .png");
  buffer("--triangles", BufferKind::triangles, "Triangle indices in file order: .npy");

  flags.section("Labels for data sets");
  buffer("--classes", BufferKind::classes, "Each object's \"class_id\": .png or .npy");
  buffer("--amodal-masks", BufferKind::masks, "Each visible object's mask, as if it stood alone: .npy");
  flags.toggle("--amodal", "Add to the legends what each object would cover if it stood alone", amodal_);
  flags.option("--depth-scale", "S", "Make a .png depth 16-bit grey: depth x S, so 1000 for millimetres",
               [this](const std::string& value) { depth_scale_ = parse_real(value, 1e-9, 1e9); });
  flags.toggle("--buffers-only", "Draw no picture", buffers_only_);
}

bool OutputFlags::has(BufferKind kind) const { return std::ranges::count(buffers_, kind, &BufferOutput::kind) > 0; }

void OutputFlags::check() const {
  if (buffers_only_ && buffers_.empty()) throw Error("--buffers-only needs a buffer, such as --ids or --depth");
  if (buffers_only_ && !picture_.empty()) throw Error("--buffers-only draws no picture, so it cannot be used with -o");
  if (amodal_ && !has(BufferKind::ids) && !has(BufferKind::nodes)) {
    throw Error("--amodal adds to a legend, so it needs --ids or --nodes");
  }
  const auto is_png_depth = [](const BufferOutput& buffer) {
    return buffer.kind == BufferKind::depth && lower_case(buffer.pattern).ends_with(".png");
  };
  if (depth_scale_ && std::ranges::none_of(buffers_, is_png_depth)) {
    throw Error("--depth-scale needs --depth with a name that ends in .png; the other formats hold the depth itself");
  }
}

void OutputFlags::set_default_name(const std::string& pattern) {
  if (picture_.empty() || picture_.ends_with('/')) picture_ += pattern;
}

std::vector<std::filesystem::path> OutputFlags::files(const NameFields& fields) const {
  std::vector<std::filesystem::path> files;
  if (has_picture()) refuse_other_formats(files.emplace_back(expand_name(picture_, fields)));
  if (has_picture()) refuse_idle_quality(files[0]);
  for (const auto& [kind, pattern] : buffers_) {
    files.push_back(expand_name(pattern, fields));
    check_buffer_file(kind, files.back());
    const bool has_ids = kind == BufferKind::ids || kind == BufferKind::nodes;
    if (const auto legend = has_ids ? legend_file(files.back()) : std::nullopt) files.push_back(*legend);
  }
  return files;
}

BufferChoice OutputFlags::choice() const {
  return {.color = has_picture(),
          .ids = has(BufferKind::ids) || has(BufferKind::ids_preview),
          .nodes = has(BufferKind::nodes),
          .triangles = has(BufferKind::triangles),
          .depth = has(BufferKind::depth),
          .normals = has(BufferKind::normals),
          .classes = has(BufferKind::classes),
          .labels = has(BufferKind::ids) || has(BufferKind::nodes),
          .amodal = amodal_,
          .amodal_masks = has(BufferKind::masks)};
}

void OutputFlags::refuse_idle_quality(const std::filesystem::path& file) const {
  if (!quality_ || !is_written_as_png(file)) return;
  throw Error({.file = file.string()},
              "--quality does nothing to a PNG, which is lossless; end the name with .jpg or .webp");
}

std::string OutputFlags::encode_picture(const std::filesystem::path& file, const Image& picture, bool for_film,
                                        ThreadPool& threads) const {
  if (is_jpeg_name(file)) return encode_jpeg(picture, quality_);
  if (is_webp_name(file)) return encode_webp(picture, quality_);
  return encode_png(picture, {.threads = &threads, .keeps_alpha = for_film});
}

void OutputFlags::write_picture(const std::filesystem::path& file, const Image& picture, ThreadPool& threads) const {
  if (file != "-" && is_written_as_png(file)) return write_png(file, picture, {.threads = &threads});
  write_file_or_print(file, encode_picture(file, picture, false, threads));
}

void OutputFlags::write_buffers(const NameFields& fields, const Buffers& buffers) const {
  for (const auto& [kind, pattern] : buffers_) {
    const std::filesystem::path file = expand_name(pattern, fields);
    switch (kind == BufferKind::depth && depth_scale_ ? BufferKind::scaled_depth : kind) {
      case BufferKind::ids: write_ids(file, buffers.ids); break;
      case BufferKind::ids_preview: write_ids_preview(file, buffers.ids); break;
      case BufferKind::nodes: write_ids(file, buffers.nodes); break;
      case BufferKind::depth: write_depth(file, buffers.depth); break;
      case BufferKind::normals: write_normals(file, buffers.normals); break;
      case BufferKind::triangles: write_triangles(file, buffers.triangles); break;
      case BufferKind::classes: write_classes(file, buffers.classes); break;
      case BufferKind::scaled_depth: write_scaled_depth(file, buffers.depth, *depth_scale_); break;
      case BufferKind::masks: write_masks(file, buffers.amodal_masks); break;
    }
  }
}

}  // namespace tessera::cli
