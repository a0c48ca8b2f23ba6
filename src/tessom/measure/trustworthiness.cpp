// Trustworthiness and continuity (Venna and Kaski 2001). Of a row's k nearest rows in one space,
// each is charged by how far past k it ranks in the other. The rows of a unit tie on the lattice,
// so the charge is the mean over every order that the ties in each space could be put in.
#include <algorithm>
#include <cmath>

#include "tessom/measure/quality.h"

namespace tessom {
namespace {

// The mean of max(0, rank - k) over the ranks above `before`, up to and including `last`.
double mean_rank_excess(double before, double last, double k) {
  const auto up_to = [k](double rank) { return rank > k ? (rank - k) * (rank - k + 1) / 2 : 0; };
  return (up_to(last) - up_to(before)) / (last - before);
}

double intruders_charge(std::span<const double> chosen_by, std::span<const double> ranked_by,
                        std::size_t k) {
  std::vector<double> nearest(k);
  std::ranges::partial_sort_copy(chosen_by, nearest);
  const double edge = nearest.back();
  std::vector<std::size_t> chosen;
  double farthest = 0;
  for (std::size_t i = 0; i < chosen_by.size(); ++i) {
    if (chosen_by[i] > edge) continue;
    chosen.push_back(i);
    farthest = std::max(farthest, ranked_by[i]);
  }
  // Those at the edge share the places that are left.
  const auto places = static_cast<std::size_t>(std::ranges::count(nearest, edge));
  const double share =
      static_cast<double>(places) / static_cast<double>(chosen.size() - k + places);

  // Only rows as near as the farthest of those bear on their ranks.
  std::vector<double> ranked(ranked_by.size());
  ranked.erase(std::copy_if(ranked_by.begin(), ranked_by.end(), ranked.begin(),
                            [farthest](double apart) { return apart <= farthest; }),
               ranked.end());
  std::ranges::sort(ranked);
  double charge = 0;
  for (const std::size_t i : chosen) {
    const auto [first, last] = std::equal_range(ranked.begin(), ranked.end(), ranked_by[i]);
    charge += (chosen_by[i] < edge ? 1 : share) *
              mean_rank_excess(static_cast<double>(first - ranked.begin()),
                               static_cast<double>(last - ranked.begin()), static_cast<double>(k));
  }
  return charge;
}

PairMeasure neighbours_kept(const Mapped& mapped, const RowSample& sample, std::size_t k,
                            bool chosen_on_map) {
  if (k == 0 || k > most_neighbours(sample.size())) {
    return {{}, [](double /*mean*/) { return missing_value; }};
  }
  const auto of_row = [&, k, chosen_on_map](std::size_t row, std::span<const double> distances) {
    std::vector<double> in_data(distances.begin(), distances.end());
    const std::vector<double> units = lattice_distances(mapped.map.lattice, sample.winners[row]);
    std::vector<double> on_map(sample.size());
    for (std::size_t i = 0; i < on_map.size(); ++i) {
      on_map[i] = units[sample.winners[i]];
      if (std::isnan(in_data[i])) in_data[i] = HUGE_VAL;  // No column is known in both.
    }
    // The last row takes the place of the row itself.
    on_map[row] = on_map.back();
    on_map.pop_back();
    in_data[row] = in_data.back();
    in_data.pop_back();
    return chosen_on_map ? intruders_charge(on_map, in_data, k)
                         : intruders_charge(in_data, on_map, k);
  };
  const auto worst = static_cast<double>(k * (2 * sample.size() - 3 * k - 1)) / 2;
  return {of_row, [worst](double charge) { return 1 - charge / worst; }};
}

}  // namespace

PairMeasure trustworthiness(const Mapped& mapped, const RowSample& sample, std::size_t neighbours) {
  return neighbours_kept(mapped, sample, neighbours, true);
}

PairMeasure continuity(const Mapped& mapped, const RowSample& sample, std::size_t neighbours) {
  return neighbours_kept(mapped, sample, neighbours, false);
}

}  // namespace tessom
