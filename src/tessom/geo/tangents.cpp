#include "tessom/geo/tangents.h"

#include <algorithm>
#include <array>

#include "tessom/core/parallel.h"

namespace tessom::geo {
namespace {

// A ring of a search reaches this many times as far as the nearest corner that is left.
constexpr double ring_growth = 1.3;

Bend bend_of(Passage passage) {
  return static_cast<Bend>(passage % 2);
}

// The side to which a path does not bend.
int outer_side(Passage passage) {
  return bend_of(passage) == Bend::right ? 1 : -1;
}

template <class Item>
void make_room(std::vector<Item>& items, std::size_t count) {
  if (items.size() < count) items.resize(2 * count);
}

}  // namespace

Way Source::way_by(std::span<const Leg> sights) const {
  Way best;
  for (const Leg& sight : sights) {
    const Index corner = sight.to / 2;
    const bool is_reached = (turns_[sight.to] | turns_[sight.to ^ 1U]) != 0;
    const double length = lengths_[corner] + sight.length;
    if (is_reached && length < best.length) best = {length, corner};
  }
  return best;
}

Tangents::Tangents(const Mesh& mesh, const std::function<bool(Index vertex)>& wanted,
                   std::optional<std::size_t> budget)
    : mesh_(&mesh),
      budget_(budget.value_or((std::size_t{64} << 20U) + std::size_t{4096} * mesh.vertices())),
      corner_of_(mesh.vertices(), none) {
  for (Index vertex = 0; vertex < mesh.vertices(); ++vertex) {
    if (!mesh.is_corner(vertex) || (wanted && !wanted(vertex))) continue;
    corner_of_[vertex] = corners();
    corners_.push_back({mesh.point(vertex), vertex});
  }
  legs_of_.resize(2 * corners_.size());
}

Compass Tangents::compass(Passage passage) const {
  const auto& [at, vertex] = corners_[passage / 2];
  const Vec& wall_end = mesh_->point(mesh_->wall_end(vertex, bend_of(passage)));
  Compass compass(mesh_->surface(), at, wall_end - at);
  compass.left = outer_side(passage) * compass.left;
  return compass;
}

void Tangents::append_legs(const Vec& eye, Index from, const View& view,
                           std::vector<Leg>& legs) const {
  for (const Index vertex : view.vertices) {
    const Index corner = corner_of_[vertex];
    const std::optional<Bend> bend = corner == none ? std::nullopt : mesh_->bend_at(vertex, eye);
    if (!bend) continue;
    const Passage to = 2 * corner + static_cast<Index>(*bend);
    legs.push_back({mesh_->surface().distance(eye, point(corner)), from, to,
                    turns_of(compass(to), point(corner) - eye).most});
  }
}

std::vector<Leg> Tangents::sights(const Site& site, const View& view) const {
  std::vector<Leg> legs;
  append_legs(site.at, no_corner, view, legs);
  legs.shrink_to_fit();
  return legs;
}

void Tangents::find_legs(Passage passage, View& view, std::vector<Leg>& legs) const {
  const Vec& eye = point(passage / 2);
  mesh_->look_past(vertex(passage / 2), bend_of(passage), view);
  legs.clear();
  append_legs(eye, passage / 2, view, legs);
  std::stable_sort(legs.begin(), legs.end(), [&](const Leg& a, const Leg& b) {
    return side(eye, point(a.to / 2), point(b.to / 2)) == outer_side(passage);
  });
}

void Tangents::keep(Passage passage, std::span<const Leg> legs) {
  legs_of_[passage].first = static_cast<Index>(legs_.size());
  legs_.insert(legs_.end(), legs.begin(), legs.end());
  legs_of_[passage].last = static_cast<Index>(legs_.size());
  onward_.resize(legs_.size());
  ++passages_kept_;
}

void Tangents::prepare_all(std::size_t threads,
                           const std::function<void(Passage, const View&)>& visit) {
  const PoolScope helpers;
  std::vector<std::vector<Leg>> found(512);  // Few enough that the budget is not overshot by much.
  for (Passage done = 0; done < legs_of_.size() && has_room();) {
    const std::size_t count = std::min(found.size(), legs_of_.size() - done);
    parallel_for(count, 16, threads, [&](std::size_t first, std::size_t last) {
      View view;
      for (std::size_t i = first; i < last; ++i) {
        find_legs(done + static_cast<Index>(i), view, found[i]);
        if (visit) visit(done + static_cast<Index>(i), view);
      }
    });
    for (const std::vector<Leg>& legs : std::span(found).first(count)) keep(done++, legs);
  }
  parallel_for(legs_.size(), grain_for(100), threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      onward_[i] = taut_legs(point(legs_[i].from), legs_[i].to);
    }
  });
  is_shared_ = true;
}

std::size_t Tangents::count_taut(const Vec& from, Passage passage,
                                 std::span<const Leg> legs) const {
  const auto end = std::partition_point(legs.begin(), legs.end(), [&](const Leg& leg) {
    return side(from, point(passage / 2), point(leg.to / 2)) != outer_side(passage);
  });
  return static_cast<std::size_t>(end - legs.begin());
}

Tangents::Legs Tangents::taut_legs(const Vec& from, Passage passage) const {
  const Index first = legs_of_[passage].first;
  if (first == none) return {};
  return {first, first + static_cast<Index>(count_taut(from, passage, legs(passage)))};
}

