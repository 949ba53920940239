#include "scene/cameras.hpp"

#include <array>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "scene/record.hpp"

namespace tessera::form {
namespace {

constexpr auto kProjectionWords = std::to_array<std::string_view>({"perspective", "orthographic"});

struct IntrinsicsKeys {
  static std::string_view noun() { return "a pinhole model"; }
  static constexpr auto kRequired = std::to_array<std::string_view>({"fx", "fy", "cx", "cy", "width", "height"});

  static void list(auto& key) {
    key("fx", &Intrinsics::fx, kPositive, "The focal length across, in pixels.");
    key("fy", &Intrinsics::fy, kPositive, "The focal length down, in pixels.");
    key("cx", &Intrinsics::cx, Number{}, "The principal point's column, with pixel centres at whole numbers.");
    key("cy", &Intrinsics::cy, Number{}, "The principal point's row, with pixel centres at whole numbers.");
    key("width", &Intrinsics::width, Whole{.least = 1}, "The width of the picture that was calibrated.");
    key("height", &Intrinsics::height, Whole{.least = 1}, "The height of the picture that was calibrated.");
  }
};

bool is_rotation(const glm::dmat3& matrix) {
  constexpr double kTolerance = 0.005;  // Calibration files round, some to three decimals.
  const glm::dmat3 products = glm::transpose(matrix) * matrix;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      if (std::abs(products[i][j] - (i == j ? 1 : 0)) > kTolerance) return false;
    }
  }
  return glm::determinant(matrix) > 0;
}

struct Extrinsics {
  static glm::dmat4 read(Json json) {
    expect_list(json, 4, "rows of 4 numbers");
    glm::dmat4 rows(1);
    int row = 0;
    for (const Json numbers : json) rows[row++] = Vector<4>{}.read(numbers);
    if (!is_affine_row(rows[3])) {
      json.fail("the last row must be [0, 0, 0, 1]; the translation goes in the last column");
    }
    if (!is_rotation(glm::dmat3(rows))) {
      json.fail("extrinsics must be rigid: their top left 3x3 must be a rotation, with no scale, shear or mirroring");
    }
    return glm::transpose(rows);
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return list_schema(Vector<4>{}.schema(definitions), 4, 4);
  }
};

void check_pose(Json json, const Camera& camera) {
  refuse_together(json, "extrinsics", {"position", "target", "up", "view"});
  if (!camera.position) return;
  const glm::dvec3 forward = camera.target.value_or(glm::dvec3(0)) - *camera.position;
  if (glm::vec3(forward) == glm::vec3(0)) {
    json.fail(std::string("the camera's position is its target") + (camera.target ? "" : ", the origin") +
              ", so it looks in no direction; move one of them");
  }
  constexpr double kLeastSine = 1e-9;
  const glm::dvec3 up = glm::normalize(camera.up);
  if (up != Camera{}.up && glm::length(glm::cross(up, glm::normalize(forward))) < kLeastSine) {
    json.find("up").fail("the camera looks along its up direction; give one that lies across the view");
  }
}

/// Gives way to the camera's own keys where they and the inherited ones cannot both hold.
void settle_intrinsics(Json json, Camera& camera) {
  refuse_together(json, "intrinsics", {"fov"});
  const Json projection = json.find("projection");
  const bool wants_orthographic = projection && camera.projection == Projection::orthographic;
  if (json.find("intrinsics")) {
    if (wants_orthographic) projection.fail("a camera with intrinsics cannot be orthographic");
    camera.projection = Projection::perspective;
  } else if (wants_orthographic || json.find("fov")) {
    camera.intrinsics.reset();
  }
}

void check_planes(Json json, const Camera& camera) {
  const auto fail_at = [&](std::string_view name, const std::string& message) {
    if (const Json own = json.find(name)) own.fail(message);
    json.fail(message + "; its " + std::string(name) + " comes from /camera");
  };
  if (camera.projection == Projection::perspective) {
    if (camera.near && *camera.near < Number::kLeastPositive) {
      fail_at("near", "a perspective camera's near must be above 0; without one, nothing in front is cut off");
    }
    if (camera.far && *camera.far < Number::kLeastPositive) {
      fail_at("far", "a perspective camera's far must be above 0");
    }
  }
  if (camera.near && camera.far && *camera.near >= *camera.far) {
    fail_at("near",
            "near (" + number_text(*camera.near) + ") must be less than far (" + number_text(*camera.far) + ")");
  }
}

struct CameraKeys {
  static std::string_view noun() { return "a camera"; }

  static void list(auto& key) {
    key("position", &Camera::position, Vector<3>{}, "Absent, the camera frames what is visible, from `view`.");
    key("target", &Camera::target, Vector<3>{}, "The point at the picture's centre. Default the origin.");
    key("up", &Camera::up, Direction{}, "The direction that is up in the picture. Default +Y.");
    key("view", &Camera::view, Vector<2>{},
        "[azimuth, elevation] in degrees, without a position. Azimuth 0 looks from +Z, 90 from +X. Default [30, 20].");
    key("extrinsics", &Camera::extrinsics, Extrinsics{},
        "World to camera as four rows, in OpenCV's axes (+Z forward, +Y down), in place of the pose.");
    key("projection", &Camera::projection, Choice<Projection>{kProjectionWords}, "Default `perspective`.");
    key("fov", &Camera::fov, Number{0, 180, true, true}, "The vertical field of view in degrees. Default 45.");
    key("height", &Camera::height, kPositive,
        "Of the orthographic view. Default 2, or fitted if there is no position.");
    key("near", &Camera::near, Number{}, "The depth before which all is cut off. Default none.");
    key("far", &Camera::far, Number{}, "The depth past which all is cut off. Default none.");
    key("intrinsics", &Camera::intrinsics, Record<IntrinsicsKeys>{}, "OpenCV's pinhole model, in place of `fov`.");
  }

  static void finish(Json json, Camera& camera) {
    check_pose(json, camera);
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

}  // namespace tessera::form
