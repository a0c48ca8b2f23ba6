#include "tessom/geo/nearest_by_path.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/core/samples.h"
#include "tessom/geo/atlas.h"
#include "tessom/geo/path_finder.h"

namespace tessom {
namespace {

constexpr std::size_t rows_per_run = 256;

using geo::Chart;
using Ranked = std::pair<double, Unit>;

// One thread's search. It is handed on from run to run with what it has learnt of the coast.
class PathSearcher {
 public:
  PathSearcher(const Chart& chart, const std::vector<geo::Site>& sites) : path_finder_(chart) {
    for (const geo::Site& site : sites) targets_.push_back({site});
  }

  void start_from(const geo::Site& site) {
    at_ = site.at;
    path_finder_.start_from(site);
  }

  double length_to(Unit unit) { return path_finder_.way(targets_[unit]).length; }

  std::array<Ranked, 2> nearest_two() {
    by_chord_.clear();
    for (Unit unit = 0; unit < targets_.size(); ++unit) {
      by_chord_.emplace_back(geo::square(targets_[unit].site.at - at_), unit);
    }
    // No path is shorter than its chord, so only the first few in this order need one.
    std::make_heap(by_chord_.begin(), by_chord_.end(), std::greater<>());
    std::array<Ranked, 2> best = {{{geo::endless, no_unit}, {geo::endless, no_unit}}};
    for (; !by_chord_.empty(); by_chord_.pop_back()) {
      std::pop_heap(by_chord_.begin(), by_chord_.end(), std::greater<>());
      const auto [chord_square, unit] = by_chord_.back();
      if (std::sqrt(chord_square) > best[1].first * geo::margin) break;
      const Ranked found = {path_finder_.way(targets_[unit], best[1].first).length, unit};
      if (found.first != geo::endless && found < best[1]) best[1] = found;
      if (best[1] < best[0]) std::swap(best[0], best[1]);
    }
    return best;
  }

 private:
  geo::PathFinder path_finder_;
  geo::Vec at_;
  std::vector<geo::Target> targets_;
  std::vector<Ranked> by_chord_;
};

// Calls `visit(row, searcher)` for each row that has no missing value.
template <class Visit>
void search_rows(const Barriers& barriers, std::span<const Place> rows,
                 std::span<const Place> prototypes, std::size_t grain, std::size_t threads,
                 const Visit& visit) {
  check_rows(rows, barriers.coordinates());
  for (const Place prototype : prototypes) check(prototype, barriers.coordinates(), "a prototype");
  const geo::Atlas& atlas = barriers.atlas();
  atlas.with_chart(atlas.disc_round(rows, prototypes), [&](const Chart& chart) {
    std::vector<geo::Site> sites;
    for (const Place prototype : prototypes) sites.push_back(chart->sites_of(prototype).front());
    std::mutex idle_mutex;
    std::vector<std::unique_ptr<PathSearcher>> idle;
    parallel_for(rows.size(), grain, threads, [&](std::size_t first, std::size_t last) {
      std::unique_ptr<PathSearcher> searcher;
      if (const std::scoped_lock lock(idle_mutex); !idle.empty()) {
        searcher = std::move(idle.back());
        idle.pop_back();
      }
      if (!searcher) searcher = std::make_unique<PathSearcher>(chart, sites);
      for (std::size_t row = first; row < last; ++row) {
        if (has_missing(rows[row])) continue;
        searcher->start_from(chart->sites_of(rows[row]).front());
        visit(row, *searcher);
      }
      const std::scoped_lock lock(idle_mutex);
      idle.push_back(std::move(searcher));
    });
  });
}

double in_units(const Barriers& barriers, double length) {
  return length == geo::endless ? missing_value
                                : length * geo::Surface(barriers.coordinates()).unit();
}

std::size_t move_out(const geo::Ground& ground, std::span<Place> rows, std::size_t threads) {
  std::vector<Place> allowed(rows.begin(), rows.end());  // The rows must survive an OffChart.
  std::atomic<std::size_t> moved = 0;
  parallel_for(rows.size(), rows_per_run, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      if (has_missing(rows[row])) continue;
      allowed[row] = ground.nearest_allowed(rows[row]);
      if (allowed[row] != rows[row] && !ground.allows(rows[row])) ++moved;
    }
  });
  std::copy(allowed.begin(), allowed.end(), rows.begin());
  return moved;
}

}  // namespace

