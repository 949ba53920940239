#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <type_traits>
#include <utility>

#include "assets/font.hpp"
#include "assets/heightmap.hpp"
#include "assets/mesh_builder.hpp"
#include "assets/node_index.hpp"
#include "assets/pending_levels.hpp"
#include "assets/rigged_mesh.hpp"
#include "assets/sky_builder.hpp"
#include "assets/texture_builder.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "image/decode.hpp"
#include "loaders/asset_size.hpp"
#include "loaders/asset_store.hpp"
#include "loaders/builtin_loaders.hpp"
#include "loaders/deferred_images.hpp"
#include "loaders/file_search.hpp"
#include "loaders/gltf.hpp"
#include "loaders/model_file.hpp"
#include "loaders/textures_in_use.hpp"
#include "tessera/assets.hpp"

namespace tessera {
namespace {

using std::filesystem::path;

// Plain values as their bytes, for an identity.
template <typename... Values>
std::string identity_of(const Values&... values) {
  static_assert((std::is_scalar_v<Values> && ...));
  std::string identity = "|";
  (identity.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  return identity;
}

std::string scalars_identity(const std::optional<Scalars>& scalars) {
  if (!scalars) return "no scalars";
  const auto bytes_of = [](const auto& items) {
    const size_t size = items.size() * sizeof(*items.data());
    return identity_of(size) +
           (size == 0 ? std::string() : std::string(reinterpret_cast<const char*>(items.data()), size));
  };
  const glm::dvec2 range = scalars->range.value_or(glm::dvec2(0));
  return identity_of(scalars->color_map, scalars->range.has_value(), range.x, range.y, scalars->bar) +
         bytes_of(scalars->name) + bytes_of(scalars->title) + bytes_of(scalars->values) + bytes_of(scalars->colors);
}

// What goes wrong here has no place of its own: the fault lies wherever the file was named.
path locate_asset(const path& file, const AssetRequest& request) {
  FoundFile found = find_asset(file, request.root);
  if (!found.path) throw Error(std::move(found.remark));
  if (!found.remark.empty() && request.warn) request.warn({.message = std::move(found.remark)});
  return std::move(*found.path);
}

using SharedImages = std::shared_ptr<const TextureImages>;

// A Mesh, a NodeIndex or a Rig, with every image that its model names.
template <typename Geometry>
struct CachedModel {
  std::shared_ptr<const Geometry> geometry;
  SharedImages images;
  const void* source = nullptr;  // The cached model that it was made from.
};

template <typename Asset>
LoadedAsset as_loaded(std::shared_ptr<const Asset> asset) {
  const size_t bytes = asset_size(*asset);
  return {std::move(asset), bytes};
}

LoadedAsset as_loaded(const std::shared_ptr<const Font>& font) { return {font, font->size_in_bytes()}; }

LoadedAsset as_loaded(const CachedModel<Mesh>& model) {
  return {std::make_shared<CachedModel<Mesh>>(model), asset_size(*model.geometry), model.source};
}

LoadedAsset as_loaded(const CachedModel<NodeIndex>& model) {
  return {std::make_shared<CachedModel<NodeIndex>>(model), asset_size(model.geometry->data())};
}

LoadedAsset as_loaded(const CachedModel<Rig>& model) {
  return {std::make_shared<CachedModel<Rig>>(model), asset_size(*model.geometry)};
}

bool has_broken_image(const TextureImages& images) {
  return std::ranges::any_of(images,
                             [](const auto& image) { return image->pending && image->pending->is_known_broken; });
}

bool wants_only_coverage(const AssetRequest& request) {
  return request.deferred != nullptr && request.deferred->coverage_only;
}

std::shared_ptr<const SkyImage> black_sky() {
  std::array<Image, 6> faces;
  faces.fill(Image(1, 1));
  return make_sky_image(faces);
}

// Runs `load`, and lays at `file` any error that has no file yet.
template <typename Load>
auto load_blaming(const path& file, const Load& load) {
  try {
    return load();
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    if (diagnostic.place.file.empty()) diagnostic.place.file = file.string();
    throw Error(std::move(diagnostic.place), std::move(diagnostic.message));
  }
}

}  // namespace

struct AssetCache::State {
  struct Loader {
    MeshLoader load;           // Empty for the built-in glTF reader, which gives a rig.
    bool is_built_in = false;  // Any other is promised that an image is decoded by the time it gets it.
  };

