#include "tessom/train/forbidden.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/geo/atlas.h"
#include "tessom/geo/path_finder.h"
#include "tessom/train/forbidden_space.h"
#include "tessom/train/online.h"
#include "tessom/train/row_stream.h"
#include "tessom/train/sparse_weights.h"
#include "tessom/train/start.h"

namespace tessom {
namespace {

using geo::Index;

// Each water that has no unit takes one from the water that has most, the heaviest first. A quarter
// of the units may move so.
void reach_every_water(const std::vector<std::pair<double, std::size_t>>& shortfalls,
                       std::vector<std::size_t>& counts) {
  std::size_t spare = divide_up(std::reduce(counts.begin(), counts.end()), 4);
  for (const auto& [shortfall, water] : shortfalls) {
    if (counts[water] > 0) continue;
    std::size_t& most = *std::ranges::max_element(counts);
    if (most == 1 || spare-- == 0) return;
    --most;
    counts[water] = 1;
  }
}

// Largest remainders. Each water gets a run of units, so that few links join two waters.
std::map<Index, UnitRange> share_units(const std::vector<std::size_t>& usable,
                                       std::span<const double> row_weights,
                                       const std::vector<Index>& waters, std::size_t units,
                                       bool refines) {
  const auto weight = [&](std::size_t row) { return row_weights.empty() ? 1 : row_weights[row]; };
  double heaviest = 0;
  for (const std::size_t row : usable) heaviest = std::max(heaviest, weight(row));
  // Waters are taken in the order of their first rows, which is the same on any chart.
  std::vector<Index> order;
  std::map<Index, double> weights;
  double total = 0;
  for (const std::size_t row : usable) {
    if (!weights.contains(waters[row])) order.push_back(waters[row]);
    weights[waters[row]] += weight(row) / heaviest;
    total += weight(row) / heaviest;
  }

  std::vector<std::size_t> counts;
  std::vector<std::pair<double, std::size_t>> shortfalls;
  for (const Index water : order) {
    const double due = static_cast<double>(units) * weights[water] / total;
    shortfalls.emplace_back(std::floor(due) - due, counts.size());
    counts.push_back(static_cast<std::size_t>(due));
  }
  std::sort(shortfalls.begin(), shortfalls.end());
  const std::size_t given = std::reduce(counts.begin(), counts.end());
  for (std::size_t i = 0; given + i < units; ++i) ++counts[shortfalls[i].second];
  if (refines) reach_every_water(shortfalls, counts);

  std::map<Index, UnitRange> shares;
  for (std::size_t i = 0, first = 0; i < order.size(); first += counts[i++]) {
    shares[order[i]] = {first, first + counts[i]};
  }
  return shares;
}

// With one water these are the rows that starting_prototypes() draws.
std::vector<Place> sample_start(const std::vector<std::size_t>& usable,
                                std::span<const double> weights, std::span<const Place> rows,
                                const std::vector<Index>& waters, std::size_t units,
                                const Training& training) {
  RowStream stream(usable, weights, Order::random, seed_for_start(training.seed));
  std::map<Index, UnitRange> unfilled =
      share_units(usable, weights, waters, units, training.refine.value());
  std::vector<Place> start(units);
  std::size_t filled = 0;
  const auto offer = [&](std::size_t row) {
    UnitRange& range = unfilled[waters[row]];
    if (range.size() == 0) return;
    start[range.first++] = rows[row];
    ++filled;
  };
  // A water with one unit may have too little weight ever to be drawn.
  for (const std::size_t row : usable) {
    if (training.refine.value() && unfilled[waters[row]].size() == 1) offer(row);
  }
  while (filled < units) offer(stream.next());
  return start;
}

void check_start(std::span<const Place> start, const Lattice& lattice, const Training& training,
                 Coordinates coordinates) {
  if (start.empty() && training.init == Init::file) {
    fail("a start from a file needs the file's path in place of 'file'");
  }
  if (!start.empty() && start.size() != lattice.units()) {
    fail("the start has {} prototypes, but the map needs {}", start.size(), lattice.units());
  }
  for (const Place place : start) check(place, coordinates, "a prototype of the start");
}

// The site of each row that has no missing value.
std::vector<geo::Site> sites_of_rows(const geo::Ground& ground, std::span<const Place> rows,
                                     std::size_t threads) {
  std::vector<geo::Site> sites(rows.size());
  parallel_for(rows.size(), grain_for(200), threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      if (!has_missing(rows[row])) sites[row] = ground.sites_of(rows[row]).front();
    }
  });
  return sites;
}

