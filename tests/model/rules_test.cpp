// A file and a program are held to the same table of ranges, each to its own column.
#include "model/rules.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <functional>

#include "base/text.hpp"
#include "model/slips.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::test {
namespace {

struct Quantity {
  Rule rule;
  std::string before, after;  ///< A scene file, around the number.
  std::function<const char*(double)> problem;
};

template <typename Part, typename Member>
std::function<const char*(double)> setting(Member Part::*member) {
  return [member](double value) {
    Part part;
    part.*member = static_cast<Member>(value);
    return problem_with(part);
  };
}

const std::string kInMaterial = R"({"materials": {"a": {)";

const std::vector<Quantity> kQuantities = {
    {rule::kImageSide, R"({"image": {"width": )", "}}", setting(&ImageSettings::width)},
    {rule::kExposure, R"({"image": {"exposure": )", "}}", setting(&ImageSettings::exposure)},
    {rule::kFov, R"({"camera": {"fov": )", "}}", setting(&Camera::fov)},
    {rule::kViewHeight, R"({"camera": {"height": )", "}}", setting(&Camera::height)},
    {rule::kPerspectivePlane, R"({"camera": {"near": )", "}}", setting(&Camera::near)},
    {rule::kIntensity, R"({"lights": [{"type": "spot", "intensity": )", "}]}", setting(&Light::intensity)},
    {rule::kLightRange, R"({"lights": [{"type": "spot", "range": )", "}]}", setting(&Light::range)},
    {rule::kOuterAngle, R"({"lights": [{"type": "spot", "outer_angle": )", "}]}", setting(&Light::outer_angle)},
    {rule::kAlpha, kInMaterial + R"("opacity": )", "}}}", setting(&Material::opacity)},
    {rule::kShininess, kInMaterial + R"("shininess": )", "}}}", setting(&Material::shininess)},
    {rule::kPbrFactor, kInMaterial + R"("roughness": )", "}}}", setting(&Material::roughness)},
    {rule::kStrokeSize, R"({"objects": [{"raster": {"line_width": )", "}}]}", setting(&RasterState::line_width)},
};

TEST_CASE("the reader keeps to the written ranges, and the check of any scene to the drawable ones") {
  AssetCache assets({.threads = make_thread_pool(1)});
  const auto is_read = [&](const std::string& text) {
    try {
      parse_scene(text, "a.json", assets);
      return true;
    } catch (const Error&) {
      return false;
    }
  };
  for (const Quantity& quantity : kQuantities) {
    for (const double value : {-1, 0, 1, 2, 179, 180, 181, 1024, 1025, 16384, 16385}) {
      const std::string text = quantity.before + number_text(value) + quantity.after;
      CAPTURE(text);
      CHECK(is_read(text) == quantity.rule.written.contains(value));
      CHECK((quantity.problem(value) == nullptr) == quantity.rule.drawable.contains(value));
    }
  }
}

TEST_CASE("a program may give what would be a slip in a file") {
  CHECK(problem_with(Material{.color = Color(4), .opacity = 1.5F, .roughness = -1}) == nullptr);

  const Light cone{.type = LightType::spot, .intensity = -1, .inner_angle = 50};
  CHECK(slip_in_cone(cone).value().key == "inner_angle");
  CHECK(problem_with(cone) == nullptr);

  const Camera camera{.position = glm::dvec3(0, 0, 5), .up = {0, 0, 1}, .near = 0};
  CHECK(slip_in_pose(camera).value().key == "up");
  CHECK(slip_in_planes(camera).value().key == "near");
  CHECK(problem_with(camera) == nullptr);
}

TEST_CASE("no range holds NaN or infinity") {
  for (const double value : {std::nan(""), HUGE_VAL, -HUGE_VAL}) CHECK_FALSE(rule::kAnyNumber.contains(value));
}

}  // namespace
}  // namespace tessera::test
