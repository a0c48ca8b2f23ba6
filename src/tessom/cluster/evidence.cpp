#include "tessom/cluster/evidence.h"

#include <algorithm>
#include <cmath>

namespace tessom {
namespace {

// These were fitted to labelled tables, as docs/clusters.md describes. The first two, like
// `deep_valley`, are the scores that the tests must reach.
constexpr double thin_gap = 3.61;
constexpr double far_apart = 1.24;
constexpr double least_separation = 3.68;
constexpr double most_counted_rows = 35.47;
constexpr double most_counted_dimensions = 2.98;
constexpr double weight_of_dimensions = 1.51;
constexpr double weight_of_gain = 0.26;
constexpr double weight_of_inner = 1.21;
constexpr double weight_of_last_merge = 0.87;
constexpr double least_inner = 2.57;
constexpr double most_inner = 6.59;

// Strands that run side by side have few rows in any ball, but their gap shows all along them.
// Across a cut through even density, links grow at most with the square of the neighbours counted.
// Sides with no close link at all are apart (Maier, Hein and von Luxburg 2009). A single strand is
// not tested, since it breaks by chance.
double gap_between_strands(const Separation& found, const Contact& contact) {
  constexpr double growth = static_cast<double>(wide_neighbours) / close_neighbours;
  if (found.dimensions < 1.2) return 0;
  const double gap =
      shortfall(contact.close_links, contact.wide_links / (growth * growth)) / thin_gap;
  return contact.close_links == 0 ? std::max(gap, 1.2) : gap;
}

// The parts of a curve lie far apart at every scale, so in few dimensions the sides must lie
// further apart than their own parts do (the inconsistency of Zahn 1971). In many dimensions, the
// projection of one group is nearly normal (Diaconis and Freedman 1984), so less is enough.
double excess_separation(const Separation& found, double inner, double gain) {
  const double flatness = std::min(2 / found.dimensions, 1.0);
  const double expected =
      usual_separation * std::pow(inner / usual_separation, weight_of_inner * flatness);
  return std::log(found.distance / expected) * std::sqrt(std::min(found.rows, most_counted_rows)) +
         weight_of_dimensions * std::log(std::min(found.dimensions, most_counted_dimensions) / 2) +
         weight_of_gain * std::log(10 * std::min(gain, 10.0));
}

}  // namespace

Evidence evidence_of(const Separation& found, const Contact& contact, double inner, double gain) {
  Evidence evidence = {std::max(found.valley / deep_valley, gap_between_strands(found, contact))};
  if (found.distance > least_separation) {
    evidence.of_distance = 1 + (excess_separation(found, inner, gain) - far_apart) / 2;
  }
  return evidence;
}

double inner_separation(const Separation& found, double inner) {
  const double own = std::clamp(found.distance, least_inner, most_inner);
  return inner * std::pow(own / inner, weight_of_last_merge);
}

}  // namespace tessom
