#include "scene/meshes.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "assets/heightmap.hpp"
#include "assets/mesh_builder.hpp"
#include "base/text.hpp"
#include "model/limits.hpp"
#include "model/words.hpp"
#include "scene/record.hpp"
#include "scene/scalars.hpp"

namespace tessera::form {

enum class MeshKind { file, arrays, shape, terrain };

struct MeshDefinition : MeshOptions, HeightOptions {
  MeshKind kind = MeshKind::file;
  Json file;
  Shape shape = Shape::cube;
  int segments = 32;
  glm::dvec3 size{1};

  std::vector<glm::dvec3> positions;
  std::vector<glm::ivec3> triangles;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs;
  std::vector<Color> colors;
};

namespace {

/// The key that tells each kind.
constexpr auto kMeshKindKeys = std::to_array<std::string_view>({"file", "positions", "shape", "heightmap"});
constexpr auto kMeshKindNouns =
    std::to_array<std::string_view>({"a mesh file", "an inline mesh", "a shape", "a terrain"});

void check_inline_mesh(Json json, size_t count) {
  for (const std::string_view name : {"normals", "uvs", "colors"}) {
    if (const Json values = json.find(name)) expect_list(values, count, std::string(name) + ", one for each position");
  }
  const Json triangles = json.find("triangles");
  if (!triangles) {
    if (count % 3 == 0) return;
    expected(json.find("positions"), R"(three positions for each triangle, as there is no "triangles")");
  }
  for (const Json triangle : triangles) {
    for (const Json index : triangle) {
      if (index.number() < static_cast<double>(count)) continue;
      index.fail("there is no position " + index.shown() + ": the mesh has " + std::to_string(count) +
                 ", counted from 0");
    }
  }
}

struct MeshKeys {
  MeshKind kind;

  std::string_view noun() const { return kMeshKindNouns[static_cast<size_t>(kind)]; }

  void list(auto& key) const {
    using Self = MeshDefinition;
    if (kind == MeshKind::file) {
      key("file", &Self::file, FileName{}, "An OBJ, STL, PLY, glTF or GLB file.");
      key("shading", &Self::shading, Choice<Shading>{kShadingWords}, "Where normals come from. Default `auto`.");
      key("node", &Self::node, Text{}, "A glob: only the sub-objects that match it are loaded.");
      key("up", &Self::up, Choice<UpAxis>{kUpWords}, "`z` stands a Z-up model upright. Default `y`.");
      key("fit", &Self::fit, Number{rule::kFit}, "Scales the model so that its longest side has this length.");
      key("origin", &Self::origin, Choice<MeshOrigin>{kOriginWords},
          "The point of the model that the object's position places. Default `file`.");
      key("color_space", &Self::color_space, Choice<ColorSpace>{kColorSpaceWords},
          "Of the colours in an OBJ, MTL, STL or PLY file. Blender's MTL files are `linear`. Default `srgb`.");
      key("variant", &Self::variant, Text{}, "The name of one of a glTF's material variants.");
    } else if (kind == MeshKind::arrays) {
      key("positions", &Self::positions, List<Vector<3>>{}, "The vertices.");
      key("triangles", &Self::triangles, List<Vector<3, Whole>>{{{rule::kVertexIndex}}},
          "Triples of indices from 0. Absent, each three positions make a triangle.");
      key("normals", &Self::normals, List<Vector<3>>{}, "One for each position. Absent, faces are flat.");
      key("uvs", &Self::uvs, List<Vector<2>>{}, "One for each position; (0, 0) is an image's bottom left corner.");
      key("colors", &Self::colors, List<Colour>{}, "One for each position.");
    } else if (kind == MeshKind::shape) {
      key("shape", &Self::shape, Choice<Shape>{kShapeWords}, "One unit across, and centred on the origin.");
      key("segments", &Self::segments, Whole{rule::kSegments}, "Steps around a round shape. Default 32.");
    } else {
      key("heightmap", &Self::file, FileName{}, "An image of 8 or 16 bits, with a pixel for each vertex.");
      key("size", &Self::size, Factors<3>{}, "The width, the height of a white pixel, and the depth. Default 1.");
      key("encoding", &Self::encoding, Choice<HeightEncoding>{kHeightEncodingWords},
          "How the pixels hold heights: as `brightness`, the default, or as the elevations of a map tile.");
      key("range", &Self::range, Vector<2>{},
          "The elevations, in metres, at 0 and at the full height. Default: the tile's lowest and highest.");
    }
    if (kind == MeshKind::file || kind == MeshKind::arrays) {
      key("scalars", &Self::scalars, ScalarsForm{}, "Data to show as colours: its name, its values, or a definition.");
    }
  }

