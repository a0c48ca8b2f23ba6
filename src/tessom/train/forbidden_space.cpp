#include "tessom/train/forbidden_space.h"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/core/progress.h"

namespace tessom {
namespace {

constexpr std::size_t steps_per_batch = 512;

// With fewer, the threads would spend longer on meeting than they save.
constexpr std::size_t least_units_per_lane = 40;

}  // namespace

ForbiddenSpace::ForbiddenSpace(geo::Chart chart, std::span<const geo::Site> rows,
                               std::span<const geo::Site> start, RowStream stream,
                               std::size_t steps, double reach, std::size_t threads)
    : chart_(std::move(chart)),
      units_(start.size()),
      lanes_(std::clamp<std::size_t>(units_ / least_units_per_lane, 1,
                                     threads == 0 ? usable_cores() : threads)),
      stream_(std::move(stream)),
      steps_(steps) {
  std::vector<geo::Site> sites = distinct_sites(rows);
  for (std::size_t unit = 0; unit < units_; ++unit) {
    Lane& lane = lanes_[unit % lanes_.size()];
    lane.first_unit = unit % lanes_.size();
    chart_->move(lane.prototypes.emplace_back(geo::Traveller{{start[unit]}}), start[unit].at);
    sites.push_back(prototype(unit).site);
  }
  origins_.emplace(chart_, std::move(sites), reach, threads);
}

// Those of the rows that the stream will give.
std::vector<geo::Site> ForbiddenSpace::distinct_sites(std::span<const geo::Site> rows) {
  std::vector<std::size_t> met;
  origin_of_.assign(rows.size(), geo::none);
  RowStream ahead = stream_;
  for (std::size_t step = 0; step < steps_ && met.size() < ahead.rows_in_pass(); ++step) {
    if (step % ahead.rows_in_pass() == 0) Interruption::check();
    const std::size_t row = ahead.next();
    if (std::exchange(origin_of_[row], 0) == geo::none) met.push_back(row);
  }
  std::ranges::sort(met, {}, [&](std::size_t row) {
    return std::tuple(rows[row].at.x, rows[row].at.y, rows[row].at.z, row);
  });
  std::vector<geo::Site> sites;
  for (const std::size_t row : met) {
    if (sites.empty() || sites.back().at != rows[row].at) sites.push_back(rows[row]);
    origin_of_[row] = static_cast<geo::Index>(sites.size() - 1);
  }
  return sites;
}

void ForbiddenSpace::find_nearest(Lane& lane) const {
  std::vector<geo::Traveller>& prototypes = lane.prototypes;
  const geo::Vec at = lane.paths.site().at;
  lane.chords.resize(prototypes.size());
  std::size_t likeliest = 0;
  double least = geo::endless;
  for (std::size_t i = 0; i < prototypes.size(); ++i) {
    const double chord = lane.chords[i] = geo::square(prototypes[i].site.at - at);
    if (chord < least) std::tie(least, likeliest) = std::pair(chord, i);
  }
  const auto length_to = [&](std::size_t i) {
    origins_->find_ways(lane.paths, std::array{&prototypes[i]});
    return prototypes[i].way.length;
  };
  // No path is shorter than its chord, so the nearest chord's path rules out most others.
  std::pair best(length_to(likeliest), likeliest);
  for (std::size_t i = 0; i < prototypes.size(); ++i) {
    if (lane.chords[i] > best.first * best.first * geo::margin || i == likeliest) continue;
    best = std::min(best, {length_to(i), i});
  }
  lane.nearest = {best.first, static_cast<Unit>(lane.first_unit + best.second * lanes_.size())};
}

void ForbiddenSpace::make_moves(Lane& lane) const {
  constexpr std::size_t most = geo::Beams::most_travellers;
  std::array<geo::Traveller*, most> movers;  // NOLINT(*-member-init)
  std::array<double, most> fractions;        // NOLINT(*-member-init)
  const std::size_t stride = lanes_.size();
  std::size_t index = divide_up(first_moved_ - std::min(first_moved_, lane.first_unit), stride);
  std::size_t next = lane.first_unit + index * stride - first_moved_;
  while (next < fractions_.size()) {
    std::size_t count = 0;
    for (; count < most && next < fractions_.size(); next += stride, ++index) {
      movers[count] = &lane.prototypes[index];
      fractions[count] = fractions_[next];
      count += static_cast<std::size_t>(fractions_[next] != 0);
    }
    origins_->move(lane.paths, std::span(movers).first(count), fractions);
  }
}

Unit ForbiddenSpace::winner(std::size_t row) {
  const geo::Index origin = next_origin(row);
  const auto step_lane = [&](std::size_t index, std::size_t /*last*/) {
    make_moves(lanes_[index]);
    origins_->load(origin, lanes_[index].paths);
    find_nearest(lanes_[index]);
  };
  parallel_for(lanes_.size(), 1, lanes_.size(), std::cref(step_lane));
  fractions_.clear();
  const auto [length, unit] = std::ranges::min_element(lanes_, {}, &Lane::nearest)->nearest;
  const geo::Vec& at = lanes_[0].paths.site().at;
  origins_->vouch_for(at, at, 2 * length);
  return unit;
}

geo::Index ForbiddenSpace::next_origin(std::size_t row) {
  const std::size_t in_batch = step_ % steps_per_batch;
  if (in_batch == 0) {
    for (Lane& lane : lanes_) make_moves(lane);  // While the last row is still prepared.
    fractions_.clear();
    batch_.resize(std::min(steps_per_batch, steps_ - step_));
    for (geo::Index& origin : batch_) origin = origin_of_[stream_.next()];
    origins_->prepare(batch_);
  }
  if (step_++ == steps_ || batch_[in_batch] != origin_of_[row]) {
    fail("row {} is out of turn", row + 1);
  }
  return batch_[in_batch];
}

void ForbiddenSpace::move(std::size_t /*row*/, std::size_t first_unit,
                          std::span<const double> fractions) {
  origins_->refine(prototype(step_ % units_));
  first_moved_ = first_unit;
  fractions_.assign(fractions.begin(), fractions.end());
}

std::vector<Place> ForbiddenSpace::prototypes() {
  for (Lane& lane : lanes_) make_moves(lane);
  fractions_.clear();
  std::vector<Place> places(units_);
  for (std::size_t unit = 0; unit < units_; ++unit) {
    places[unit] = chart_->place_of(prototype(unit).site);
  }
  return places;
}

}  // namespace tessom