Placement nearest_by_path(const Barriers& barriers, std::span<const Place> rows,
                          std::span<const Place> prototypes, std::size_t threads) {
  const std::vector<Unit> no_units(rows.size(), no_unit);
  Placement found = {no_units, no_units, std::vector(rows.size(), double{missing_value}), {}, {}};
  search_rows(barriers, rows, prototypes, rows_per_run, threads,
              [&](std::size_t row, PathSearcher& searcher) {
                const auto best = searcher.nearest_two();
                found.winners[row] = best[0].second;
                found.runners_up[row] = best[1].second;
                found.distances[row] = in_units(barriers, best[0].first);
              });
  return found;
}

Matrix<double> path_lengths(const Barriers& barriers, std::span<const Place> rows,
                            std::span<const Place> prototypes, std::size_t threads) {
  Matrix<double> all(rows.size(), prototypes.size());
  std::ranges::fill(all.values(), missing_value);
  search_rows(barriers, rows, prototypes, grain_for(200 * prototypes.size()), threads,
              [&](std::size_t row, PathSearcher& searcher) {
                for (Unit unit = 0; unit < prototypes.size(); ++unit) {
                  all(row, unit) = in_units(barriers, searcher.length_to(unit));
                }
              });
  return all;
}

std::vector<double> path_lengths(const Barriers& barriers, std::span<const Place> rows,
                                 std::span<const Place> prototypes, UnitLists units,
                                 std::size_t threads) {
  std::vector<std::size_t> firsts = {0};
  for (const std::span<const Unit> list : units) firsts.push_back(firsts.back() + list.size());
  std::vector<double> lengths(firsts.back(), missing_value);
  search_rows(barriers, rows, prototypes, rows_per_run, threads,
              [&](std::size_t row, PathSearcher& searcher) {
                for (std::size_t next = firsts[row]; const Unit unit : units[row]) {
                  lengths[next++] = in_units(barriers, searcher.length_to(unit));
                }
              });
  return lengths;
}

std::vector<double> path_lengths(const Barriers& barriers, std::span<const Place> places,
                                 std::span<const std::array<Unit, 2>> pairs) {
  std::vector<std::vector<std::size_t>> pairs_from(places.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs_from[pairs[i][0]].push_back(i);
  std::vector<double> lengths(pairs.size());
  search_rows(barriers, places, places, rows_per_run, 1,
              [&](std::size_t from, PathSearcher& searcher) {
                for (const std::size_t i : pairs_from[from]) {
                  lengths[i] = in_units(barriers, searcher.length_to(pairs[i][1]));
                }
              });
  return lengths;
}

std::vector<double> least_straight_distances(std::span<const Place> rows,
                                             std::span<const Place> prototypes,
                                             Coordinates coordinates, std::size_t threads) {
  check_rows(rows, coordinates);
  const geo::Surface surface(coordinates);
  std::vector<geo::Vec> lifted;
  for (const Place prototype : prototypes) lifted.push_back(surface.lift(prototype));
  std::vector<double> distances(rows.size(), missing_value);
  if (lifted.empty()) return distances;
  const std::size_t grain = grain_for(8 * lifted.size());
  parallel_for(rows.size(), grain, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      if (has_missing(rows[row])) continue;
      const geo::Vec at = surface.lift(rows[row]);
      const auto is_nearer = [&](const geo::Vec& a, const geo::Vec& b) {
        return geo::square(a - at) < geo::square(b - at);
      };
      const geo::Vec& nearest = *std::min_element(lifted.begin(), lifted.end(), is_nearer);
      distances[row] = surface.unit() * surface.distance(at, nearest);
    }
  });
  return distances;
}

std::size_t move_out_of_regions(const Barriers& barriers, std::span<Place> rows,
                                std::size_t threads) {
  check_rows(rows, barriers.coordinates());
  const geo::Atlas& atlas = barriers.atlas();
  return atlas.with_chart(atlas.disc_round(rows),
                          [&](const Chart& chart) { return move_out(*chart, rows, threads); });
}

}  // namespace tessom