  void finish(Json json, const MeshDefinition& definition) const {
    if (kind == MeshKind::arrays) check_inline_mesh(json, definition.positions.size());
    if (!rule::kTerrainSide.written.contains(std::min(definition.size.x, definition.size.z))) {
      json.find("size").fail("a terrain's width and depth must be above 0");
    }
    if (definition.range && definition.range->x >= definition.range->y) {
      json.find("range").fail("the second elevation must be the higher");
    }
  }
};

MeshKind mesh_kind_of(Json json) {
  for (size_t kind = 0; kind < kMeshKindKeys.size(); ++kind) {
    if (json.find(kMeshKindKeys[kind])) return static_cast<MeshKind>(kind);
  }
  refuse_misspellings(json, {kMeshKindKeys.begin(), kMeshKindKeys.end()});
  json.fail(R"(a mesh needs the key "file", "positions", "shape" or "heightmap")");
}

/// `json` is a definition, or a string that is no name in the table.
MeshDefinition read_mesh_definition(Json json, const Table& table) {
  MeshDefinition definition;
  if (json.is(JsonType::object)) {
    definition.kind = mesh_kind_of(json);
    Record<MeshKeys>{{definition.kind}}.read_into(json, definition);
    return definition;
  }
  if (!json.is(JsonType::string)) expected(json, "a mesh: a name, a file, a shape or a definition");
  if (!extension_of(json).empty()) {
    definition.file = json;
  } else if (std::ranges::find(kShapeWords, lower_case(json.text())) != kShapeWords.end()) {
    definition.kind = MeshKind::shape;
    definition.shape = Choice<Shape>{kShapeWords}.read(json);
  } else {
    std::vector<std::string> known = table.names();
    known.insert(known.end(), kShapeWords.begin(), kShapeWords.end());
    json.fail("unknown mesh " + json.shown() +
              ": it is not in \"meshes\" or a shape, and a file would have an extension" +
              suggestion(json.text(), known, "the meshes and shapes are"));
  }
  return definition;
}

std::shared_ptr<const Mesh> make_inline_mesh(MeshDefinition definition, bool indexed) {
  MeshData data{.positions = std::move(definition.positions)};
  data.indices.resize(indexed ? 0 : data.positions.size());
  std::iota(data.indices.begin(), data.indices.end(), 0);
  for (const glm::uvec3 triangle : definition.triangles) {
    data.indices.insert(data.indices.end(), {triangle[0], triangle[1], triangle[2]});
  }
  const Shading shading = definition.normals.empty() ? Shading::flat : Shading::automatic;
  data.normals.values = std::move(definition.normals);
  data.uvs.values = std::move(definition.uvs);
  for (const Color& color : definition.colors) data.colors.values.emplace_back(color, 1);
  return make_mesh(std::move(data), {.shading = shading, .scalars = std::move(definition.scalars)});
}

/// A model that lacks the variant stays as its `options` have it. Finding that out costs only the parsing of its JSON.
std::shared_ptr<const Mesh> load_in_variant(AssetCache& assets, const std::filesystem::path& file,
                                            const MeshOptions& options, const std::string& variant,
                                            const AssetRequest& request) {
  MeshOptions wanted = options;
  wanted.variant = variant;
  try {
    return assets.mesh(file, wanted, request);
  } catch (const Error&) {
    std::shared_ptr<const Mesh> usual = assets.mesh(file, options, request);
    if (std::ranges::count(contents_of(*usual).variants, variant) > 0) throw;
    return usual;
  }
}

AssetLoads::Load<Mesh> array_load(const ArrayAsset& array, const MeshDefinition& definition) {
  if (array.mesh) return [&array](auto&... /*unused*/) { return array.mesh; };
  if (definition.kind != MeshKind::terrain) definition.file.fail(R"(an image is no model; give it as a "heightmap")");
  return [&image = array.image, size = definition.size, options = static_cast<const HeightOptions&>(definition)](
             AssetCache& assets, const AssetRequest& request) {
    ThreadPool& threads = *assets.threads();
    return make_terrain(terrain_heights(image, options, request.warn, threads), image.width, image.height, size,
                        threads);
  };
}

}  // namespace

MeshReader::MeshReader(const Table& table, SceneSources& sources, AssetLoads& loads, const LoadOptions& options)
    : table_(table), sources_(sources), loads_(loads), up_(options.up), variant_(options.variant) {
  for (const Json entry : table.entries()) {
    // An alias's definition is checked as an entry of its own.
    const Json json = table.resolve(entry);
    if (json.node() == entry.node()) read_mesh_definition(json, table);
  }
}

void MeshReader::use(Json reference, std::shared_ptr<const Mesh>& mesh) {
  AssetSlots<Mesh>*& slots = meshes_[reference];
  if (slots == nullptr) {
    const Json json = table_.resolve(reference);
    // A name is remembered beside what it stands for, which may be long to compare.
    AssetSlots<Mesh>*& shared = json.is(JsonType::object) ? meshes_[json] : slots;
    if (shared == nullptr) shared = &plan_load(json);
    slots = shared;
  }
  slots->push_back(&mesh);
}

AssetSlots<Mesh>& MeshReader::plan_load(Json json) {
  MeshDefinition definition = read_mesh_definition(json, table_);
  has_scalars_ = has_scalars_ || definition.scalars;
  if (definition.kind == MeshKind::shape) return loads_.add(json, shape_load(json, definition));
  if (definition.kind == MeshKind::arrays) {
    const bool indexed = static_cast<bool>(json.find("triangles"));
    return loads_.add<Mesh>(json, [indexed, definition = std::move(definition)](auto&... /*unused*/) mutable {
      return make_inline_mesh(std::move(definition), indexed);
    });
  }
  if (const ArrayAsset* array = sources_.array(definition.file))
    return loads_.add(json, array_load(*array, definition));
  const std::filesystem::path file = sources_.find(definition.file);
  if (definition.kind == MeshKind::terrain) {
    const HeightOptions heights = static_cast<HeightOptions&>(definition);
    return loads_.add<Mesh>(json,
                            [file, size = definition.size, heights](AssetCache& assets, const AssetRequest& request) {
                              return assets.terrain(file, size, request, heights);
                            });
  }
  MeshOptions options = static_cast<MeshOptions&>(definition);
  options.up = up_.value_or(options.up);
  return loads_.add<Mesh>(json, [file, options, variant = variant_](AssetCache& assets, const AssetRequest& request) {
    return variant.empty() ? assets.mesh(file, options, request)
                           : load_in_variant(assets, file, options, variant, request);
  });
}

AssetLoads::Load<Mesh> MeshReader::shape_load(Json json, const MeshDefinition& definition) {
  const Shape shape = definition.shape;
  const int segments = definition.segments;
  if (shape == Shape::sphere || shape == Shape::torus) squared_segments_ += static_cast<size_t>(segments) * segments;
  if (squared_segments_ > kMaxSquaredSegments) {
    json.fail("the scene's different spheres and tori are past the limit of " + std::to_string(kMaxSquaredSegments) +
              " for the sum of their segments squared");
  }
  return [shape, segments](auto&... /*unused*/) { return make_shape(shape, segments); };
}

JsonObject MeshForm::schema(SchemaDefinitions& definitions) {
  return definitions.refer("mesh", [&] {
    JsonArray kinds{Text{}.schema(definitions)};
    for (size_t kind = 0; kind < kMeshKindKeys.size(); ++kind) {
      JsonObject record = Record<MeshKeys>{{static_cast<MeshKind>(kind)}}.schema(definitions);
      kinds.add(record.add("required", JsonArray{kMeshKindKeys[kind]}));
    }
    return JsonObject{{"anyOf", kinds}};
  });
}

}  // namespace tessera::form
