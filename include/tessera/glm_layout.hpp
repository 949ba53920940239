// GLM's types are part of the interface, so the library and its user must agree on what they are. The other headers
// include this one.
#pragma once

#include <glm/mat3x2.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

static_assert(sizeof(glm::vec3) == 12 && sizeof(glm::dvec3) == 24 && alignof(glm::vec2) == alignof(float) &&
                  alignof(glm::vec4) == alignof(float) && alignof(glm::dmat4) == alignof(double),
              "Tessera needs GLM's packed types: do not define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES");

// Two settings keep the layout, but change the registers that a vector is passed in. Each gives the functions that it
// affects another symbol, so that calling one in a library that was built without the setting fails to link.
// These macros are for the other headers, and no part of the interface.
#if GLM_CONFIG_DEFAULTED_FUNCTIONS == GLM_DISABLE  // A copy constructor: every vector goes in memory.
#define TESSERA_PASSES_INTS [[gnu::abi_tag("GLM_FORCE_CTOR_INIT")]]
#define TESSERA_PASSES_FLOATS TESSERA_PASSES_INTS
#elif GLM_CONFIG_SWIZZLE == GLM_SWIZZLE_OPERATOR  // A union with bytes: floats go in integer registers.
#define TESSERA_PASSES_INTS
#define TESSERA_PASSES_FLOATS [[gnu::abi_tag("GLM_FORCE_SWIZZLE")]]
#else
#define TESSERA_PASSES_INTS
#define TESSERA_PASSES_FLOATS
#endif

// Only AArch64 passes three doubles in registers at all.
#ifdef __aarch64__
#define TESSERA_PASSES_DOUBLES TESSERA_PASSES_FLOATS
#else
#define TESSERA_PASSES_DOUBLES
#endif
