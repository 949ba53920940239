#include "cli/scene_report.hpp"

#include <array>
#include <charconv>

#include "base/text.hpp"
#include "cli/scene_flags.hpp"
#include "cli/table.hpp"
#include "model/words.hpp"

namespace tessera::cli {
namespace {

template <size_t N, typename Enum>
std::string word_for(const std::array<std::string_view, N>& words, Enum value) {
  return std::string(words.at(static_cast<size_t>(value)));
}

std::optional<std::string> name_of_id(const SceneSummary& summary, uint32_t id) {
  return id == 0 ? std::nullopt : std::optional(summary.objects.at(id - 1).name);
}

JsonValue bounds_json(const DoubleBox& bounds) {
  if (bounds.empty()) return nullptr;
  return JsonObject{{"min", bounds.low}, {"max", bounds.high}};
}

// With the scene file's keys, so that it can be pasted into one.
JsonValue camera_json(const Camera& camera) {
  JsonObject json{{"projection", word_for(kProjectionWords, camera.projection)}};
  if (camera.position) json.add("position", camera.position);
  if (camera.target) json.add("target", camera.target);
  json.add("up", camera.up);
  if (const auto& lens = camera.intrinsics) {
    json.add("intrinsics", JsonObject{{"fx", lens->fx},
                                      {"fy", lens->fy},
                                      {"cx", lens->cx},
                                      {"cy", lens->cy},
                                      {"width", lens->width},
                                      {"height", lens->height}});
  } else {
    json.add("fov", camera.fov);
  }
  if (camera.height) json.add("height", camera.height);
  if (camera.near) json.add("near", camera.near);
  if (camera.far) json.add("far", camera.far);
  return json;
}

JsonValue object_json(const SceneSummary& summary, const ObjectSummary& object) {
  const auto part_json = [](const ObjectSummary::Part& part) {
    return JsonObject{{"name", part.name}, {word_for(kTopologyWords, part.topology), part.primitives}};
  };
  const auto clip_json = [](const ClipSummary& clip) {
    return JsonObject{{"name", clip.name}, {"duration", clip.duration}};
  };
  return JsonObject{{"id", object.id},
                    {"name", object.name},
                    {"kind", object.kind},
                    {"parent", name_of_id(summary, object.parent)},
                    {"drawn", object.drawn},
                    {"triangles", object.triangles},
                    {"parts", json_array(object.parts, part_json)},
                    {"nodes", object.nodes},
                    {"clips", json_array(object.clips, clip_json)},
                    {"cameras", object.contents.cameras},
                    {"lights", object.contents.lights},
                    {"variants", object.contents.variants},
                    {"bounds", bounds_json(object.bounds)}};
}

JsonValue draw_json(const SceneSummary& summary, const DrawSummary& draw) {
  return JsonObject{{"screen", draw.screen},
                    {"object", name_of_id(summary, draw.id)},
                    {"part", draw.part},
                    {"queue", draw.queue},
                    {"depth", word_for(kDepthWords, draw.depth)},
                    {"blend", word_for(kBlendWords, draw.blend)}};
}

// Enough digits for survey coordinates, without the noise of single precision in small ones.
std::string short_number(double value) {
  return number_text(value + 0.0, std::chars_format::general, std::abs(value) < 1000 ? 6 : 10);
}

std::string point_text(const glm::dvec3& point) {
  return "[" + joined({short_number(point.x), short_number(point.y), short_number(point.z)}) + "]";
}

std::string camera_text(const Camera& camera) {
  std::vector<std::string> facts = {word_for(kProjectionWords, camera.projection)};
  if (camera.position) facts.push_back("at " + point_text(*camera.position));
  if (camera.target) facts.push_back("looking at " + point_text(*camera.target));
  if (camera.projection == Projection::perspective) {
    facts.push_back(camera.intrinsics ? "calibrated" : "fov " + short_number(camera.fov));
  } else if (camera.height) {
    facts.push_back("height " + short_number(*camera.height));
  }
  return joined(facts);
}

Table overview_table(const Scene& scene, const SceneSummary& summary) {
  const DoubleBox& bounds = summary.bounds;
  Table table;
  table.add({"image", std::to_string(scene.image.width) + "x" + std::to_string(scene.image.height) +
                          (scene.image.samples > 1 ? ", 4 samples" : "")});
  table.add({"triangles", std::to_string(summary.triangles)});
  table.add({"bounds", bounds.empty() ? "none" : point_text(bounds.low) + " to " + point_text(bounds.high)});
  if (!bounds.empty()) table.add({"size", point_text(bounds.size())});
  table.add({"camera", camera_text(summary.camera)});
  if (!scene.cameras.empty()) table.add({"cameras", joined(camera_names(scene))});
  return table;
}

Table object_table(const SceneSummary& summary) {
  Table table;
  table.add({"id", "name", "kind", "triangles", "holds"});
  std::vector<size_t> indents(summary.objects.size() + 1);
  for (const ObjectSummary& object : summary.objects) {
    if (object.parent != 0) indents.at(object.id) = indents.at(object.parent) + 2;
    table.add({std::to_string(object.id), std::string(indents.at(object.id), ' ') + object.name,
               object.kind + (object.drawn || object.kind == "group" ? "" : ", not drawn"),
               object.parts.empty() ? "" : std::to_string(object.triangles)});
    for (const ObjectSummary::Part& part : object.parts) {
      if (part.name.empty() && object.parts.size() == 1 && part.topology == Topology::triangles) break;
      table.add({"", "", "", "",
                 "part " + (part.name.empty() ? "without a name" : part.name) + ": " + std::to_string(part.primitives) +
                     " " + word_for(kTopologyWords, part.topology)});
    }
    const auto list = [&](const std::string& what, const std::vector<std::string>& names) {
      if (!names.empty()) table.add({"", "", "", "", what + ": " + joined(names)});
    };
    list("nodes", object.nodes);
    list("cameras", object.contents.cameras);
    list("lights", object.contents.lights);
    list("variants", object.contents.variants);
    for (size_t index = 0; index < object.clips.size(); ++index) {
      const auto& [name, duration] = object.clips[index];
      table.add(
          {"", "", "", "",
           "clip " + std::to_string(index) + (name.empty() ? "" : ", " + name) + ": " + short_number(duration) + " s"});
    }
  }
  return table;
}

Table draw_table(const SceneSummary& summary) {
  Table table;
  table.add({"screen", "queue", "object", "part", "depth", "blend"});
  for (const DrawSummary& draw : summary.draws) {
    table.add({std::to_string(draw.screen), draw.queue, name_of_id(summary, draw.id).value_or("(sky)"), draw.part,
               word_for(kDepthWords, draw.depth), word_for(kBlendWords, draw.blend)});
  }
  return table;
}

}  // namespace

JsonValue scene_report_json(const Scene& scene, const SceneSummary& summary) {
  const ImageSettings& image = scene.image;
  return JsonObject{
      {"image", JsonObject{{"width", image.width}, {"height", image.height}, {"samples", image.samples}}},
      {"triangles", summary.triangles},
      {"bounds", bounds_json(summary.bounds)},
      {"camera", camera_json(summary.camera)},
      {"cameras", camera_names(scene)},
      {"objects",
       json_array(summary.objects, [&](const ObjectSummary& object) { return object_json(summary, object); })},
      {"draws", json_array(summary.draws, [&](const DrawSummary& draw) { return draw_json(summary, draw); })}};
}

std::string scene_report_text(const Scene& scene, const SceneSummary& summary) {
  return "Scene:\n" + overview_table(scene, summary).text() + "\nObjects:\n" + object_table(summary).text() +
         "\nDraw order:\n" + draw_table(summary).text();
}

}  // namespace tessera::cli
