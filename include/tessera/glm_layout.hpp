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

// Before GLM 1.0, GLM_FORCE_CTOR_INIT gives vectors a copy constructor, which keeps their layout but has them passed in
// memory. The functions that otherwise pass one in registers get another symbol then, so that calling a library that
// was built without the setting fails to link. Only AArch64 passes three doubles in registers.
#if GLM_CONFIG_DEFAULTED_FUNCTIONS == GLM_ENABLE
#define TESSERA_PASSES_VECTOR
#else
#define TESSERA_PASSES_VECTOR [[gnu::abi_tag("GLM_FORCE_CTOR_INIT")]]
#endif

#ifdef __aarch64__
#define TESSERA_PASSES_DVEC3 TESSERA_PASSES_VECTOR
#else
#define TESSERA_PASSES_DVEC3
#endif
