#include "tessom/train/forbidden.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/geo/atlas.h"
#include "tessom/train/forbidden_space.h"
#include "tessom/train/online.h"
#include "tessom/train/row_stream.h"

namespace tessom {
namespace {

using geo::Index;

// Largest remainders. Each water gets a run of units, so that few links join two waters.
std::map<Index, UnitRange> share_units(const Samples& samples, const std::vector<Index>& waters,
                                       std::size_t units) {
  double heaviest = 0;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    if (samples.counts(row)) heaviest = std::max(heaviest, samples.weight(row));
  }
  // Waters are taken in the order of their first rows, which is the same on any chart.
  std::vector<Index> order;
  std::map<Index, double> weights;
  double total = 0;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    if (!samples.counts(row)) continue;
    if (!weights.contains(waters[row])) order.push_back(waters[row]);
    weights[waters[row]] += samples.weight(row) / heaviest;
    total += samples.weight(row) / heaviest;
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

  std::map<Index, UnitRange> shares;
  for (std::size_t i = 0, first = 0; i < order.size(); first += counts[i++]) {
    shares[order[i]] = {first, first + counts[i]};
  }
  return shares;
}

// With one water these are the rows that starting_prototypes() draws.
std::vector<Place> sample_start(const Samples& samples, std::span<const Place> rows,
                                const std::vector<Index>& waters, std::size_t units,
                                std::uint64_t seed) {
  RowStream stream(samples, Order::random, ~seed);
  std::map<Index, UnitRange> unfilled = share_units(samples, waters, units);
  std::vector<Place> start(units);
  for (std::size_t filled = 0; filled < units;) {
    const std::size_t row = stream.next();
    UnitRange& range = unfilled[waters[row]];
    if (range.size() == 0) continue;
    start[range.first++] = rows[row];
    ++filled;
  }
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

// Each row's water, or none for a missing value.
std::vector<Index> waters_of(const geo::Chart& chart, std::span<const Place> rows) {
  geo::PathFinder path_finder(chart);
  std::map<Index, geo::Source> first_rows;
  std::vector<Index> waters(rows.size(), geo::none);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (has_missing(rows[row])) continue;
    geo::Target target(chart->sites_of(rows[row]).front());
    waters[row] = chart->mesh().water(target.site().triangle());
    if (chart->is_whole()) continue;
    // Two waters may join only where land was left out. A path between them then throws OffChart.
    path_finder.way(first_rows.try_emplace(waters[row], target.site()).first->second, target);
  }
  return waters;
}

std::vector<Place> train_on(const geo::Chart& chart, std::span<const Place> rows,
                            std::span<const double> weights, const Lattice& lattice,
                            const Training& training, std::span<const Place> start,
                            const Progress& progress) {
  // The online rule learns from its samples only which rows count, and their weights.
  std::vector<float> marks;
  marks.reserve(rows.size());
  for (const Place row : rows)
    marks.push_back(has_missing(row) ? static_cast<float>(missing_value) : 0);
  const std::vector<Index> waters = waters_of(chart, rows);
  const std::vector<Place> first =
      start.empty()
          ? sample_start(Samples(marks, 1, weights), rows, waters, lattice.units(), training.seed)
          : std::vector<Place>(start.begin(), start.end());
  ForbiddenSpace space(chart, rows, first);

  const std::set<Index> settled = space.waters();
  bool any_is_reached = false;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const bool is_reached = settled.contains(waters[row]);
    if (!is_reached) marks[row] = static_cast<float>(missing_value);
    any_is_reached = any_is_reached || is_reached;
  }
  if (!any_is_reached) fail("no path leads from any prototype of the start to any row");

  train_online(Samples(marks, 1, weights), lattice, training, space, progress);
  report(progress, 1);
  return space.prototypes();
}

}  // namespace

Training with_forbidden_defaults(Training training, const Lattice& lattice, std::size_t rows) {
  if (training.rule.value_or(Rule::online) != Rule::online) {
    fail("forbidden regions need the online rule, not --rule {}", name_of(*training.rule));
  }
  if (training.metric != Metric::euclidean) {
    fail("forbidden regions measure by path, not by --metric {}", name_of(training.metric));
  }
  if (training.init == Init::uniform) {
    fail("forbidden regions need a start on samples or from a file, not --init uniform");
  }
  training.rule = Rule::online;
  if (training.init == Init::pca) training.init = Init::samples;
  return with_defaults(training, lattice, rows);
}

std::vector<Place> train_forbidden(const Barriers& barriers, std::span<const Place> rows,
                                   std::span<const double> weights, const Lattice& lattice,
                                   const Training& training, std::span<const Place> start,
                                   const Progress& progress) {
  const Training chosen = with_forbidden_defaults(training, lattice, rows.size());
  check_rows(rows, barriers.coordinates());
  check_start(start, lattice, chosen, barriers.coordinates());

  const geo::Atlas& atlas = barriers.atlas();
  return atlas.with_chart(atlas.disc_round(rows, start), [&](const geo::Chart& chart) {
    return train_on(chart, rows, weights, lattice, chosen, start, progress);
  });
}

}  // namespace tessom
