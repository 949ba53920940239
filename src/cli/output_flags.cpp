#include "cli/output_flags.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cli/context.hpp"
#include "cli/values.hpp"
#include "image/png_writer.hpp"
#include "image/webp_writer.hpp"

namespace tessera::cli {
namespace {

// Any other extension, or none, is the user's business: a pipe has none, and a script may rename the file.
void refuse_other_formats(const std::filesystem::path& file) {
  constexpr auto kOtherFormats =
      std::to_array<std::string_view>({".avif", ".bmp", ".exr", ".gif", ".hdr", ".jpeg", ".jpg", ".jxl", ".mp4", ".npy",
                                       ".pdf", ".pfm", ".ppm", ".svg", ".tga", ".tif", ".tiff"});
  if (std::ranges::count(kOtherFormats, lower_case(file.extension().native())) > 0) {
    throw Error({.file = file.string()}, "pictures are written only as PNG or WebP; end the name with .png or .webp");
  }
}

}  // namespace

bool is_webp_name(const std::filesystem::path& file) { return lower_case(file.extension().native()) == ".webp"; }

bool is_film_name(const std::filesystem::path& file) {
  return is_webp_name(file) || lower_case(file.extension().native()) == ".apng";
}

void OutputFlags::declare(Flags& flags) {
  flags.option("-o,--output", "OUT", "A .png or .webp file, or - for standard output (default: {name}.png)",
               [this](const std::string& pattern) { picture_ = pattern; });
  flags.option("--quality", "Q", "1 to 100, for a smaller, lossy .webp file",
               [this](const std::string& value) { quality_ = parse_integer(value, 1, 100); });

  flags.section("Buffers, from one sample at each pixel's centre");
  const auto buffer = [&](std::string name, BufferKind kind, std::string help) {
    flags.option(std::move(name), "FILE", std::move(help), [this, kind](const std::string& pattern) {
      buffers_.push_back({kind, pattern});
    });
  };
  buffer("--ids", BufferKind::ids, "Object ids: .png or .npy, with a legend in FILE.json");
  buffer("--nodes", BufferKind::nodes, "The same for each node of each object");
  buffer("--depth", BufferKind::depth, "Distance along the view axis: .npy, .pfm, or .png to look at");
  buffer("--normals", BufferKind::normals, "World-space unit normals: .npy or .png");
  buffer("--triangles", BufferKind::triangles, "Triangle indices in file order: .npy");
}

void OutputFlags::set_default_name(const std::string& pattern) {
  if (picture_.empty() || picture_.ends_with('/')) picture_ += pattern;
}

std::vector<std::filesystem::path> OutputFlags::files(const NameFields& fields) const {
  std::vector<std::filesystem::path> files = {expand_name(picture_, fields)};
  refuse_other_formats(files[0]);
  if (!files.empty()) refuse_idle_quality(files[0]);
  for (const auto& [kind, pattern] : buffers_) {
    files.push_back(expand_name(pattern, fields));
    check_buffer_file(kind, files.back());
    const bool has_ids = kind == BufferKind::ids || kind == BufferKind::nodes;
    if (const auto legend = has_ids ? legend_file(files.back()) : std::nullopt) files.push_back(*legend);
  }
  return files;
}

BufferChoice OutputFlags::choice() const {
  const auto has = [this](BufferKind kind) { return std::ranges::count(buffers_, kind, &BufferOutput::kind) > 0; };
  return {.color = true,
          .ids = has(BufferKind::ids),
          .nodes = has(BufferKind::nodes),
          .triangles = has(BufferKind::triangles),
          .depth = has(BufferKind::depth),
          .normals = has(BufferKind::normals)};
}

void OutputFlags::refuse_idle_quality(const std::filesystem::path& file) const {
  if (!quality_ || is_webp_name(file)) return;
  throw Error({.file = file.string()}, "--quality does nothing to a PNG, which is lossless; end the name with .webp");
}

std::string OutputFlags::encode_picture(const std::filesystem::path& file, const Image& picture, bool for_film,
                                        ThreadPool& threads) const {
  if (is_webp_name(file)) return encode_webp(picture, quality_);
  return encode_png(picture, {.threads = &threads, .keeps_alpha = for_film});
}

void OutputFlags::write_picture(const NameFields& fields, const Image& picture, ThreadPool& threads) const {
  const std::filesystem::path file = expand_name(picture_, fields);
  if (file != "-" && !is_webp_name(file)) return write_png(file, picture, {.threads = &threads});
  write_file_or_print(file, encode_picture(file, picture, false, threads));
}

void OutputFlags::write_buffers(const NameFields& fields, const Buffers& buffers) const {
  for (const auto& [kind, pattern] : buffers_) {
    const std::filesystem::path file = expand_name(pattern, fields);
    switch (kind) {
      case BufferKind::ids: write_ids(file, buffers.ids); break;
      case BufferKind::nodes: write_ids(file, buffers.nodes); break;
      case BufferKind::depth: write_depth(file, buffers.depth); break;
      case BufferKind::normals: write_normals(file, buffers.normals); break;
      case BufferKind::triangles: write_triangles(file, buffers.triangles); break;
    }
  }
}

}  // namespace tessera::cli
