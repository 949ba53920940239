#include "cli/output_flags.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cli/context.hpp"
#include "image/png_writer.hpp"

namespace tessera::cli {
namespace {

// Any other extension, or none, is the user's business: a pipe has none, and a script may rename the file.
void refuse_other_formats(const std::filesystem::path& file) {
  constexpr auto kOtherFormats =
      std::to_array<std::string_view>({".avif", ".bmp", ".exr", ".gif", ".hdr", ".jpeg", ".jpg", ".jxl", ".mp4", ".npy",
                                       ".pdf", ".pfm", ".ppm", ".svg", ".tga", ".tif", ".tiff", ".webp"});
  if (std::ranges::count(kOtherFormats, lower_case(file.extension().native())) > 0) {
    throw Error({.file = file.string()}, "pictures are written only as PNG; end the name with .png");
  }
}

}  // namespace

void OutputFlags::declare(Flags& flags) {
  flags.option("-o,--output", "OUT", "The PNG file, or - for standard output (default: {name}.png)",
               [this](const std::string& pattern) { picture_ = pattern; });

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

void OutputFlags::write_picture(const NameFields& fields, const Image& picture, ThreadPool& threads) const {
  const std::filesystem::path file = expand_name(picture_, fields);
  if (file != "-") return write_png(file, picture, {.threads = &threads});
  write_file_or_print(file, encode_png(picture, {.threads = &threads}));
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
