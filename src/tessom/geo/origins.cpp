#include "tessom/geo/origins.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/geo/hull.h"

namespace tessom::geo {
namespace {

constexpr std::size_t bytes_for_origins = std::size_t{192} << 20U;

// Real coasts need less than 1 KiB a vertex.
std::size_t bytes_for_beams(const Mesh& mesh) {
  return (std::size_t{32} << 20U) + std::size_t{4096} * mesh.vertices();
}

Disc disc_round(const Surface& surface, std::span<const Site> sites, std::vector<Vec> points = {}) {
  for (const Site& site : sites) points.push_back(site.at);
  return disc_round(surface, points);
}

}  // namespace

Origins::Origins(Chart ground, std::vector<Site> sites, double reach, std::size_t threads,
                 std::optional<std::size_t> budget)
    : ground_(std::move(ground)),
      sites_(std::move(sites)),
      threads_(threads),
      tangents_(corners_within(reach, budget)),
      outlooks_(sites_.size()),
      bytes_left_(budget.value_or(bytes_for_origins)) {
  if (!tangents_->is_complete()) return;
  const std::vector<Turn> widest = keep_hull(budget);
  std::vector<Vec> points;
  for (Index corner = 0; corner < corners(); ++corner) points.push_back(tangents_->point(corner));
  beams_ = Beams::of(*tangents_, widest, disc_round(ground_->surface(), sites_, points),
                     budget.value_or(bytes_for_beams(ground_->mesh())), threads_);
}

// Prepared. If they are most of the corners it takes them all, and the reach is endless.
std::shared_ptr<Tangents> Origins::corners_within(double reach, std::optional<std::size_t> budget) {
  const Mesh& mesh = ground_->mesh();
  reach_ = disc_round(mesh.surface(), sites_);
  reach_.radius = reach * (reach_.radius + 1e-9 * norm(reach_.centre));
  // A hull holds only in a disc that is convex, which on the globe is less than a hemisphere.
  if (mesh.surface().round() && reach_.radius > 1.4) reach_.radius = endless;
  std::size_t left_out = 0;
  const auto is_near = [&](Index vertex) {
    const bool is_in = norm(mesh.point(vertex) - reach_.centre) <= reach_.radius * margin;
    left_out += is_in ? 0 : 1;
    return is_in;
  };
  auto near = std::make_shared<Tangents>(mesh, is_near, budget);
  if (left_out <= near->corners() / 4 && !budget) {
    reach_.radius = endless;
    return ground_->all_tangents(threads_);
  }
  if (left_out == 0) reach_.radius = endless;
  near->prepare_all(threads_);
  return near;
}

std::unique_ptr<Origins::Outlook> Origins::outlook_of(const Site& site, View& view) const {
  const Mesh& mesh = ground_->mesh();
  mesh.look_around(site, view);
  return std::make_unique<Outlook>(
      Outlook{Horizon(mesh, site, view), tangents_->sights(site, view)});
}

bool Origins::claim(std::size_t bytes) {
  const bool has_room = bytes <= bytes_left_;
  if (has_room) bytes_left_ -= bytes;
  return has_room;
}

// Drops the corners that are not on the sites' hull, and returns the others' widest turns.
std::vector<Turn> Origins::keep_hull(std::optional<std::size_t> budget) {
  Hull hull(*tangents_);
  std::mutex mutex;
  parallel_for(sites_.size(), 64, threads_, [&](std::size_t first, std::size_t last) {
    View view;
    for (std::size_t origin = first; origin < last; ++origin) {
      std::unique_ptr<Outlook> outlook = outlook_of(sites_[origin], view);
      const std::scoped_lock lock(mutex);
      hull.add(sites_[origin].at, outlook->sights);
      // An outlook saves more time for its size than a record, so they have the first claim.
      outlook->is_kept = claim(outlook->bytes());
      if (outlook->is_kept) outlooks_[origin] = std::move(outlook);
    }
  });

  std::vector<Turn> widest = hull.widest_turns();
  std::vector<bool> is_touched(ground_->mesh().vertices());
  std::vector<Passage> renumbered(widest.size(), none);
  for (Passage passage = 0, count = 0; passage < widest.size(); ++passage) {
    if (widest[passage] == 0) continue;
    is_touched[tangents_->vertex(passage / 2)] = true;
    renumbered[passage] = count++;
  }
  tangents_ = std::make_shared<Tangents>(
      ground_->mesh(), [&](Index vertex) { return is_touched[vertex]; }, budget);
  for (const std::unique_ptr<Outlook>& outlook : outlooks_) {
    if (!outlook) continue;
    bytes_left_ += outlook->bytes();
    std::erase_if(outlook->sights, [&](const Leg& sight) { return widest[sight.to] == 0; });
    for (Leg& sight : outlook->sights) sight.to = renumbered[sight.to];
    outlook->sights.shrink_to_fit();
    bytes_left_ -= outlook->bytes();
  }
  std::erase(widest, 0);
  return widest;
}

void Origins::search(Index origin, Source& source) {
  tangents_->start(source, sites_[origin], outlooks_[origin]->sights);
  while (source.radius() != endless) tangents_->widen(source);
}

// Every search is recorded and then replayed, so that it does not matter which records are kept.
void Origins::prepare(std::span<const Index> origins) {
  for (const Index origin : unkept_) {
    outlooks_[origin]->record.reset();
    if (!outlooks_[origin]->is_kept) outlooks_[origin].reset();
  }
  std::vector<Index> fresh(origins.begin(), origins.end());
  std::erase_if(fresh,
                [&](Index origin) { return outlooks_[origin] && outlooks_[origin]->record; });
  std::ranges::sort(fresh);
  fresh.erase(std::unique(fresh.begin(), fresh.end()), fresh.end());

  parallel_for(fresh.size(), 16, threads_, [&](std::size_t first, std::size_t last) {
    View view;
    Source source;
    for (const Index origin : std::span(fresh).subspan(first, last - first)) {
      if (!outlooks_[origin]) outlooks_[origin] = outlook_of(sites_[origin], view);
      if (!tangents_->is_complete()) continue;
      search(origin, source);
      outlooks_[origin]->record = tangents_->record_of(source);
    }
  });
  unkept_.clear();
  for (const Index origin : fresh) {
    const Outlook& outlook = *outlooks_[origin];
    if (!outlook.is_kept || !outlook.record || !claim(std::span(*outlook.record).size_bytes())) {
      unkept_.push_back(origin);
    }
  }
}

void Origins::load(Index origin, Paths& paths) {
  const Outlook& outlook = *outlooks_[origin];
  paths.horizon_ = &outlook.horizon;
  if (!outlook.record) return search(origin, paths.source_);
  tangents_->replay(paths.source_, sites_[origin], outlook.sights, *outlook.record);
}

// The hot loops are flattened, since a compiler stops inlining in a unit as large as this folder.
[[gnu::flatten, gnu::noinline]] void Origins::find_ways(
    Paths& paths, std::span<Traveller* const> travellers) const {
  const Mesh& mesh = tangents_->mesh();
  const Site& origin = paths.site();
  const Index water = mesh.water(origin.triangle());
  // Sorted by their Visibility, since a branch on it could not be predicted.
  std::array<std::array<Traveller*, Beams::most_travellers>, 3> sorted;  // NOLINT(*-member-init)
  std::array<std::size_t, 3> counts = {};
  const auto file = [&](Traveller* traveller, Visibility visibility) {
    const auto kind = static_cast<std::size_t>(visibility);
    sorted[kind][counts[kind]++] = traveller;
  };
  const auto those = [&](Visibility visibility) {
    const auto kind = static_cast<std::size_t>(visibility);
    return std::span(sorted[kind]).first(counts[kind]);
  };
  std::array<Visibility, Beams::most_travellers> visibilities;  // NOLINT(*-member-init)
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    visibilities[i] = paths.horizon_->visibility_of(travellers[i]->site.at);
  }
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    travellers[i]->way = {};
    if (mesh.water(travellers[i]->site.triangle()) == water) file(travellers[i], visibilities[i]);
  }
  for (Traveller* const traveller : those(Visibility::unsure)) {
    file(traveller, mesh.sees(traveller->site, origin) ? Visibility::visible : Visibility::hidden);
  }
  for (Traveller* const traveller : those(Visibility::visible)) {
    traveller->way.length = mesh.surface().distance(origin.at, traveller->site.at);
  }
  if (beams_) beams_->find_ways(paths.source_, those(Visibility::hidden), paths.scratch_);
  // A point on an edge lies in more than one triangle, and is rare enough to look for itself.
  for (Traveller* const traveller : those(Visibility::hidden)) {
    if (traveller->way.length == endless || traveller->site.location.on != Location::On::face) {
      traveller->way = way_by_looking(paths.source_, traveller->site);
    }
  }
}

// Each stage is done for all the travellers, so that the processor can overlap them.
[[gnu::flatten]] void Origins::move(Paths& paths, std::span<Traveller* const> travellers,
                                    std::span<const double> fractions) const {
  find_ways(paths, travellers);
  const Mesh& mesh = tangents_->mesh();
  const Site& origin = paths.site();
  std::array<Vec, Beams::most_travellers> ends;
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    const Site& site = travellers[i]->site;
    const Way& way = travellers[i]->way;
    if (mesh.water(site.triangle()) == mesh.water(origin.triangle())) {
      vouch_for(origin.at, site.at, way.length);
    }
    if (way.length == endless) continue;
    ends[i] = tangents_->advance(paths.source_, site.at, way, fractions[i] * way.length);
  }
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    if (travellers[i]->way.length != endless) ground_->move(*travellers[i], ends[i]);
  }
}

[[gnu::noinline]] Way Origins::way_by_looking(const Source& source, const Site& end) const {
  View view;
  tangents_->mesh().look_around(end, view);
  return source.way_by(tangents_->sights(end, view));
}

}  // namespace tessom::geo