  const std::shared_ptr<ThreadPool> threads;
  AssetStore store;
  std::map<std::string, Loader> loaders;
  int loader_generation = 0;  // Part of a model's identity, so that a new loader gets to read it again.
  std::mutex files_mutex;
  std::set<path> files_read;
  TexturesInUse textures_in_use;

  // `load` takes the handler for the asset's warnings.
  template <typename T, typename Load>
  std::shared_ptr<const T> get(const std::string& identity, const path& file, const WarningHandler& warn,
                               const Load& load) {
    return store.get<T>(identity, warn, [&](const WarningHandler& keep) {
      return load_blaming(file, [&] { return as_loaded(load(keep)); });
    });
  }

  // A model whose image was broken is read again, as the image may have been mended.
  template <typename Geometry, typename Load>
  auto get_model(const std::string& identity, const path& file, const WarningHandler& warn, const Load& load) {
    if (const auto known = store.find<CachedModel<Geometry>>(identity); known && has_broken_image(*known->images)) {
      store.forget(identity, known.get());
    }
    return get<CachedModel<Geometry>>(identity, file, warn, load);
  }

  void decode_or_defer(SharedImages images, const path& file, const AssetRequest& request) {
    if (request.deferred != nullptr) {
      request.deferred->images = std::move(images);
    } else {
      load_blaming(file, [&] { check_and_decode_textures(*images, *threads); });
    }
  }

  FileBytes read(const path& file) {
    FileBytes bytes(file, threads.get());
    refuse_lfs_pointer(bytes.view(), file);
    note_read(file);
    return bytes;
  }

  void note_read(const path& file) {
    const std::lock_guard lock(files_mutex);
    files_read.insert(file);
  }

  SampleGrid read_samples(const path& file) { return decode_samples(read(file).view(), file); }

  // It may not be decoded yet.
  std::shared_ptr<const TextureImage> texture(const path& file, const TexelOptions& options) {
    const Rgba8 key_color = options.key_color.value_or(Rgba8{});
    const std::string identity =
        "texture " + file_identity(file) +
        identity_of(options.kind, options.key_color.has_value(), key_color.r, key_color.g, key_color.b);
    return get<TextureImage>(identity, file, {}, [&](const auto&) {
      if (auto in_use = textures_in_use.find(identity)) return in_use;
      const auto bytes = std::make_shared<const FileBytes>(read(file));
      auto image = defer_texture_image({bytes->view(), bytes, {.file = file.string()}}, options, *threads);
      textures_in_use.add(identity, image);
      return image;
    });
  }

  template <typename Read>
  auto read_model(const path& file, const Loader& loader, AssetRequest request, const MeshOptions& options_of_mesh,
                  const Read& read_source) {
    std::mutex counting;
    TexelBudget budget;
    const auto read_texture = [&](const path& image_file, const TexelOptions& options) {
      std::shared_ptr<const TextureImage> image = texture(image_file, options);
      if (loader.is_built_in) return image;
      {
        const std::lock_guard lock(counting);
        budget.add({image});
        budget.check();
      }
      decode_texture(*image, *threads);
      return image;
    };
    ModelFile source(file, std::move(request), {[this](const path& other) { return read(other); }, read_texture},
                     options_of_mesh);
    return read_source(source);
  }

  // A model file, and whom it is read for.
  struct ModelOrder {
    const path& file;
    const Loader& loader;
    const AssetRequest& request;
    std::string identity;
  };

