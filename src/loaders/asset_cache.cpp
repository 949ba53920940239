#include <map>
#include <mutex>
#include <set>
#include <type_traits>
#include <utility>

#include "assets/mesh_builder.hpp"
#include "assets/sky_builder.hpp"
#include "assets/texture_builder.hpp"
#include "base/text.hpp"
#include "image/decode.hpp"
#include "loaders/asset_size.hpp"
#include "loaders/asset_store.hpp"
#include "loaders/builtin_loaders.hpp"
#include "loaders/file_search.hpp"
#include "loaders/model_file.hpp"
#include "tessera/assets.hpp"

namespace tessera {
namespace {

using std::filesystem::path;

// Plain values as their bytes, for a key.
template <typename... Values>
std::string key_of(const Values&... values) {
  static_assert((std::is_scalar_v<Values> && ...));
  std::string key = "|";
  (key.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  return key;
}

// What goes wrong here has no place of its own: the fault lies wherever the file was named.
path locate_asset(const path& file, const AssetRequest& request) {
  FoundFile found = find_asset(file, request.root);
  if (!found.path) throw Error(std::move(found.remark));
  if (!found.remark.empty() && request.warn) request.warn({.message = std::move(found.remark)});
  return std::move(*found.path);
}

// Runs `load`, and lays at `file` any error that has no file yet.
template <typename Load>
LoadedAsset load_blaming(const path& file, const Load& load) {
  try {
    auto asset = load();
    const size_t bytes = asset_size(*asset);
    return {std::move(asset), bytes};
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    if (diagnostic.place.file.empty()) diagnostic.place.file = file.string();
    throw Error(std::move(diagnostic.place), std::move(diagnostic.message));
  }
}

}  // namespace

struct AssetCache::State {
  const std::shared_ptr<ThreadPool> threads;
  AssetStore store;
  std::map<std::string, MeshLoader> loaders;
  int loader_generation = 0;  // Part of a model's key, so that a new loader gets to read it again.
  std::mutex files_mutex;
  std::set<path> files_read;

  // `load` takes the handler for the asset's warnings.
  template <typename T, typename Load>
  std::shared_ptr<const T> get(const std::string& key, const path& file, const WarningHandler& warn, const Load& load) {
    return store.get<T>(key, warn,
                        [&](const WarningHandler& keep) { return load_blaming(file, [&] { return load(keep); }); });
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

  std::shared_ptr<const TextureImage> texture(const path& file, const TexelOptions& options) {
    const Rgba8 key_color = options.key_color.value_or(Rgba8{});
    const std::string key = "texture " + file_identity(file) +
                            key_of(options.kind, options.key_color.has_value(), key_color.r, key_color.g, key_color.b);
    return get<TextureImage>(key, file, {},
                             [&](const auto&) { return make_texture_image(read_samples(file), options, *threads); });
  }

  MeshData read_model(const path& file, const MeshLoader& loader, AssetRequest request) {
    ModelFile source(file, std::move(request),
                     {[this](const path& other) { return read(other); },
                      [this](const path& image, const TexelOptions& options) { return texture(image, options); }});
    return loader(source);
  }
};

AssetCache::AssetCache(AssetCacheOptions options)
    : state_(
          new State{options.threads ? std::move(options.threads) : make_thread_pool(), AssetStore(options.capacity)}) {
  register_builtin_loaders(*this);
}

AssetCache::~AssetCache() = default;

void AssetCache::register_loader(std::string_view extension, MeshLoader loader) {
  if (!loader) throw Error("the loader for " + quoted(extension) + " is empty");
  state_->loaders[(extension.starts_with('.') ? "" : ".") + lower_case(extension)] = std::move(loader);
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
  const auto loader = state_->loaders.find(lower_case(found.extension().native()));
  if (loader == state_->loaders.end()) {
    throw Error({.file = found.string()}, "no loader reads models with the extension " +
                                              quoted(found.extension().native()) + "; convert it to " +
                                              quoted_list(extensions(), "or"));
  }
  // The folder and the root decide which companions the model finds.
  const std::string model_key = "model " + file_identity(found) + " in " + file_identity(found.parent_path()) +
                                (request.root ? " within " + file_identity(*request.root) : "") + " as " +
                                loader->first + key_of(state_->loader_generation);
  const std::string mesh_key =
      model_key +
      key_of(options.shading, options.up, options.origin, options.fit.has_value(), options.fit.value_or(0)) +
      options.node;

  return state_->get<Mesh>(mesh_key, found, request.warn, [&](const WarningHandler& warn) {
    const auto read = [&](const WarningHandler& keep) {
      return state_->read_model(found, loader->second, {request.root, keep});
    };
    if (options.node.empty()) return make_mesh(read(warn), options, *state_->threads);
    // Whoever asks for some of a model's nodes is likely to ask for others, so the whole is kept too.
    const auto whole = state_->get<MeshData>(
        model_key, found, warn, [&](const WarningHandler& keep) { return std::make_shared<MeshData>(read(keep)); });
    return make_mesh(*whole, options, *state_->threads);
  });
}

std::shared_ptr<const Mesh> AssetCache::terrain(const path& heightmap, const glm::dvec3& size,
                                                const AssetRequest& request) {
  const path found = locate_asset(heightmap, request);
  const std::string key = "terrain " + file_identity(found) + key_of(size.x, size.y, size.z);
  return state_->get<Mesh>(key, found, {}, [&](const auto&) {
    const SampleGrid samples = state_->read_samples(found);
    const Buffer<float> heights = heights_of(samples, *state_->threads);
    return make_terrain(heights, samples.width, samples.height, size, *state_->threads);
  });
}

std::shared_ptr<const TextureImage> AssetCache::texture(const path& file, const TexelOptions& options,
                                                        const AssetRequest& request) {
  return state_->texture(locate_asset(file, request), options);
}

std::shared_ptr<const SkyImage> AssetCache::sky(const path& file, const AssetRequest& request) {
  const path found = locate_asset(file, request);
  return state_->get<SkyImage>("sky " + file_identity(found), found, {}, [&](const auto&) {
    return make_unfolded_sky({state_->read_samples(found), found.string()}, *state_->threads);
  });
}

std::shared_ptr<const SkyImage> AssetCache::sky(const std::array<path, 6>& faces, const AssetRequest& request) {
  std::array<SkyPicture, 6> pictures;
  std::string key = "faces";
  for (size_t i = 0; i < faces.size(); ++i) {
    pictures[i].file = locate_asset(faces[i], request).string();
    key += " " + file_identity(pictures[i].file);
  }
  return state_->get<SkyImage>(key, pictures[0].file, {}, [&](const auto&) {
    state_->threads->for_each(pictures.size(),
                              [&](size_t i, int) { pictures[i].samples = state_->read_samples(pictures[i].file); });
    return make_cube_sky(pictures, *state_->threads);
  });
}

std::vector<path> AssetCache::files_read() const {
  const std::lock_guard lock(state_->files_mutex);
  return {state_->files_read.begin(), state_->files_read.end()};
}

void AssetCache::note_read(const path& file) { state_->note_read(file); }

const std::shared_ptr<ThreadPool>& AssetCache::threads() const { return state_->threads; }

}  // namespace tessera
