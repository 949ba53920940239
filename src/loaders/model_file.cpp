#include "loaders/model_file.hpp"

#include <utility>

namespace tessera {

ModelFile::ModelFile(std::filesystem::path path, AssetRequest request, Readers readers, const MeshOptions& options)
    : path_(std::move(path)),
      request_(std::move(request)),
      readers_(std::move(readers)),
      color_space_(options.color_space),
      scalar_name_(options.scalars && options.scalars->values.empty() ? options.scalars->name : ""),
      bytes_(readers_.bytes(path_)) {
  if (bytes_.view().empty()) throw Error({.file = path_.string()}, "the file is empty");
}

std::optional<ModelSource::Companion> ModelFile::read(std::string_view name, const Place& named_at) {
  const std::optional<std::filesystem::path> file = find_and_warn(name, named_at);
  if (!file) return std::nullopt;
  return Companion{*file, std::string(readers_.bytes(*file).view())};
}

bool ModelFile::exists(std::string_view name, const Place& named_at) const {
  return find(name, named_at).path.has_value();
}

std::shared_ptr<const TextureImage> ModelFile::texture(std::string_view name, const Place& named_at,
                                                       const TexelOptions& options) {
  const std::optional<std::filesystem::path> file = find_and_warn(name, named_at);
  return file ? readers_.texture(*file, options) : nullptr;
}

void ModelFile::warn(Diagnostic warning) {
  if (warning.place.file.empty()) warning.place.file = path_.string();
  const std::lock_guard lock(warning_);
  if (request_.warn) request_.warn(warning);
}

FoundFile ModelFile::find(std::string_view name, const Place& named_at) const {
  const std::filesystem::path naming_file = named_at.file.empty() ? path_ : std::filesystem::path(named_at.file);
  return find_companion(name, naming_file.parent_path(), path_.parent_path(), request_.root);
}

std::optional<std::filesystem::path> ModelFile::find_and_warn(std::string_view name, const Place& named_at,
                                                              bool is_advisory) {
  FoundFile found = find(name, named_at);
  if (!found.remark.empty()) warn({named_at, std::move(found.remark), is_advisory});
  return std::move(found.path);
}

std::shared_ptr<const TextureImage> extra_texture(ModelSource& source, std::string_view name, const Place& named_at,
                                                  const TexelOptions& options) {
  auto* const model = dynamic_cast<ModelFile*>(&source);
  if (model == nullptr) return source.texture(name, named_at, options);
  const std::optional<std::filesystem::path> file = model->find_and_warn(name, named_at, true);
  return file ? model->readers_.texture(*file, options) : nullptr;
}

}  // namespace tessera