// Each row's water, or none for a missing value.
std::vector<Index> waters_of(const geo::Chart& chart, std::span<const geo::Site> sites) {
  std::vector<Index> waters(sites.size(), geo::none);
  std::map<Index, std::vector<std::size_t>> rows_in;
  for (std::size_t row = 0; row < sites.size(); ++row) {
    if (sites[row].location.edge == geo::none) continue;
    waters[row] = chart->mesh().water(sites[row].triangle());
    if (!chart->is_whole()) rows_in[waters[row]].push_back(row);
  }
  if (chart->is_whole()) return waters;
  // Two waters may join only where land was left out. A path between them then throws OffChart.
  geo::PathFinder path_finder(chart);
  for (const auto& [water, rows] : rows_in) {
    path_finder.start_from(sites[rows.front()]);
    for (const std::size_t row : rows) {
      geo::Target target = {sites[row]};
      path_finder.way(target);
    }
  }
  return waters;
}

std::vector<Place> train_on(const geo::Chart& chart, std::span<const Place> rows,
                            std::span<const double> weights, const Lattice& lattice,
                            const Training& training, std::span<const Place> start,
                            const Observer& observer) {
  const PoolScope helpers;
  std::vector<std::size_t> usable;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!has_missing(rows[row]) && (weights.empty() || weights[row] > 0)) usable.push_back(row);
  }
  const std::vector<geo::Site> sites = sites_of_rows(*chart, rows, training.threads);
  const std::vector<Index> waters = waters_of(chart, sites);
  const std::vector<geo::Site> first = sites_of_rows(
      *chart,
      start.empty() ? sample_start(usable, weights, rows, waters, lattice.units(), training)
                    : start,
      training.threads);

  std::set<Index> settled;
  for (const geo::Site& site : first) settled.insert(chart->mesh().water(site.triangle()));
  std::erase_if(usable, [&](std::size_t row) { return !settled.contains(waters[row]); });
  if (usable.empty()) fail("no path leads from any prototype of the start to any row");
  std::vector<double> favoured;
  if (training.refine.value()) {
    favoured = favouring_sparse_rows(sites, usable, weights, lattice.units(), training);
    weights = favoured;
  }
  const RowStream stream(usable, weights, training.order, training.seed);
  const std::size_t steps = training.steps ? *training.steps : *training.epochs * usable.size();
  // Straight ways need twice the spread of the rows, and the rest is for detours.
  for (double reach = 3;; reach *= 2) {
    try {
      ForbiddenSpace space(chart, sites, first, stream, steps, reach, training.threads);
      train_online(stream, lattice, training, space, observer,
                   [&] { return Points{.exact = as_matrix(space.prototypes())}; });
      report(observer.progress, 1);
      return space.prototypes();
    } catch (const geo::OutOfReach&) {
      continue;
    }
  }
}

}  // namespace

Training with_forbidden_defaults(Training training, const Lattice& lattice, std::size_t rows) {
  if (training.rule.value_or(Rule::online) != Rule::online) {
    fail("forbidden regions need the online rule, not ⟦rule={}⟧", name_of(*training.rule));
  }
  if (training.metric != Metric::euclidean) {
    fail("forbidden regions measure by path, not by ⟦metric={}⟧", name_of(training.metric));
  }
  if (training.init == Init::uniform) {
    fail("forbidden regions need a start on samples or from a file, not ⟦init=uniform⟧");
  }
  training.rule = Rule::online;
  if (training.init == Init::pca) training.init = Init::samples;
  // The batch rule's refinement needs means, which paths lack. Here it has a meaning of its own.
  const bool refines = std::exchange(training.refine, false).value_or(!training.sigma);
  Training chosen = with_defaults(training, lattice, rows);
  chosen.refine = refines;
  if (refines && !training.sigma) {
    // In the end a winner barely moves its neighbours, so they no longer hold it back from its
    // rows.
    constexpr double narrowing = 3.0 / 7;
    chosen.sigma->end = std::round(100 * narrowing * chosen.sigma->end) / 100;
    if (!training.rate) chosen.rate->end = 0.03;
  }
  return chosen;
}

std::vector<Place> train_forbidden(const Barriers& barriers, std::span<const Place> rows,
                                   std::span<const double> weights, const Lattice& lattice,
                                   const Training& training, std::span<const Place> start,
                                   const Observer& observer) {
  if (!weights.empty() && weights.size() != rows.size()) {
    fail("there are {} weights for {} rows", weights.size(), rows.size());
  }
  const Training chosen = with_forbidden_defaults(training, lattice, rows.size());
  check_rows(rows, barriers.coordinates());
  check_start(start, lattice, chosen, barriers.coordinates());

  const geo::Atlas& atlas = barriers.atlas();
  return atlas.with_chart(atlas.disc_round(rows, start), [&](const geo::Chart& chart) {
    return train_on(chart, rows, weights, lattice, chosen, start, observer);
  });
}

std::vector<Place> as_places(const Matrix<double>& values) {
  std::vector<Place> places(values.rows());
  for (std::size_t row = 0; row < places.size(); ++row) {
    places[row] = {values(row, 0), values(row, 1)};
  }
  return places;
}

Matrix<double> as_matrix(const std::vector<Place>& places) {
  Matrix<double> values(places.size(), 2);
  for (std::size_t row = 0; row < places.size(); ++row) {
    values(row, 0) = places[row].x;
    values(row, 1) = places[row].y;
  }
  return values;
}

}  // namespace tessom
