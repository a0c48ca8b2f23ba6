#include "tessom/geo/hull.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

namespace tessom::geo {
namespace {

// The sharpest point is chosen by a rounded turn, so another may be sharper by less than this.
constexpr Turn turn_rounding = 8;

}  // namespace

Hull::Hull(const Tangents& tangents)
    : tangents_(&tangents), sharpest_(2 * std::size_t{tangents.corners()}) {}

Hull::Sharpest Hull::seen_from(Passage passage, const Vec& at) const {
  const Compass compass = tangents_->compass(passage);
  return {turns_of(compass, at - compass.eye).least, at};
}

void Hull::add(const Vec& site, std::span<const Leg> sights) {
  const auto rank = [](const Sharpest& of) { return std::tie(of.turn, of.at.x, of.at.y, of.at.z); };
  for (const Leg& sight : sights) {
    const Passage back = sight.to ^ 1U;
    sharpest_[back] = std::ranges::min(sharpest_[back], seen_from(back, site), {}, rank);
  }
}

// For each passage, the corners whose legs end there. Its own legs would miss those that are only
// nearly in line with a wall.
std::vector<Hull::Seen> Hull::corners_seen() const {
  std::vector<Seen> seen(sharpest_.size());
  for (Passage from = 0; from < seen.size(); ++from) {
    for (const Leg& leg : tangents_->legs(from)) {
      const Passage back = leg.to ^ 1U;
      seen[back].emplace_back(seen_from(back, tangents_->point(from / 2)).turn, from);
    }
  }
  for (Seen& corners : seen) std::ranges::sort(corners, std::greater<>());
  return seen;
}

// The string leaves a corner that it cannot bend round, and that may free the corner's neighbours.
std::vector<Turn> Hull::widest_turns() const {
  const Tangents& tangents = *tangents_;
  std::vector<Turn> widest(sharpest_.size(), 1);
  std::vector<Seen> seen = corners_seen();
  const auto sharpest_from = [&](Passage passage) {
    Seen& corners = seen[passage];
    while (!corners.empty() && widest[corners.back().second] == 0) corners.pop_back();
    if (corners.empty()) return sharpest_[passage];
    const Sharpest corner = {corners.back().first, tangents.point(corners.back().second / 2)};
    return std::ranges::min(sharpest_[passage], corner, {}, &Sharpest::turn);
  };
  const auto arrival = [&](Passage passage, const Vec& from) {
    const Compass compass = tangents.compass(passage);
    return static_cast<Turn>(turns_of(compass, compass.eye - from).most + turn_rounding);
  };
  // On the globe a point that is nudged off a coast can end up this far outside the string.
  const double nudge = tangents.mesh().surface().round() ? 2 * drawing_tolerance : 0;

  std::vector<Index> suspects(tangents.corners());
  std::iota(suspects.begin(), suspects.end(), 0);
  std::vector<bool> is_suspect(suspects.size(), true);
  while (!suspects.empty()) {
    const Index corner = suspects.back();
    suspects.pop_back();
    is_suspect[corner] = false;
    const Passage right = 2 * corner;
    const Passage left = right + 1;
    const Sharpest ahead = sharpest_from(right);
    const Sharpest behind = sharpest_from(left);
    widest[right] = arrival(right, behind.at);
    widest[left] = arrival(left, ahead.at);
    const bool is_near = std::abs(leftness(behind.at, ahead.at, tangents.point(corner))) <=
                         nudge * norm(ahead.at - behind.at);
    if (std::max(ahead.turn, behind.turn) != Sharpest().turn &&
        (ahead.turn <= widest[right] || is_near)) {
      continue;
    }
    widest[right] = widest[left] = 0;
    for (const Passage passage : {right, left}) {
      for (const Leg& leg : tangents.legs(passage)) {
        if (widest[leg.to] == 0 || is_suspect[leg.to / 2]) continue;
        is_suspect[leg.to / 2] = true;
        suspects.push_back(leg.to / 2);
      }
    }
  }
  return widest;
}

}  // namespace tessom::geo
