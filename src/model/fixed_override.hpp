#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "tessera/material.hpp"

namespace tessera {

/// An object's `override` whose result depends on nothing but the material that it is given, as a scene file's does.
/// Copies share an identity, so the work is done once for all the objects that have one.
class FixedOverride {
 public:
  explicit FixedOverride(std::function<void(Material&)> edit)
      : edit_(std::make_shared<const std::function<void(Material&)>>(std::move(edit))) {}

  void operator()(Material& material) const { (*edit_)(material); }
  const void* identity() const { return edit_.get(); }

 private:
  std::shared_ptr<const std::function<void(Material&)>> edit_;
};

}  // namespace tessera
