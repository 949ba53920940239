// Handing buffers to Python with no copy, and getting their memory back for later frames.
#pragma once

#include "module.hpp"
#include "tessera/query.hpp"

namespace tessera::python {

/// Gives the chosen buffers the memory of arrays that Python has dropped. Fresh pages cost as much as a small frame.
Buffers spare_buffers(const BufferChoice& choice);

/// By the buffer's name, an object that owns its memory and shows it by the buffer protocol. `ids` and `nodes` also
/// have a legend, under their names with `_legend` added.
py::dict share_buffers(Buffers buffers, const BufferChoice& choice);

}  // namespace tessera::python
