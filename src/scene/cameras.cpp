#include "scene/cameras.hpp"

#include <array>
#include <glm/matrix.hpp>

#include "model/words.hpp"
#include "scene/description.hpp"
#include "scene/record.hpp"
#include "scene/terms.hpp"
#include "scene/tracks.hpp"

namespace tessera::form {
namespace {

struct IntrinsicsKeys {
  static std::string_view noun() { return "a pinhole model"; }
  static constexpr auto kRequired = std::to_array<std::string_view>({"fx", "fy", "cx", "cy", "width", "height"});

  static void list(auto& key) {
    key("fx", &Intrinsics::fx, Number{rule::kFocalLength}, "The focal length across, in pixels.");
    key("fy", &Intrinsics::fy, Number{rule::kFocalLength}, "The focal length down, in pixels.");
    key("cx", &Intrinsics::cx, Number{}, "The principal point's column, with pixel centres at whole numbers.");
    key("cy", &Intrinsics::cy, Number{}, "The principal point's row, with pixel centres at whole numbers.");
    key("width", &Intrinsics::width, Whole{rule::kCalibratedSide}, "The width of the picture that was calibrated.");
    key("height", &Intrinsics::height, Whole{rule::kCalibratedSide}, "The height of the picture that was calibrated.");
  }
};

struct Extrinsics {
  static glm::dmat4 read(Json json) {
    expect_list(json, 4, "rows of 4 numbers");
    glm::dmat4 rows(1);
    int row = 0;
    for (const Json numbers : json) rows[row++] = Vector<4>{}.read(numbers);
    const glm::dmat4 matrix = glm::transpose(rows);
    refuse(json, slip_in_extrinsics(matrix));
    return matrix;
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return list_schema(Vector<4>{}.schema(definitions), 4, 4);
  }
};

/// Gives way to the camera's own keys where they and the inherited ones cannot both hold.
void settle_intrinsics(Json json, Camera& camera) {
  refuse_together(json, "intrinsics", {"fov"});
  const Json projection = json.find("projection");
  const bool wants_orthographic = projection && camera.projection == Projection::orthographic;
  if (json.find("intrinsics")) {
    if (wants_orthographic) projection.fail("a camera with intrinsics cannot be orthographic");
    refuse_tracks(json, {"fov"}, "the camera has intrinsics");
    camera.projection = Projection::perspective;
  } else if (wants_orthographic || json.find("fov") || camera.animate.contains("fov")) {
    camera.intrinsics.reset();
  }
}

/// A named camera may have inherited the plane that is to blame.
void check_planes(Json json, const Camera& camera) {
  const std::optional<Slip> slip = slip_in_planes(camera);
  if (slip && !json.find(slip->key)) {
    json.fail(slip->message + "; its " + std::string(slip->key) + " comes from /camera");
  }
  refuse(json, slip);
}

struct CameraKeys {
  static std::string_view noun() { return "a camera"; }

  static void list(auto& key) {
    key("position", &Camera::position, Vector<3>{}, "Absent, the camera frames what is visible, from `view`.");
    key("target", &Camera::target, Vector<3>{}, "The point at the picture's centre. Default the origin.");
    key("up", &Camera::up, Direction{}, "The direction that is up in the picture. Default +Y.");
    key("view", &Camera::view, Vector<2>{},
        "[azimuth, elevation] in degrees, without a position. Azimuth 0 looks from +Z, 90 from +X. Default [30, 20].");
    key("frame", &Camera::frame, Terms{},
        "Without a position, it frames only what matches one of these terms: name:GLOB, tag:TAG, queue:NAME or "
        "kind:KIND. Default all.");
    key("extrinsics", &Camera::extrinsics, Extrinsics{},
        "World to camera as four rows, in OpenCV's axes (+Z forward, +Y down), in place of the pose.");
    key("projection", &Camera::projection, Choice<Projection>{kProjectionWords}, "Default `perspective`.");
    key("fov", &Camera::fov, Number{rule::kFov}, "The vertical field of view in degrees. Default 45.");
    key("height", &Camera::height, Number{rule::kViewHeight},
        "Of the orthographic view. Default 2, or fitted if there is no position.");
    key("near", &Camera::near, Number{}, "The depth before which all is cut off. Default none.");
    key("far", &Camera::far, Number{}, "The depth past which all is cut off. Default none.");
    key("intrinsics", &Camera::intrinsics, Record<IntrinsicsKeys>{}, "OpenCV's pinhole model, in place of `fov`.");
    key("parent", &Camera::parent, Text{}, "An object's name: the pose is then given in that object's space.");
    key("sector", &Camera::sector, Text{}, "The sector that it stands in. Default `main`.");
    key("model_camera", &Camera::model_camera, Text{},
        "A camera in the file of `parent`, or of the first model that has it, in place of the pose and the lens.");
    key(kAnimate, &Camera::animate, Animate<Camera>{"camera_tracks"}, kAnimateHelp);
  }

  static void finish(Json json, Camera& camera) {
    refuse_together(json, "model_camera",
                    {"position", "target", "up", "view", "extrinsics", "projection", "fov", "height", "near", "far",
                     "intrinsics", "animate"});
    refuse_together(json, "extrinsics", {"position", "target", "up", "view"});
    if (camera.extrinsics) refuse_tracks(json, {"position", "target", "up", "view"}, "the camera has extrinsics");
    if (camera.position || camera.animate.contains("position")) {
      refuse_tracks(json, {"view"}, "the camera has a position");
    }
    refuse(json, slip_in_pose(camera));
    settle_intrinsics(json, camera);
    check_planes(json, camera);
  }
};

}  // namespace

Camera CameraForm::read(Json json) const {
  Camera camera{.projection = lens.projection,
                .fov = lens.fov,
                .height = lens.height,
                .near = lens.near,
                .far = lens.far,
                .intrinsics = lens.intrinsics};
  Record<CameraKeys>{}.read_into(json, camera);
  return camera;
}

JsonObject CameraForm::schema(SchemaDefinitions& definitions) {
  return definitions.refer("camera", [&] { return Record<CameraKeys>{}.schema(definitions); });
}

void CameraForm::describe(const Camera& camera, Describer& describer) { describer.add_keys(CameraKeys{}, camera); }

Camera CameraOrName::read(Json json) const {
  if (!json.is(JsonType::string)) return CameraForm{}.read(json);
  const auto named = scene->cameras.find(std::string(json.text()));
  if (named != scene->cameras.end()) return named->second;
  json.fail("unknown camera " + json.shown() + suggestion(json.text(), keys_of(scene->cameras), "the cameras are"));
}

JsonObject CameraOrName::schema(SchemaDefinitions& definitions) {
  return any_of_schemas({Text{}.schema(definitions), CameraForm::schema(definitions)});
}

template <>
const TrackKeys<Camera>& track_keys() {
  static const TrackKeys<Camera> keys(CameraKeys{});
  return keys;
}

}  // namespace tessera::form
