// What the models of a scene offer.
#pragma once

#include "tessera/scene.hpp"

namespace tessera {

/// The names in all of its objects' models, each once, in the order in which they are met.
ModelContents contents_of_models(const Scene& scene);

}  // namespace tessera
