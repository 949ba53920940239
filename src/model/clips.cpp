#include "model/clips.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tessera {

std::vector<ClipSummary> clips_of(const Mesh& mesh) {
  std::vector<ClipSummary> clips;
  if (!has_clips(mesh)) return clips;
  for (const Clip& clip : mesh.rigging->rig->clips) clips.push_back({clip.name, clip.duration});
  return clips;
}

const Clip& chosen_clip(const Mesh& mesh, const Playback& playback) {
  if (!has_clips(mesh)) throw Error("the mesh has no clips; only a glTF with animations has");
  const std::vector<Clip>& clips = mesh.rigging->rig->clips;
  const std::string indices = "the model has " + std::to_string(clips.size()) + ", counted from 0";
  if (playback.name.empty()) {
    if (playback.index >= 0 && static_cast<size_t>(playback.index) < clips.size()) return clips[playback.index];
    throw Error("there is no clip " + std::to_string(playback.index) + ": " + indices);
  }
  if (const auto found = std::ranges::find(clips, playback.name, &Clip::name); found != clips.end()) return *found;
  std::vector<std::string> names;
  for (const Clip& clip : clips) {
    if (!clip.name.empty()) names.push_back(clip.name);
  }
  std::string remedy = did_you_mean(playback.name, names);
  if (remedy.empty()) {
    remedy = names.empty() ? "; none has a name, so give an index: " + indices : "; it has " + quoted_list(names);
  }
  throw Error("the model has no clip " + quoted(playback.name) + remedy);
}

}  // namespace tessera