  // Whoever asks for some of a model's nodes is likely to ask for others, so both of these then keep the whole too.
  CachedModel<Mesh> mesh_of_data(const ModelOrder& order, const MeshOptions& options, const WarningHandler& warn) {
    refuse_variant(options);
    const auto read_data = [&](const WarningHandler& keep) {
      MeshData data = read_model(order.file, order.loader, {order.request.root, keep}, options, order.loader.load);
      SharedImages images = std::make_shared<TextureImages>(images_of(data.materials));
      return std::pair(std::move(data), std::move(images));
    };
    if (options.node.empty() || options.scalars) {
      auto [data, images] = read_data(warn);
      return {make_mesh(std::move(data), options, *threads), images};
    }
    const auto whole = get_model<NodeIndex>(order.identity, order.file, warn, [&](const WarningHandler& keep) {
      auto [data, images] = read_data(keep);
      return CachedModel<NodeIndex>{std::make_shared<NodeIndex>(std::move(data), *threads), images};
    });
    return {make_mesh(*whole->geometry, options, *threads), whole->images, whole.get()};
  }

  CachedModel<Mesh> mesh_of_rig(const ModelOrder& order, const MeshOptions& options, const WarningHandler& warn) {
    if (options.scalars) throw Error("scalars are not drawn on glTF models; save the model as PLY");
    const auto read_rig = [&](const WarningHandler& keep) {
      std::shared_ptr<const Rig> rig =
          read_model(order.file, order.loader, {order.request.root, keep}, options,
                     [&](ModelSource& source) { return load_gltf(source, options.variant, *threads); });
      SharedImages images = std::make_shared<TextureImages>(images_of(rig->materials));
      return CachedModel<Rig>{std::move(rig), std::move(images)};
    };
    if (options.node.empty()) {
      CachedModel<Rig> model = read_rig(warn);
      return {make_mesh(std::move(model.geometry), options, *threads), model.images};
    }
    const auto whole = get_model<Rig>(order.identity, order.file, warn, read_rig);
    return {make_mesh(whole->geometry, options, *threads), whole->images, whole.get()};
  }
};

AssetCache::AssetCache(AssetCacheOptions options)
    : state_(
          new State{options.threads ? std::move(options.threads) : make_thread_pool(), AssetStore(options.capacity)}) {
  register_builtin_loaders(*this);
  state_->loaders.insert({{".glb", {}}, {".gltf", {}}});
  for (auto& [extension, loader] : state_->loaders) loader.is_built_in = true;
}

AssetCache::~AssetCache() = default;

void AssetCache::register_loader(std::string_view extension, MeshLoader loader) {
  if (!loader) throw Error("the loader for " + quoted(extension) + " is empty");
  state_->loaders[(extension.starts_with('.') ? "" : ".") + lower_case(extension)] = {std::move(loader)};
  ++state_->loader_generation;
}

std::vector<std::string> AssetCache::extensions() const {
  std::vector<std::string> extensions;
  extensions.reserve(state_->loaders.size());
  for (const auto& [extension, loader] : state_->loaders) extensions.push_back(extension);
  return extensions;
}

std::shared_ptr<const Mesh> AssetCache::mesh(const path& file, const MeshOptions& options,
                                             const AssetRequest& request) {
  const path found = locate_asset(file, request);
  const auto loader = state_->loaders.find(extension_of(found));
  if (loader == state_->loaders.end()) {
    throw Error({.file = found.string()}, "no loader reads models with the extension " +
                                              quoted(found.extension().native()) + "; convert it to " +
                                              quoted_list(extensions(), "or"));
  }
  // The folder and the root decide which companions the model finds.
  const std::string model_identity =
      "model " + file_identity(found) + " in " + file_identity(found.parent_path()) +
      (request.root ? " within " + file_identity(*request.root) : "") + " as " + loader->first +
      identity_of(state_->loader_generation, options.color_space, options.variant.size()) + options.variant;
  const std::string mesh_identity =
      model_identity +
      identity_of(options.shading, options.up, options.origin, options.fit.has_value(), options.fit.value_or(0)) +
      scalars_identity(options.scalars) + options.node;

  const State::ModelOrder order{found, loader->second, request, model_identity};
  const auto model = state_->get_model<Mesh>(mesh_identity, found, request.warn, [&](const WarningHandler& warn) {
    return order.loader.load ? state_->mesh_of_data(order, options, warn) : state_->mesh_of_rig(order, options, warn);
  });
  state_->decode_or_defer(model->images, found, request);
  return model->geometry;
}

std::shared_ptr<const Mesh> AssetCache::terrain(const path& heightmap, const glm::dvec3& size,
                                                const AssetRequest& request, const HeightOptions& options) {
  const path found = locate_asset(heightmap, request);
  const glm::dvec2 range = options.range.value_or(glm::dvec2(0));
  const std::string identity =
      "terrain " + file_identity(found) +
      identity_of(size.x, size.y, size.z, options.encoding.has_value(), options.encoding.value_or(HeightEncoding{}),
                  options.range.has_value(), range.x, range.y);
  return state_->get<Mesh>(identity, found, request.warn, [&](const WarningHandler& keep) {
    const auto warn = [&](Diagnostic warning) {
      warning.place.file = found.string();
      keep(warning);
    };
    Elevations elevations{.wanted = options.range};
    const SampleGrid samples = decode_heightmap(state_->read(found).view(), found, elevations);
    const Buffer<float> heights = terrain_heights(samples, options, warn, *state_->threads, elevations.found);
    return make_terrain(heights, samples.width, samples.height, size, *state_->threads);
  });
}

std::shared_ptr<const TextureImage> AssetCache::texture(const path& file, const TexelOptions& options,
                                                        const AssetRequest& request) {
  const path found = locate_asset(file, request);
  std::shared_ptr<const TextureImage> image = state_->texture(found, options);
  state_->decode_or_defer(std::make_shared<TextureImages>(1, image), found, request);
  return image;
}

std::shared_ptr<const SkyImage> AssetCache::sky(const path& file, const AssetRequest& request) {
  const path found = locate_asset(file, request);
  if (wants_only_coverage(request)) {
    note_read(found);
    return black_sky();
  }
  return state_->get<SkyImage>("sky " + file_identity(found), found, {}, [&](const auto&) {
    return make_unfolded_sky({state_->read_samples(found), found.string()}, *state_->threads);
  });
}

std::shared_ptr<const SkyImage> AssetCache::sky(const std::array<path, 6>& faces, const AssetRequest& request) {
  std::array<SkyPicture, 6> pictures;
  std::string identity = "faces";
  for (size_t i = 0; i < faces.size(); ++i) {
    pictures[i].file = locate_asset(faces[i], request).string();
    identity += " " + file_identity(pictures[i].file);
  }
  if (wants_only_coverage(request)) {
    for (const SkyPicture& picture : pictures) note_read(picture.file);
    return black_sky();
  }
  return state_->get<SkyImage>(identity, pictures[0].file, {}, [&](const auto&) {
    state_->threads->for_each(pictures.size(),
                              [&](size_t i, int) { pictures[i].samples = state_->read_samples(pictures[i].file); });
    return make_cube_sky(pictures, *state_->threads);
  });
}

std::shared_ptr<const Font> AssetCache::font(const path& file, const AssetRequest& request) {
  const path found = locate_asset(file, request);
  return state_->get<Font>("font " + file_identity(found), found, {},
                           [&](const auto&) { return make_font(state_->read(found).view()); });
}

std::vector<path> AssetCache::files_read() const {
  const std::lock_guard lock(state_->files_mutex);
  return {state_->files_read.begin(), state_->files_read.end()};
}

void AssetCache::note_read(const path& file) { state_->note_read(file); }

const std::shared_ptr<ThreadPool>& AssetCache::threads() const { return state_->threads; }

}  // namespace tessera
