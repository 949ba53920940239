#include "module.hpp"

#include "scene/sections.hpp"
#include "tessera/renderer.hpp"
#include "tessera/scene_file.hpp"
#include "tessera/version.hpp"

namespace tessera::python {
namespace {

// The class is written in Python, where it can be pickled and typed.
void translate_error(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Error& error) {
    const auto& [file, line, column, pointer] = error.diagnostic().place;
    const py::object type = py::module_::import("tessera._errors").attr("Error");
    const py::object value =
        type(to_str(error.what()), to_str(error.diagnostic().message), to_str(file), line, column, to_str(pointer));
    PyErr_SetObject(type.ptr(), value.ptr());
  }
}

void bind_facts(py::module_& module) {
  module.def("version", [] { return std::string(version()); });
  module.def("schema", &scene_schema);
  module.def("is_table_key", &is_table_key);
  module.def("is_joined_key", &is_joined_key);
  module.def("simd_targets", [] {
    py::list targets;
    for (const std::string& target : simd_targets()) targets.append(target);
    return targets;
  });
}

}  // namespace

py::str to_str(std::string_view bytes) {
  PyObject* const text = PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "surrogateescape");
  if (text == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(text);
}

ArrayView::ArrayView(py::handle array) {
  if (!array.is_none() && PyObject_GetBuffer(array.ptr(), &view_, PyBUF_C_CONTIGUOUS) != 0) {
    throw py::error_already_set();
  }
}

}  // namespace tessera::python

PYBIND11_MODULE(_native, module) {
  using namespace tessera::python;
  py::register_local_exception_translator(translate_error);
  bind_facts(module);
  bind_process(module);
  bind_arrays(module);
  bind_scenes(module);
  bind_frames(module);
  bind_renderer(module);
}
