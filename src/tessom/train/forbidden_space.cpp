#include "tessom/train/forbidden_space.h"

#include <algorithm>

namespace tessom {

ForbiddenSpace::ForbiddenSpace(geo::Chart chart, std::span<const Place> rows,
                               std::span<const Place> start)
    : rows_(rows), path_finder_(std::move(chart)), chords_(start.size()) {
  const geo::Ground& ground = path_finder_.ground();
  for (const Place place : start) {
    const geo::Site site = ground.sites_of(place).front();
    prototypes_.emplace_back(ground.settle_from(site, site.at));
  }
}

void ForbiddenSpace::turn_to(std::size_t row) {
  constexpr std::size_t most_kept_bytes = std::size_t{384} << 20U;
  if (source_ != nullptr && row == row_) return;
  if (source_ != nullptr && source_ != &spare_) kept_bytes_ += source_->bytes() - bytes_before_;
  row_ = row;
  const std::pair key(rows_[row].x, rows_[row].y);
  if (const auto kept = kept_.find(key); kept != kept_.end()) {
    source_ = &kept->second;
    bytes_before_ = source_->bytes();
    // Those that are kept go on growing as they search further.
    if (kept_bytes_ < 3 * most_kept_bytes / 2) return;
    kept_bytes_ -= bytes_before_;
    kept_.erase(kept);
  }
  const geo::Site site = path_finder_.ground().sites_of(rows_[row]).front();
  bytes_before_ = 0;
  spare_.restart(site);
  source_ = kept_bytes_ < most_kept_bytes ? &kept_.emplace(key, site).first->second : &spare_;
}

Unit ForbiddenSpace::winner(std::size_t row) {
  turn_to(row);
  for (std::size_t unit = 0; unit < prototypes_.size(); ++unit) {
    chords_[unit] = geo::square(prototypes_[unit].site().at - source_->site().at);
  }
  // No path is shorter than its chord, so the nearest chord's path rules out most others.
  const auto likeliest =
      static_cast<Unit>(std::min_element(chords_.begin(), chords_.end()) - chords_.begin());
  std::pair best(path_finder_.way(*source_, prototypes_[likeliest]).length, likeliest);
  for (Unit unit = 0; unit < prototypes_.size(); ++unit) {
    if (unit == likeliest || chords_[unit] > best.first * best.first * geo::margin) continue;
    best = std::min(best, {path_finder_.way(*source_, prototypes_[unit], best.first).length, unit});
  }
  return best.second;
}

void ForbiddenSpace::move(std::size_t row, std::size_t first_unit,
                          std::span<const double> fractions) {
  turn_to(row);
  for (std::size_t i = 0; i < fractions.size(); ++i) {
    if (fractions[i] == 0) continue;
    geo::Target& prototype = prototypes_[first_unit + i];
    const geo::Way way = path_finder_.way(*source_, prototype);
    if (way.length == geo::endless) continue;
    const geo::Vec at =
        path_finder_.advance(*source_, prototype.site().at, way, fractions[i] * way.length);
    prototype.move_to(path_finder_.ground().settle_from(prototype.site(), at));
  }
}

std::vector<Place> ForbiddenSpace::prototypes() const {
  std::vector<Place> places;
  places.reserve(prototypes_.size());
  for (const geo::Target& prototype : prototypes_) {
    places.push_back(path_finder_.ground().place_of(prototype.site()));
  }
  return places;
}

std::set<geo::Index> ForbiddenSpace::waters() const {
  std::set<geo::Index> all;
  for (const geo::Target& prototype : prototypes_) {
    all.insert(path_finder_.ground().mesh().water(prototype.site().triangle()));
  }
  return all;
}

}  // namespace tessom
