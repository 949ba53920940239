#pragma once

#include "base/simd.hpp"
#include "raster/bins.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Culls the job's part, then its meshlets, then its primitives, and adds what is left to `chunk`.
void bin_meshlets(const BinJob& job, BinChunk& chunk);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
