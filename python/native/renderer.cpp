// Drawing scenes, and asking what they show.
#include <glm/matrix.hpp>
#include <optional>
#include <utility>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "frames.hpp"
#include "query/answers.hpp"
#include "scene/values.hpp"
#include "tessera/golden.hpp"

namespace tessera::python {
namespace {

std::vector<std::string> strings_of(const py::iterable& items) {
  std::vector<std::string> strings;
  for (const py::handle item : items) strings.push_back(item.cast<std::string>());
  return strings;
}

/// A scene, with the choices that the command's --camera, --only and --exclude make.
struct Subject {
  Subject(py::handle scene_data, const std::string& camera, const py::iterable& only, const py::iterable& exclude)
      : scene(snapshot_of(scene_data)) {
    const std::vector<std::string> wanted = strings_of(only), unwanted = strings_of(exclude);
    if (!wanted.empty() || !unwanted.empty()) filter = match_terms(wanted, unwanted);
    if (camera.empty()) return;
    if (!scene->cameras.contains(camera)) {
      throw Error("unknown camera " + tessera::quoted(camera) +
                  form::suggestion(camera, form::keys_of(scene->cameras), "the cameras are"));
    }
    const auto own = std::make_shared<Scene>(*scene);
    own->camera = own->cameras.at(camera);
    scene = own;
  }

  std::shared_ptr<const Scene> scene;
  Predicate filter;
};

/// A miss has id 0.
struct HitList {
  std::vector<Hit> hits;

  /// A row for each, in the order that _hits.py names.
  py::bytes numbers() const {
    std::vector<double> rows;
    for (const Hit& hit : hits) {
      rows.insert(rows.end(), {static_cast<double>(hit.id), static_cast<double>(hit.triangle), hit.distance, hit.depth,
                               hit.position.x, hit.position.y, hit.position.z, hit.normal.x, hit.normal.y, hit.normal.z,
                               hit.uv.x, hit.uv.y, hit.barycentric.x, hit.barycentric.y, hit.barycentric.z});
    }
    return bytes_of<double>(rows);
  }
};

BufferChoice choice_of(const py::set& names) {
  return {.color = names.contains("color"),
          .ids = names.contains("ids"),
          .nodes = names.contains("nodes"),
          .triangles = names.contains("triangles"),
          .depth = names.contains("depth"),
          .normals = names.contains("normals"),
          .classes = names.contains("classes"),
          .labels = names.contains("ids") || names.contains("nodes"),
          .amodal = names.contains("amodal"),
          .amodal_masks = names.contains("amodal_masks")};
}

/// Python lets one thread at a time use it.
class SharedRenderer {
 public:
  SharedRenderer(int threads, const std::string& simd)
      : renderer_([=] {
          return std::make_unique<Renderer>(RendererOptions{make_thread_pool(threads), simd});
        }) {
    renderer_.get();
  }

  py::dict render(const Subject& subject, const py::set& names) {
    const BufferChoice choice = choice_of(names);
    Buffers buffers = spare_buffers(choice);
    FrameStats stats;
    Camera camera;
    inspect(subject, [&](Inspector& inspector) {
      stats = inspector.render_into(buffers, choice);
      camera = inspector.calibrated_camera();
    });
    py::dict frame = share_buffers(std::move(buffers), choice);
    frame["drew_something"] = stats.drew_something;
    const glm::dmat4 rows = glm::transpose(*camera.extrinsics);
    frame["extrinsics"] = bytes_of<glm::dmat4>({&rows, 1});
    if (const auto& lens = camera.intrinsics)
      frame["intrinsics"] = py::make_tuple(lens->fx, lens->fy, lens->cx, lens->cy);
    return frame;
  }

  HitList pick(const Subject& subject, py::handle pixels, bool all) {
    const std::vector<glm::ivec2> places = ArrayView(pixels).copied<glm::ivec2>();
    HitList found;
    inspect(subject, [&](Inspector& inspector) {
      if (all) {
        found.hits = inspector.pick_all(places.at(0));
        return;
      }
      for (std::optional<Hit>& hit : inspector.pick(places)) found.hits.push_back(std::move(hit).value_or(Hit{}));
    });
    return found;
  }

  HitList cast(const Subject& subject, py::handle rays, bool all) {
    const std::vector<Ray> lines = ArrayView(rays).copied<Ray>();
    HitList found;
    inspect(subject, [&](Inspector& inspector) {
      for (const Ray& ray : lines) {
        Interruption::check();
        std::vector<Hit> hits = inspector.cast(ray);
        if (!all) hits.resize(1);
        std::ranges::move(hits, std::back_inserter(found.hits));
      }
    });
    return found;
  }

  py::bytes project(const Subject& subject, py::handle points, bool inverse) {
    std::vector<glm::dvec3> moved = ArrayView(points).copied<glm::dvec3>();
    inspect(subject, [&](const Inspector& inspector) {
      for (glm::dvec3& point : moved) point = inverse ? inspector.unproject(point) : inspector.project(point);
    });
    return bytes_of<glm::dvec3>(moved);
  }

  std::string explain(const Subject& subject, int x, int y) {
    std::string text;
    inspect(subject, [&](Inspector& inspector) { text = explanation_json({x, y}, inspector.explain({x, y})).text(); });
    return text;
  }

  /// Whether it passed, and what the command would print. The tolerances are those of the scene's `test`.
  py::tuple check(const Subject& subject, const std::string& golden, py::handle update, const std::string& reports) {
    GoldenOptions options{.filter = subject.filter};
    if (!update.is_none()) options.update = update.cast<bool>();
    if (!reports.empty()) options.reports = reports;
    Renderer& renderer = renderer_.get();
    GoldenResult result;
    interruptibly([&] { result = check_golden(renderer, *subject.scene, golden, options); });
    return py::make_tuple(result.passed, to_str(result.message));
  }

 private:
  void inspect(const Subject& subject, const std::function<void(Inspector&)>& ask) {
    Renderer& renderer = renderer_.get();
    interruptibly([&] {
      Inspector inspector(renderer, *subject.scene, subject.filter);
      ask(inspector);
    });
  }

  PerProcess<Renderer> renderer_;
};

}  // namespace

void bind_renderer(py::module_& module) {
  py::class_<Subject>(module, "Subject")
      .def(py::init<py::handle, const std::string&, const py::iterable&, const py::iterable&>());
  py::class_<HitList>(module, "HitList")
      .def("__len__", [](const HitList& list) { return list.hits.size(); })
      .def("numbers", &HitList::numbers)
      .def("text", [](const HitList& list, size_t index) { return hit_text(list.hits.at(index)); });
  py::class_<SharedRenderer>(module, "Renderer")
      .def(py::init<int, const std::string&>())
      .def("render", &SharedRenderer::render)
      .def("pick", &SharedRenderer::pick)
      .def("cast", &SharedRenderer::cast)
      .def("project", &SharedRenderer::project)
      .def("explain", &SharedRenderer::explain)
      .def("check", &SharedRenderer::check);
}

}  // namespace tessera::python
