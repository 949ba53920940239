#include "frames.hpp"

#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/thread_pool.hpp"
#include "image/png_writer.hpp"
#include "image/webp_writer.hpp"
#include "query/buffer_files.hpp"

namespace tessera::python {
namespace {

// A loop holds one frame while it draws the next, and three of a frame's buffers have one type.
constexpr size_t kSparesOfAType = 4;
constexpr size_t kLargestSpareBytes = size_t{32} << 20;

// The GIL guards them. They are never destroyed, since an array may outlive the module.
template <typename Storage>
std::vector<Storage>& spares() {
  static auto& kept = *new std::vector<Storage>();
  return kept;
}

template <typename Storage>
void take_spare(bool is_wanted, Storage& storage) {
  if (!is_wanted || spares<Storage>().empty()) return;
  storage = std::move(spares<Storage>().back());
  spares<Storage>().pop_back();
}

std::span<std::byte> memory_of(Image& image) { return std::as_writable_bytes(image.pixels()); }
template <typename T>
std::span<std::byte> memory_of(std::vector<T>& values) {
  return std::as_writable_bytes(std::span(values));
}

struct SharedMemory {
  std::shared_ptr<void> owner;
  std::span<std::byte> bytes;
};

template <typename Storage>
SharedMemory share(Storage storage) {
  spares<Storage>().reserve(kSparesOfAType);
  const std::shared_ptr<Storage> owner(new Storage(std::move(storage)), [](Storage* dropped) {
    std::vector<Storage>& kept = spares<Storage>();
    if (kept.size() < kSparesOfAType && memory_of(*dropped).size() <= kLargestSpareBytes) {
      kept.push_back(std::move(*dropped));
    }
    delete dropped;
  });
  return {owner, memory_of(*owner)};
}

/// The memory, with the height and the width.
template <typename T>
py::tuple share_map(PixelMap<T>& map) {
  // A small frame must not keep a large one's memory.
  if (map.values.capacity() > 2 * map.values.size()) map.values.shrink_to_fit();
  return py::make_tuple(share(std::move(map.values)), map.height, map.width);
}

struct Legend {
  std::vector<Region> regions;
};

Image image_of(const ArrayView& array) {
  Image image(static_cast<int>(array.extent(1)), static_cast<int>(array.extent(0)));
  std::copy_n(array.as<Rgba8>().begin(), std::min(array.as<Rgba8>().size(), image.pixels().size()), &image.at(0, 0));
  return image;
}

template <typename T>
PixelMap<T> map_of(const ArrayView& array) {
  return {static_cast<int>(array.extent(1)), static_cast<int>(array.extent(0)), array.copied<T>()};
}

py::bytes png_of(py::handle color) {
  const Image image = image_of(ArrayView(color));
  ThreadPool* const threads = asset_cache().threads().get();
  std::string png;
  without_gil([&] { png = encode_png(image, {.threads = threads}); });
  return {png};
}

void write_picture(const std::filesystem::path& file, const Image& picture, ThreadPool* threads) {
  const std::string extension = extension_of(file);
  if (extension == ".png") return write_png(file, picture, {.threads = threads});
  if (extension == ".webp") return write_file(file, encode_webp(picture, std::nullopt));
  throw Error({file.string()}, "a frame is saved as PNG or WebP; end the name with .png or .webp");
}

/// `scale` is 0 for none.
void write_buffer(const std::string& file, const std::string& name, py::handle values, const Legend* legend,
                  double scale) {
  const ArrayView array(values);
  ThreadPool* const threads = asset_cache().threads().get();
  without_gil([&] {
    if (name == "color") return write_picture(file, image_of(array), threads);
    if (legend != nullptr) return write_ids(file, {map_of<uint32_t>(array), legend->regions});
    if (name == "depth" && scale != 0) return write_scaled_depth(file, map_of<float>(array), scale);
    if (name == "depth") return write_depth(file, map_of<float>(array));
    if (name == "normals") return write_normals(file, map_of<glm::vec3>(array));
    if (name == "triangles") return write_triangles(file, map_of<int32_t>(array));
    if (name == "classes") return write_classes(file, map_of<uint32_t>(array));
    const auto side = [&](int axis) { return static_cast<int>(array.extent(axis)); };
    write_masks(file, {side(0), side(2), side(1), array.copied<uint8_t>()});
  });
}

}  // namespace

Buffers spare_buffers(const BufferChoice& choice) {
  Buffers buffers;
  take_spare(choice.color, buffers.color);
  take_spare(choice.ids, buffers.ids.ids.values);
  take_spare(choice.nodes, buffers.nodes.ids.values);
  take_spare(choice.classes, buffers.classes.values);
  take_spare(choice.triangles, buffers.triangles.values);
  take_spare(choice.depth, buffers.depth.values);
  take_spare(choice.normals, buffers.normals.values);
  return buffers;
}

py::dict share_buffers(Buffers buffers, const BufferChoice& choice) {
  py::dict shared;
  if (choice.color) {
    const int height = buffers.color.height(), width = buffers.color.width();
    shared["color"] = py::make_tuple(share(std::move(buffers.color)), height, width);
  }
  if (choice.ids) {
    shared["ids"] = share_map(buffers.ids.ids);
    shared["ids_legend"] = Legend{std::move(buffers.ids.legend)};
  }
  if (choice.nodes) {
    shared["nodes"] = share_map(buffers.nodes.ids);
    shared["nodes_legend"] = Legend{std::move(buffers.nodes.legend)};
  }
  if (choice.classes) shared["classes"] = share_map(buffers.classes);
  if (choice.triangles) shared["triangles"] = share_map(buffers.triangles);
  if (choice.depth) shared["depth"] = share_map(buffers.depth);
  if (choice.normals) shared["normals"] = share_map(buffers.normals);
  if (choice.amodal_masks) {
    const auto masks = std::make_shared<Masks>(std::move(buffers.amodal_masks));
    masks->values.reserve(1);  // Even no masks need an address.
    shared["amodal_masks"] =
        py::make_tuple(SharedMemory{masks, memory_of(masks->values)}, masks->count, masks->height, masks->width);
  }
  return shared;
}

void bind_frames(py::module_& module) {
  py::class_<SharedMemory>(module, "Memory", py::buffer_protocol()).def_buffer([](const SharedMemory& memory) {
    return py::buffer_info(reinterpret_cast<uint8_t*>(memory.bytes.data()),
                           static_cast<py::ssize_t>(memory.bytes.size()));
  });
  py::class_<Legend>(module, "Legend").def("text", [](const Legend& legend) { return legend_text(legend.regions); });
  module.def("encode_png", &png_of);
  module.def("write_buffer", &write_buffer);
}

}  // namespace tessera::python
