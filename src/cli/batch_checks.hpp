// What is settled about a batch's outputs before any picture is drawn.
#pragma once

#include <vector>

#include "cli/batch.hpp"

namespace tessera::cli {

/// Throws Error if two outputs are one file, whichever shards they fall in, or if a name is not valid.
void refuse_name_collisions(const Batch& batch);

/// For each group of the shard, whether to draw it or, for --skip-existing, to pass over it. Afterwards the context's
/// input files include every one that those to be drawn could overwrite.
std::vector<bool> choose_pictures(Batch& batch, Context& context);

}  // namespace tessera::cli
