#include "tessom/table/softening.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tessom/core/text.h"

namespace tessom {
namespace {

constexpr double heavy_kurtosis = 6;     // Twice that of a normal distribution.
constexpr double heavy_deviation = 1.5;  // In robust widths.
constexpr double straight_widths = 3;    // Within them, the soft scale is nearly straight.
constexpr double most_wild_share = 0.02;
constexpr double wild_leap = 5;

// The values that are not wild.
struct Bulk {
  double median = 0;
  double width = 0;  // Robust, and equal to the deviation for normal values.
  std::vector<Bin> bins;
};

// The median's own bin is left out, so that a column of mostly zeros has the width of the rest.
double robust_width(const std::vector<Bin>& bins, std::size_t middle) {
  std::vector<Bin> distances;
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const double distance = std::abs(bins[i].middle() - bins[middle].middle());
    if (i != middle) distances.push_back({bins[i].weight, distance, distance});
  }
  std::ranges::stable_sort(distances, {}, &Bin::least);
  return distances.empty() ? 0 : 1.4826 * distances[median_bin(distances)].least;
}

// How many bins at one end are wild. `tail` runs from that end to the median. A value is wild if it
// lies several times as far out as all but the last few. The more rows lie about as far out as it
// does, the farther they must lie, or they are a group.
std::size_t wild_bins(const std::vector<Bin>& tail, const Bulk& bulk, const Moments& moments) {
  const auto distance = [&](const Bin& bin) { return std::abs(bin.middle() - bulk.median); };
  std::size_t wild = 0;
  double left = std::max(most_wild_share * moments.weight, 2 * moments.one_row);
  while (wild + 1 < tail.size() && (left -= tail[wild].weight) >= 0) ++wild;
  const double reach = std::max(distance(tail[wild]), bulk.width);
  const auto is_wild = [&](double own) {
    double weight = 0;
    for (const Bin& bin : tail)
      weight += distance(bin) > own / 2 && distance(bin) < 2 * own ? bin.weight : 0;
    return own > wild_leap * std::sqrt(weight / moments.one_row) * reach;
  };
  while (wild > 0 &&
         !(distance(tail[wild - 1]) > wild_leap * reach && is_wild(distance(tail[wild - 1]))))
    --wild;
  return wild;
}

Bulk bulk_of(const std::vector<Bin>& bins, const Moments& moments) {
  const std::size_t middle = median_bin(bins);
  Bulk bulk = {bins[middle].middle(), robust_width(bins, middle), bins};
  if (!(moments.kurtosis() > heavy_kurtosis)) return bulk;
  const auto at = bins.begin() + static_cast<std::ptrdiff_t>(middle);
  const std::size_t low = wild_bins({bins.begin(), at + 1}, bulk, moments);
  const std::size_t high = wild_bins({bins.rbegin(), std::reverse_iterator(at)}, bulk, moments);
  bulk.bins.resize(bins.size() - high);
  bulk.bins.erase(bulk.bins.begin(), bulk.bins.begin() + static_cast<std::ptrdiff_t>(low));
  return bulk;
}

Moments moments_of(const Bulk& bulk, const Feature& feature) {
  Moments moments = {.origin = feature.softened(bulk.median)};
  for (const Bin& bin : bulk.bins) moments.add(feature.softened(bin.middle()), bin.weight);
  return moments;
}

bool is_heavy_tailed(const Bulk& bulk) {
  const Moments moments = moments_of(bulk, {});
  return moments.kurtosis() > heavy_kurtosis && moments.deviation() > heavy_deviation * bulk.width;
}

// Rows that share one value at an end, beyond a stretch as wide as all the others take. So do rows
// that share the only negative value.
bool is_code(const Bin& end, const std::vector<Bin>& others, const Moments& moments) {
  if (!end.is_one_value() || end.weight < 3 * moments.one_row) return false;
  if (others.size() < 4 && std::ranges::all_of(others, &Bin::is_one_value)) return false;
  const double least = others.front().least;
  const double greatest = others.back().greatest;
  return std::max(least - end.least, end.least - greatest) >= greatest - least ||
         (end.least < 0 && least >= 0);
}

}  // namespace

// The kurtosis is at least 1 plus the squared skewness, and only two values make them equal. A
// frequent code comes near to that, since beside it all the other values are as one.
bool may_have_far_values(const Moments& moments) {
  if (!moments.varies()) return false;
  const double skewness = moments.skewness();
  return moments.kurtosis() > heavy_kurtosis || moments.kurtosis() < 1.5 + skewness * skewness;
}

void soften(const std::vector<Bin>& bins, Feature& feature, Moments& moments) {
  if (!(moments.kurtosis() > heavy_kurtosis)) return;
  const Bulk bulk = bulk_of(bins, moments);
  if (is_heavy_tailed(bulk)) {
    feature.soft_centre = bulk.median;
    feature.soft_width = straight_widths * bulk.width;
  }
  const double least = bulk.bins.front().least;
  const double greatest = bulk.bins.back().greatest;
  if (least > moments.least) feature.low_limit = feature.softened(least);
  if (greatest < moments.greatest) feature.high_limit = feature.softened(greatest);
  if (feature.is_softened()) moments = moments_of(bulk, feature);
}

void add_far_values(const std::vector<Bin>& bins, const Moments& moments, const std::string& column,
                    std::vector<FarValue>& found) {
  const Bulk bulk = bulk_of(bins, moments);
  const std::vector<Bin>& tame = bulk.bins;
  const auto add = [&](double value, const Bin& end) {
    found.push_back({value, end.weight, column});
  };
  // A heavy tail's last value is often a few times the one before, and is no slip.
  const double ranges = is_heavy_tailed(bulk) ? 20 : 1;
  const double least_leap = ranges * (tame.back().greatest - tame.front().least);
  if (moments.least < tame.front().least - least_leap) add(moments.least, bins.front());
  if (moments.greatest > tame.back().greatest + least_leap) add(moments.greatest, bins.back());
  if (is_code(tame.front(), {tame.begin() + 1, tame.end()}, moments))
    add(tame.front().least, tame.front());
  if (is_code(tame.back(), {tame.begin(), tame.end() - 1}, moments))
    add(tame.back().least, tame.back());
}

std::string note_on(const std::vector<FarValue>& found) {
  constexpr std::size_t most_values = 4;
  struct Uses {
    double weight = 0;
    std::vector<std::string> columns;
  };
  std::map<double, Uses> by_value;
  for (const FarValue& each : found) {
    by_value[each.value].weight += each.weight;
    by_value[each.value].columns.push_back(each.column);
  }
  std::vector<std::pair<double, Uses>> values(by_value.begin(), by_value.end());
  std::ranges::stable_sort(values, std::greater(), [](auto& each) { return each.second.weight; });
  std::vector<std::string> parts;
  for (const auto& [value, uses] : values) {
    if (parts.size() == most_values) break;
    parts.push_back(format_number(value) + " in " + abridged(uses.columns, 4));
  }
  if (values.size() > most_values)
    parts.push_back(fmt::format("and {} more", values.size() - most_values));
  return fmt::format("{}: {}. If such a value means \"unknown\", give --missing={}",
                     far_values_heading, joined(parts, "; "), format_number(values.at(0).first));
}

}  // namespace tessom
