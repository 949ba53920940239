// What the parts of the native module share. It is private to the package in ../tessera, which documents and checks
// what users pass. Arrays cross by the buffer protocol alone, so nothing here depends on NumPy's version.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/os.hpp"
#include "tessera/assets.hpp"
#include "tessera/scene.hpp"

namespace tessera::python {

namespace py = pybind11;

void bind_process(py::module_& module);
void bind_arrays(py::module_& module);
void bind_scenes(py::module_& module);
void bind_frames(py::module_& module);
void bind_renderer(py::module_& module);

/// Runs `work`, which must not touch Python, while other threads have the interpreter.
void without_gil(const std::function<void()>& work);
/// The same, and Ctrl-C stops it.
void interruptibly(const std::function<void()>& work);

/// Holds what owns threads. A forked child has none of them, and may have their locks: it abandons its parent's.
template <typename T>
class PerProcess {
 public:
  explicit PerProcess(std::function<std::unique_ptr<T>()> make) : make_(std::move(make)) {}
  PerProcess(const PerProcess&) = delete;
  PerProcess& operator=(const PerProcess&) = delete;
  ~PerProcess() {
    if (process_ == os::process_id()) delete value_;
  }

  /// Only with the GIL.
  T& get() {
    if (process_ != os::process_id()) {
      value_ = make_().release();
      process_ = os::process_id();
    }
    return *value_;
  }

 private:
  std::function<std::unique_ptr<T>()> make_;
  T* value_ = nullptr;
  int process_ = 0;
};

/// The one that all scenes share. Only with the GIL.
AssetCache& asset_cache();

/// The scene as it is now. Later edits leave it alone, so it can be drawn without the GIL.
std::shared_ptr<const Scene> snapshot_of(py::handle scene_data);

/// Bytes that aren't UTF-8, as a file's name may have, survive the trip there and back.
py::str to_str(std::string_view bytes);

/// A contiguous array's memory, for as long as this lives.
class ArrayView {
 public:
  /// None gives an empty one.
  explicit ArrayView(py::handle array);
  ArrayView(const ArrayView&) = delete;
  ArrayView& operator=(const ArrayView&) = delete;
  ~ArrayView() { PyBuffer_Release(&view_); }

  size_t item_bytes() const { return view_.itemsize; }
  /// 1 for an axis that it lacks.
  size_t extent(int axis) const { return axis < view_.ndim ? view_.shape[axis] : 1; }

  template <typename T>
  std::span<T> as() const {
    return {static_cast<T*>(view_.buf), view_.len / sizeof(T)};
  }
  template <typename T>
  std::vector<T> copied() const {
    return {as<T>().begin(), as<T>().end()};
  }

 private:
  Py_buffer view_{};
};

template <typename T>
py::bytes bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace tessera::python
