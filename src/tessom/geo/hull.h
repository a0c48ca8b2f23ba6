// The corners that paths among some sites can bend at. A string pulled tight round the sites spans
// every bay that has none, and no shortest path between two points inside the string leaves it.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "tessom/geo/tangents.h"

namespace tessom::geo {

class Hull {
 public:
  // Borrows `tangents`, which must be complete.
  explicit Hull(const Tangents& tangents);

  // A site, with its legs to the corners. The order of the sites does not matter.
  void add(const Vec& site, std::span<const Leg> sights);

  // For each passage, the greatest turn at which a path inside the string arrives there. It is 0 if
  // the string does not touch the corner.
  std::vector<Turn> widest_turns() const;

 private:
  // The point that is seen from a passage at the least turn.
  struct Sharpest {
    Turn turn = 0xffff;
    Vec at = {};
  };

  // Turns towards other passages, the sharpest last.
  using Seen = std::vector<std::pair<Turn, Passage>>;

  Sharpest seen_from(Passage passage, const Vec& at) const;
  std::vector<Seen> corners_seen() const;

  const Tangents* tangents_;
  std::vector<Sharpest> sharpest_;
};

}  // namespace tessom::geo
