#include "scene/material_library.hpp"

#include <vector>

#include "base/text.hpp"
#include "loaders/model_file.hpp"
#include "loaders/mtl.hpp"

namespace tessera {
namespace {

Material read_first_material(const std::filesystem::path& file, SceneSources& sources, const WarningHandler& warn) {
  AssetCache& assets = sources.assets();
  ModelFile library(file, {sources.root(), warn},
                    {.bytes = [](const std::filesystem::path& path) { return FileBytes(path); },
                     .texture = [&](const auto& path, const auto& options) { return assets.texture(path, options); }});
  assets.note_read(file);
  const std::vector<MtlEntry> entries = split_mtl(library.bytes(), file.string());
  if (entries.empty()) throw Error({.file = file.string()}, "the file has no material");
  const MtlEntry* const first = &entries.front();
  if (entries.size() > 1) library.warn({.message = "the file has several materials; using " + quoted(first->name)});
  // On this thread alone, so that the warnings have one order.
  ThreadPool serial(1);
  return read_mtl_materials({&first, 1}, library, serial).front();
}

}  // namespace

Material read_material_library(Json name, SceneSources& sources) {
  const std::filesystem::path file = sources.find(name);
  try {
    return read_first_material(file, sources, [&](const Diagnostic& warning) { sources.warn(warning); });
  } catch (const Error& error) {
    fail_for_asker(error.diagnostic(), name);
  }
}

}  // namespace tessera
