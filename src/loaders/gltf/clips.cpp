#include "loaders/gltf/clips.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "loaders/gltf/accessors.hpp"

namespace tessera::gltf {
namespace {

using Numbers = std::shared_ptr<const std::vector<float>>;

// A channel with no keys yet, unless what it animates is not a node's transform or weights.
std::optional<Channel> channel_for(const Value& root, const Value& target) {
  int node = target["node"].index_or_none("nodes");
  std::string_view path = target.required("path").text();
  constexpr std::string_view kNodes = "/nodes/";
  if (const std::string_view pointer = target.extension("KHR_animation_pointer")["pointer"].text();
      pointer.starts_with(kNodes)) {
    const char* const end = std::from_chars(pointer.data() + kNodes.size(), pointer.data() + pointer.size(), node).ptr;
    path = pointer.substr(std::min<size_t>(end - pointer.data() + 1, pointer.size()));
  }
  constexpr std::string_view kPaths[] = {"translation", "rotation", "scale", "weights"};
  const auto* const found = std::ranges::find(kPaths, path);
  if (found == std::end(kPaths)) {
    target.forgive(
        "a clip's changes to anything but a node's transform and weights, as by KHR_animation_pointer, are not played");
    return std::nullopt;
  }
  if (node < 0 || static_cast<size_t>(node) >= root["nodes"].size()) return std::nullopt;
  return Channel{.node = node, .target = static_cast<ChannelTarget>(found - std::begin(kPaths))};
}

class ClipReader {
 public:
  ClipReader(Document& document, const NodeTree& tree, GeometryReader& geometry)
      : document_(document), tree_(tree), geometry_(geometry) {}

  Clip read(const Value& animation) {
    Clip clip{.name = std::string(animation.name())};
    try {
      for (const Value& json : animation["channels"].items()) {
        std::optional<Channel> channel = channel_for(document_.root(), json.required("target"));
        if (!channel) continue;
        read_keys(animation["samplers"].at(json.required("sampler").whole(0)).present(), *channel);
        clip.duration = std::max<double>(clip.duration, channel->times->back());
        add_for_copies(*channel, json, clip);
        clip.channels.push_back(std::move(*channel));
      }
    } catch (const Error& error) {
      clip = {.name = std::string(animation.name()), .fault = error.diagnostic()};
      if (clip.fault->place.file.empty()) clip.fault->place.file = document_.source().path().string();
    }
    return clip;
  }

 private:
  struct Keys {
    Numbers numbers;
    bool is_finite = false, is_sorted = false;
  };

  void count_numbers(size_t count, const Value& blamed) {
    number_count_ += count;
    if (number_count_ <= kMaxKeyNumbers) return;
    blamed.fail("the clips hold more than the limit of " + std::to_string(kMaxKeyNumbers) + " numbers");
  }

  void add_for_copies(const Channel& channel, const Value& json, Clip& clip) {
    const auto copies = tree_.copies.find(channel.node);
    if (copies == tree_.copies.end()) return;
    count_numbers(copies->second.size() * sizeof(Channel), json);
    for (const int copy : copies->second) clip.channels.emplace_back(channel).node = copy;
  }

  void read_keys(const Value& sampler, Channel& channel) {
    channel.interpolation = sampler["interpolation"].word({"STEP", "LINEAR", "CUBICSPLINE"}, KeyInterpolation::linear);
    const Keys& times = keys_of(sampler.required("input"), 1);
    if (times.numbers->empty() || !times.is_sorted) sampler["input"].fail("a clip needs times that rise");
    channel.times = times.numbers;

    const bool is_morph = channel.target == ChannelTarget::morph_weights;
    const size_t components = is_morph ? 1 : (channel.target == ChannelTarget::rotation ? 4 : 3);
    channel.values = keys_of(sampler.required("output"), components).numbers;
    const size_t count = channel.times->size() * (channel.interpolation == KeyInterpolation::cubic_spline ? 3 : 1);
    channel.width = static_cast<uint32_t>(is_morph ? channel.values->size() / count : components);
    if (channel.width == 0 || channel.values->size() != count * channel.width) {
      sampler.fail("its " + std::to_string(channel.values->size() / components) + " values do not go with its " +
                   std::to_string(channel.times->size()) + " times");
    }
    if (is_morph)
      geometry_.read_all_targets(document_.root()["nodes"].at(channel.node)["mesh"].index_or_none("meshes"));
  }

  const Keys& keys_of(const Value& index, size_t components) {
    Keys& keys = known_[{index.index("accessors"), components}];
    if (!keys.numbers) {
      const Accessor accessor(document_, index);
      accessor.check_count();
      count_numbers(accessor.count() * components, index);
      const auto numbers = std::make_shared<std::vector<float>>(accessor.count() * components);
      accessor.read(components, *numbers);
      keys = {numbers, std::ranges::all_of(*numbers, [](float number) { return std::isfinite(number); }),
              std::ranges::is_sorted(*numbers)};
    }
    if (!keys.is_finite) index.fail("a key of the clip is not a finite number");
    return keys;
  }

  Document& document_;
  const NodeTree& tree_;
  GeometryReader& geometry_;
  std::map<std::pair<int, size_t>, Keys> known_;  // By accessor and components.
  size_t number_count_ = 0;
};

}  // namespace

std::vector<Clip> read_clips(Document& document, const NodeTree& tree, GeometryReader& geometry) {
  std::vector<Clip> clips;
  ClipReader reader(document, tree, geometry);
  document.read_optional("the list of animations", [&] {
    for (const Value& animation : document.root()["animations"].items()) clips.push_back(reader.read(animation));
  });
  return clips;
}

}  // namespace tessera::gltf
