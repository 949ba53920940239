// What a scene holds and how it would be drawn, found without drawing it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/box.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

struct ObjectSummary {
  struct Part {
    std::string name;
    Topology topology = Topology::triangles;
    uint32_t primitives = 0;
  };

  uint32_t id = 0;
  uint32_t parent = 0;  ///< Its id, or 0.
  std::string name;
  std::string kind;  ///< "mesh", "terrain", "group" or "sprite".
  bool drawn = false;
  std::vector<Part> parts;
  std::vector<std::string> nodes;
  std::vector<ClipSummary> clips;
  uint64_t triangles = 0;
  DoubleBox bounds;  ///< In the world, of what is drawn of its own mesh. Empty for a sprite.
  ModelContents contents;
};

struct DrawSummary {
  uint32_t id = 0;  ///< 0 for the sky.
  int screen = 0;   ///< 0 is the top level, and 1 the first of `screens`.
  std::string part;
  std::string queue;  ///< Empty for a sprite.
  DepthMode depth = DepthMode::none;
  Blend blend = Blend::none;
};

struct SceneSummary {
  std::vector<ObjectSummary> objects;  ///< Id 1 first.
  std::vector<DrawSummary> draws;      ///< In the order of drawing.
  uint64_t triangles = 0;              ///< Of the objects' parts that are drawn.
  DoubleBox bounds;                    ///< Of those parts, but for what follows the camera.
  Camera camera;                       ///< The scene's, with its position, target and any orthographic height settled.
};

/// Throws Error if the scene is not valid.
SceneSummary summarize(Renderer& renderer, const Scene& scene, const Predicate& filter = {});

}  // namespace tessera
