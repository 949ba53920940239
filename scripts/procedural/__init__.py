"""Seeded generators of textures, skies, terrains and models, for the example scenes and the benchmarks."""
