// From an OBJ file's `mtllib` and `usemtl` lines to its materials.
#pragma once

#include <string>
#include <vector>

#include "base/thread_pool.hpp"
#include "tessera/assets.hpp"

namespace tessera {

struct NameAtLine {
  std::string name;
  int line;
};

/// Sets `data.materials` to those that are `used`, in the libraries' order, with any that they lack last. The sections'
/// materials index `used` before, and `data.materials` after. No other material's maps are read.
void load_obj_materials(const std::vector<NameAtLine>& libraries, const std::vector<NameAtLine>& used,
                        ModelSource& source, ThreadPool& pool, MeshData& data);

}  // namespace tessera
