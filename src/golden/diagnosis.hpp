// Why a picture differs from its golden: which of the scene's edits show, and where.
#pragma once

#include <functional>
#include <span>

#include "golden/edits.hpp"
#include "plan/prepared_scene.hpp"
#include "tessera/query.hpp"

namespace tessera {

struct RecordedPicture {
  const IdChunk& ids;
  const SceneRecord& scene;
};

/// Today's scene. Its functions are called only if they are needed.
struct LiveScene {
  const PreparedScene& prepared;
  std::function<PixelMap<float>()> depths;
  /// Its record, were it at the golden's time.
  std::function<SceneRecord()> at_golden_time;
};

/// The pictures and the verdicts are of one size, and `after` is of `scene`.
Diagnosis diagnose_change(const RecordedPicture& before, const RecordedPicture& after,
                          std::span<const PixelVerdict> verdicts, const LiveScene& scene);

}  // namespace tessera
