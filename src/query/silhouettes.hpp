// What objects would cover if each stood alone: their amodal silhouettes.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "query/inspection.hpp"

namespace tessera {

/// How far past each border of the picture a silhouette is followed, unless the picture is larger: then it is its size.
inline constexpr int kAmodalMargin = 1024;

/// Pixels, counted and boxed.
struct Coverage {
  uint64_t pixels = 0;
  Rect box;

  void add(const Coverage& more);
};

/// The pickable draws of one id, in order.
using ObjectDraws = std::vector<uint32_t>;
/// The number that a legend has for what is seen.
using NumberOf = std::function<uint32_t(const Visible&)>;

/// By number, what each of `objects` covers when it is drawn alone, in the picture and around it.
std::map<uint32_t, Coverage> measure_silhouettes(const Inspection& inspection,
                                                 std::span<const ObjectDraws* const> objects,
                                                 const NumberOf& number_of);

/// The part of each silhouette that is in the picture. Throws Error if the masks are past their limit.
void draw_silhouettes(const Inspection& inspection, std::span<const ObjectDraws* const> objects, Masks& masks);

}  // namespace tessera