// If the legs are not kept, the result has none, and they are in the source.
Tangents::Legs Tangents::legs_after(Source& source, const Source::Arrival& arrival) {
  const Passage passage = arrival.leg.to;
  const Vec& from = arrival.leg.from == no_corner ? source.site_.at : point(arrival.leg.from);
  if (legs_of_[passage].first == none) {
    find_legs(passage, source.view_, source.unkept_);
    if (is_shared_ || !has_room()) {
      source.unkept_.resize(count_taut(from, passage, source.unkept_));
      return {};
    }
    keep(passage, source.unkept_);
  }
  const Legs onward = taut_legs(from, passage);
  if (arrival.index != none && !is_shared_) onward_[arrival.index] = onward;
  return onward;
}

void Tangents::start(Source& source, const Site& site, std::span<const Leg> sights) const {
  source.lengths_.assign(corners_.size(), endless);
  replay(source, site, sights, {});
  source.taken_.clear();
  make_room(source.beyond_, sights.size());
  source.beyond_count_ = 0;
  for (const Leg& sight : sights) {
    source.beyond_[source.beyond_count_++] = {sight, none};
    source.radius_ = std::min(source.radius_, sight.length);
  }
}

// Within a ring, arrivals are followed in the order they came. Taut paths so seldom overtake each
// other that redoing a corner costs much less than keeping a heap would.
void Tangents::widen(Source& source) {
  const double rim = source.radius_ * ring_growth;
  double* const lengths = source.lengths_.data();
  std::size_t in_ring = 0;
  std::size_t beyond = 0;
  // With no branch, since none could be predicted.
  const auto file = [&](const Leg& leg, double length, Index index, bool is_best) {
    const auto is_near = static_cast<std::size_t>(length <= rim);
    Source::Arrival& arrival =
        *std::array{source.beyond_.data() + beyond, source.ring_.data() + in_ring}[is_near];
    arrival.leg = leg;
    arrival.leg.length = length;
    arrival.index = index;
    in_ring += static_cast<std::size_t>(is_best) & is_near;
    beyond += static_cast<std::size_t>(is_best) & ~is_near;
  };
  make_room(source.ring_, source.beyond_count_);
  for (const auto& [leg, index] : std::span(source.beyond_).first(source.beyond_count_)) {
    file(leg, leg.length, index, leg.length <= lengths[leg.to / 2]);
  }

  for (std::size_t taken = 0; taken < in_ring; ++taken) {
    const Source::Arrival arrival = source.ring_[taken];
    if (arrival.leg.length > lengths[arrival.leg.to / 2]) continue;
    source.reach(arrival.leg);
    Legs onward;
    if (arrival.index != none) {
      source.taken_.push_back(arrival.index);
      onward = onward_[arrival.index];
    }
    if (onward.first == none) onward = legs_after(source, arrival);
    const bool is_kept = onward.first != none;
    const std::span<const Leg> legs = is_kept ? legs_in(onward) : source.unkept_;
    make_room(source.ring_, in_ring + legs.size());
    make_room(source.beyond_, beyond + legs.size());
    for (Index index = onward.first; const Leg& leg : legs) {
      const double length = arrival.leg.length + leg.length;
      const double before = lengths[leg.to / 2];
      lengths[leg.to / 2] = std::min(before, length);
      file(leg, length, index, length < before);
      index += static_cast<Index>(is_kept);
    }
  }

  source.beyond_count_ = beyond;
  double radius = endless;
  for (const Source::Arrival& arrival : std::span(source.beyond_).first(beyond)) {
    radius = std::min(radius, arrival.leg.length);
  }
  source.radius_ = radius;
}

Record Tangents::record_of(const Source& source) const {
  const std::size_t width = has_many_legs() ? 2 : 1;
  Record record(width * source.taken_.size());
  for (std::size_t i = 0; i < source.taken_.size(); ++i) {
    record[width * i + width - 1] = static_cast<std::uint16_t>(source.taken_[i] >> 16U);
    record[width * i] = static_cast<std::uint16_t>(source.taken_[i]);
  }
  return record;
}

void Tangents::replay(Source& source, const Site& site, std::span<const Leg> sights,
                      const Record& record) const {
  source.site_ = site;
  source.radius_ = endless;
  source.lengths_.resize(corners_.size());
  source.corners_before_.resize(corners_.size());
  source.turns_.assign(legs_of_.size(), 0);
  for (const Leg& sight : sights) {
    source.lengths_[sight.to / 2] = sight.length;
    source.reach(sight);
  }
  const bool is_wide = has_many_legs();
  for (std::size_t i = 0; i < record.size(); i += is_wide ? 2 : 1) {
    const Leg leg = legs_[is_wide ? record[i] | Index{record[i + 1]} << 16U : Index{record[i]}];
    source.lengths_[leg.to / 2] = source.lengths_[leg.from] + leg.length;
    source.reach(leg);
  }
}

std::vector<Index> Tangents::bends(const Source& source, const Way& way) const {
  std::vector<Index> vertices;
  for (Index at = way.last_corner; at != no_corner; at = source.corners_before_[at]) {
    vertices.push_back(corners_[at].vertex);
  }
  return vertices;
}

}  // namespace tessom::geo
