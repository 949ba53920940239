// GLSL written for one draw: its lens, material and lights are constants, and what it doesn't use is left out.
#pragma once

#include "gl.hpp"
#include "render/pass.hpp"

namespace tessera::peer {

/// For the vertex arrays of Uploads.
GLuint surface_program(const Draw& draw, const Lighting& lighting, const glm::mat4& clip_from_view);

/// For three vertices with no attributes.
GLuint sky_program(const Lighting& lighting, const glm::mat4& clip_from_view);

}  // namespace tessera::peer
