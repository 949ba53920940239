// Checksums of what assets hold. Goldens keep them, so they must be alike on every machine.
#pragma once

#include <cstdint>

namespace tessera {

struct Font;
struct Mesh;
struct SkyImage;
struct TextureImage;

/// Its parts' materials don't count.
uint32_t digest_of(const Mesh& mesh);
uint32_t digest_of(const TextureImage& image);
uint32_t digest_of(const SkyImage& sky);
uint32_t digest_of(const Font& font);

}  // namespace tessera
