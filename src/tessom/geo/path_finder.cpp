#include "tessom/geo/path_finder.h"

#include <algorithm>
#include <span>

namespace tessom::geo {
namespace {

// A target's sights are gathered for moves of up to this share of its distance from the source.
constexpr double slack_share = 0.005;

// Each ring of a search is this much wider than the last.
constexpr double ring_growth = 1.15;

// Real coasts need about 2 KiB a vertex, nearly all for beams. Without those, training is far
// slower.
std::size_t default_budget(const Mesh& mesh, Targets targets) {
  const std::size_t per_vertex = targets == Targets::moving ? 16384 : 4096;
  return (std::size_t{64} << 20U) + per_vertex * mesh.vertices();
}

std::array<float, 3> floats(const Vec& of) {
  return {static_cast<float>(of.x), static_cast<float>(of.y), static_cast<float>(of.z)};
}

float product(const std::array<float, 3>& a, const std::array<float, 3>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Its product with a point is the point's distance to the left of the ray, or on the globe less.
Vec normal_of(const Mesh& mesh, const Vec& eye, Index ray) {
  const Vec heading = mesh.point(ray & ~Cone::away) - eye;
  return cross(eye, (((ray & Cone::away) == 0 ? 1 : -1) / norm(heading)) * heading);
}

bool is_same(const Site& a, const Site& b) {
  return a.at == b.at && a.location.edge == b.location.edge;
}

}  // namespace

std::size_t Source::bytes() const {
  return sizeof(Source) + lengths_.capacity() * (sizeof(double) + sizeof(Index)) +
         beyond_.capacity() * sizeof(Arrival);
}

void Source::restart(const Site& site) {
  site_ = site;
  radius_ = 0;
  lengths_.clear();
  corners_before_.clear();
  beyond_.clear();
}

PathFinder::PathFinder(Chart ground, Targets targets, std::optional<std::size_t> budget)
    : ground_(std::move(ground)),
      mesh_(&ground_->mesh()),
      corner_of_(mesh_->vertices(), none),
      budget_(budget.value_or(default_budget(*mesh_, targets))),
      beams_(targets == Targets::moving ? mesh_->edges() / 3 : 0) {}

Index PathFinder::corner_at(Index vertex) {
  if (corner_of_[vertex] == none) {
    corner_of_[vertex] = static_cast<Index>(corners_.size());
    corners_.push_back({mesh_->point(vertex), vertex});
  }
  return corner_of_[vertex];
}

// Leaves the corner's view in view_.
PathFinder::Legs PathFinder::append_legs(Index corner, Bend bend) {
  const Vec eye = corners_[corner].at;
  mesh_->look_past(corners_[corner].vertex, bend, view_);
  std::vector<Index>& seen = view_.vertices;
  std::erase_if(seen, [&](Index vertex) { return !mesh_->bend_at(vertex, eye); });
  std::stable_sort(seen.begin(), seen.end(), [&](Index a, Index b) {
    return side(eye, mesh_->point(a), mesh_->point(b)) == (bend == Bend::right ? 1 : -1);
  });
  legs_.resize(kept_legs_);
  for (const Index vertex : seen) {
    legs_.push_back({mesh_->surface().distance(eye, mesh_->point(vertex)), corner_at(vertex)});
  }
  return {kept_legs_, static_cast<Index>(legs_.size())};
}

// Beams are of use only if every corner that was reached has them, so they are dropped together.
void PathFinder::keep_beams(Index corner) {
  beam_bytes_ += view_.patches.size() * sizeof(Beam);
  if (beam_bytes_ + kept_legs_ * sizeof(Leg) >= budget_) return beams_.clear();
  const Vec eye = corners_[corner].at;
  for (const View::Patch& patch : view_.patches) {
    beams_[patch.triangle].push_back({floats(normal_of(*mesh_, eye, patch.cone.right)),
                                      floats(-1 * normal_of(*mesh_, eye, patch.cone.left)), corner,
                                      patch.cone});
  }
}

void PathFinder::prepare(Index corner) {
  for (const Bend bend : {Bend::right, Bend::left}) {
    const Legs legs = append_legs(corner, bend);
    corners_[corner].legs[static_cast<std::size_t>(bend)] = legs;
    kept_legs_ = legs.last;
    if (!beams_.empty()) keep_beams(corner);
  }
  ++corners_prepared_;
}

// Legs that are not kept are valid until the next call.
PathFinder::Legs PathFinder::taut_legs(const Vec& from, Index corner) {
  const bool has_room = kept_legs_ * sizeof(Leg) <= budget_;
  if (corners_[corner].legs[0].first == none && has_room) prepare(corner);
  const Bend bend = mesh_->bend_at(corners_[corner].vertex, from).value();
  Legs all = corners_[corner].legs[static_cast<std::size_t>(bend)];
  if (all.first == none) all = append_legs(corner, bend);
  const Known& known = corners_[corner];
  const Leg* const last =
      std::partition_point(legs_.data() + all.first, legs_.data() + all.last, [&](const Leg& leg) {
        return side(from, known.at, corners_[leg.to].at) != (bend == Bend::right ? 1 : -1);
      });
  return {all.first, static_cast<Index>(last - legs_.data())};
}

void PathFinder::make_room(Source& source) const {
  if (source.lengths_.size() == corners_.size()) return;
  source.lengths_.resize(corners_.size(), endless);
  source.corners_before_.resize(corners_.size(), none);
}

void PathFinder::look(Source& source, double radius) {
  const Vec& eye = source.site_.at;
  mesh_->look_around(source.site_, view_);
  for (const Index vertex : view_.vertices) {
    if (!mesh_->bend_at(vertex, eye)) continue;
    const Index corner = corner_at(vertex);
    make_room(source);
    if (source.lengths_[corner] != endless) continue;
    source.lengths_[corner] = mesh_->surface().distance(eye, mesh_->point(vertex));
    source.beyond_.push_back({source.lengths_[corner], corner, none});
  }
  source.radius_ = std::max(radius, 1e-60);
  widen(source);
}

// Within a ring, arrivals are followed in the order they came. Taut paths so seldom overtake each
// other that redoing a corner costs much less than keeping a heap would.
void PathFinder::widen(Source& source) {
  const double radius = source.radius_ *= ring_growth;
  ring_.clear();
  std::erase_if(source.beyond_, [&](const Source::Arrival& arrival) {
    if (arrival.length <= radius) ring_.push_back(arrival);
    return arrival.length <= radius;
  });
  // NOLINTNEXTLINE(modernize-loop-convert): the ring grows on the way.
  for (std::size_t taken = 0; taken < ring_.size(); ++taken) {
    const Source::Arrival arrival = ring_[taken];
    if (arrival.length > source.lengths_[arrival.corner]) continue;
    const Legs onward = legs_after(source, arrival);
    for (Index index = onward.first; index < onward.last; ++index) {
      const Leg& leg = legs_[index];
      const double length = arrival.length + leg.length;
      if (length >= source.lengths_[leg.to]) continue;
      source.lengths_[leg.to] = length;
      source.corners_before_[leg.to] = arrival.corner;
      if (leg.onward.first != none && leg.onward.first == leg.onward.last) continue;  // A dead end.
      (length <= radius ? ring_ : source.beyond_)
          .push_back({length, leg.to, index < kept_legs_ ? index : none});
    }
  }
}

PathFinder::Legs PathFinder::legs_after(Source& source, const Source::Arrival& arrival) {
  if (arrival.leg != none && legs_[arrival.leg].onward.first != none) {
    return legs_[arrival.leg].onward;
  }
  const Index before = source.corners_before_[arrival.corner];
  const Vec from = before == none ? source.site_.at : corners_[before].at;
  const Legs onward = taut_legs(from, arrival.corner);
  if (arrival.leg != none && onward.last <= kept_legs_) legs_[arrival.leg].onward = onward;
  make_room(source);
  return onward;
}

void PathFinder::gather_sights(Target& target, double slack) {
  const Site& site = target.site_;
  const bool stays_inside = site.location.on == Location::On::face &&
                            site.triangle() == target.anchor_.triangle() &&
                            norm(site.at - target.anchor_.at) * margin <= target.slack_;
  if (!stays_inside && !is_same(site, target.anchor_)) {
    target.anchor_ = site;
    target.slack_ = slack;
    target.sights_.clear();
    mesh_->triangles_at(site, target.triangles_);
    target.beams_read_.assign(target.triangles_.size(), 0);
  }

  const Vec anchor = target.anchor_.at;
  const std::array<float, 3> rough = floats(anchor);
  const double rounding = 1e-6 * (std::abs(anchor.x) + std::abs(anchor.y) + std::abs(anchor.z));
  const auto allowed = static_cast<float>(1.001 * target.slack_ + rounding);
  for (std::size_t i = 0; i < target.triangles_.size(); ++i) {
    const std::vector<Beam>& beams = beams_[target.triangles_[i]];
    if (sieved_.size() < beams.size()) sieved_.resize(beams.size());
    std::size_t count = 0;
    for (const Beam& beam : std::span(beams).subspan(target.beams_read_[i])) {
      const float depth = std::min(product(beam.right, rough), product(beam.left, rough));
      sieved_[count] = {depth, &beam};
      count += depth >= -allowed ? 1 : 0;  // With no branch, since none could be predicted.
    }
    target.beams_read_[i] = beams.size();
    for (const auto& [depth, beam] : std::span(sieved_).first(count)) {
      const double chord = norm(anchor - corners_[beam->corner].at);
      const double arc = depth > allowed ? mesh_->surface().most_distance(chord) : endless;
      target.sights_.push_back({chord, arc, beam->corner, beam->cone});
    }
  }
}

// Without beams the target has to look round for itself, after every move.
void PathFinder::look_for_sights(Target& target) {
  const Site& site = target.site_;
  if (target.has_looked_ && is_same(site, target.anchor_)) return;
  target.has_looked_ = true;
  target.anchor_ = site;
  target.sights_.clear();
  mesh_->look_around(site, view_);
  for (const Index vertex : view_.vertices) {
    if (!mesh_->bend_at(vertex, site.at)) continue;
    const double chord = norm(site.at - mesh_->point(vertex));
    target.sights_.push_back({chord, mesh_->surface().most_distance(chord), corner_at(vertex), {}});
  }
}

Way PathFinder::best_sight(const Source& source, const Target& target) const {
  const Vec& at = target.site_.at;
  const double drift = norm(at - target.anchor_.at);

  // The sure sights bound the length from above, which leaves very few to be worked out.
  double bound = endless;
  for (const Target::Sight& sight : target.sights_) {
    bound = std::min(bound, source.lengths_[sight.corner] + sight.arc_if_sure);
  }
  bound = (bound + drift + mesh_->surface().most_distance(drift)) * margin;

  Way best;
  for (const Target::Sight& sight : target.sights_) {
    const double before = source.lengths_[sight.corner];
    if (before + sight.chord >= bound) continue;
    const Vec& eye = corners_[sight.corner].at;
    if (before + norm(eye - at) > best.length * margin) continue;
    if (sight.arc_if_sure == endless && (mesh_->side_of(eye, sight.cone.right, at) < 0 ||
                                         mesh_->side_of(eye, sight.cone.left, at) > 0)) {
      continue;
    }
    const double length = before + mesh_->surface().distance(eye, at);
    if (length >= best.length) continue;
    best = {length, sight.corner};
    bound = (length + drift) * margin;
  }
  return best;
}

Way PathFinder::way(Source& source, Target& target, double limit) {
  const Way found = way_on_chart(source, target, limit);
  if (found.length > limit || found.length == endless) return {};
  ground_->vouch_for(source.site_.at, target.site_.at, found.length);
  return found;
}

Way PathFinder::way_on_chart(Source& source, Target& target, double limit) {
  if (mesh_->water(source.site_.triangle()) != mesh_->water(target.site_.triangle())) return {};
  const double straight = mesh_->surface().distance(source.site_.at, target.site_.at);
  if (mesh_->sees(target.site_, source.site_)) return {straight, none};

  make_room(source);
  if (source.radius_ == 0) look(source, straight);
  for (double wanted = std::min(straight, limit);;) {
    while (source.radius_ < wanted && !source.beyond_.empty()) widen(source);
    if (beams_.empty()) {
      look_for_sights(target);
      make_room(source);
    } else {
      gather_sights(target, slack_share * straight);
    }
    const Way best = best_sight(source, target);
    if (best.length <= source.radius_ || source.beyond_.empty()) return best;
    if (source.radius_ >= limit) return {};
    wanted = std::min({best.length, limit, 1.5 * source.radius_});
  }
}

std::vector<Index> PathFinder::bends(const Source& source, const Way& way) const {
  std::vector<Index> vertices;
  for (Index corner = way.last_corner; corner != none; corner = source.corners_before_[corner]) {
    vertices.push_back(corners_[corner].vertex);
  }
  return vertices;
}

Vec PathFinder::advance(const Source& source, const Vec& target, const Way& way,
                        double length) const {
  if (length >= way.length) return source.site_.at;
  const double to_spare = way.length - length;
  const Vec* from = &target;
  Index corner = way.last_corner;
  for (; corner != none && source.lengths_[corner] > to_spare;
       corner = source.corners_before_[corner]) {
    from = &corners_[corner].at;
    length = source.lengths_[corner] - to_spare;
  }
  const Vec& to = corner == none ? source.site_.at : corners_[corner].at;
  return mesh_->surface().along(*from, to, length);
}

}  // namespace tessom::geo
