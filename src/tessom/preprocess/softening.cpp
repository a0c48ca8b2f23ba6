#include "tessom/preprocess/softening.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "tessom/core/text.h"

namespace tessom {
namespace {

constexpr double heavy_kurtosis = 6;     // Twice that of a normal distribution.
constexpr double heavy_deviation = 1.5;  // In robust widths.
constexpr double straight_widths = 3;    // Within them, the soft scale is nearly straight.
constexpr double most_outer_share = 0.02;
constexpr double most_cut_off_share = 1.0 / 16;
constexpr double fewest_in_group = 10;
constexpr std::size_t most_codes = 3;  // At each end.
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

// The next two count the wild bins at one end. `tail` runs from that end to the median.
//
// Beyond an empty stretch, unless they are a group: many different values, as close as the rest.
std::size_t cut_off_bins(const std::vector<Bin>& tail, const Bulk& bulk, const Moments& moments) {
  const auto distance = [&](const Bin& bin) { return std::abs(bin.middle() - bulk.median); };
  std::size_t wild = 0;
  Bin beyond;
  for (std::size_t i = 0; i + 1 < tail.size(); ++i) {
    if ((beyond += tail[i]).weight > most_cut_off_share * moments.weight) break;
    const double reach = std::max(distance(tail[i + 1]), bulk.width);
    const bool is_group = beyond.weight >= fewest_in_group * moments.one_row &&
                          !beyond.is_one_value() &&
                          beyond.greatest - beyond.least < wild_leap * reach;
    if (distance(tail[i]) > wild_leap * reach && !is_group) wild = i + 1;
  }
  return wild;
}

// Several times as far out as all but the last few rows. The more rows lie about as far out, the
// farther they must lie, or they are the end of a tail.
std::size_t stray_bins(const std::vector<Bin>& tail, const Bulk& bulk, const Moments& moments) {
  const auto distance = [&](const Bin& bin) { return std::abs(bin.middle() - bulk.median); };
  std::size_t wild = 0;
  double left = std::max(most_outer_share * moments.weight, 2 * moments.one_row);
  while (wild + 1 < tail.size() && (left -= tail[wild].weight) >= 0) ++wild;
  const double reach = std::max(distance(tail[wild]), bulk.width);
  const auto is_wild = [&](double own) {
    double weight = 0;
    for (const Bin& bin : tail) {
      weight += distance(bin) > own / 2 && distance(bin) < 2 * own ? bin.weight : 0;
    }
    return own > wild_leap * std::sqrt(weight / moments.one_row) * reach;
  };
  while (wild > 0 &&
         !(distance(tail[wild - 1]) > wild_leap * reach && is_wild(distance(tail[wild - 1])))) {
    --wild;
  }
  return wild;
}

Bulk bulk_of(const std::vector<Bin>& bins, const Moments& moments) {
  const std::size_t middle = median_bin(bins);
  Bulk bulk = {bins[middle].middle(), robust_width(bins, middle), bins};
  if (!(moments.kurtosis() > heavy_kurtosis)) return bulk;
  const auto at = bins.begin() + static_cast<std::ptrdiff_t>(middle);
  const auto wild_bins = [&](const std::vector<Bin>& tail) {
    return std::max(cut_off_bins(tail, bulk, moments), stray_bins(tail, bulk, moments));
  };
  const std::size_t low = wild_bins({bins.begin(), at + 1});
  const std::size_t high = wild_bins({bins.rbegin(), std::reverse_iterator(at)});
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

// One value, or two such as 998 and 999. A code is large, negative or 0.
bool may_be_code(const Bin& bin) {
  const bool is_whole = bin.least == std::floor(bin.least);
  return (bin.is_one_value() || (is_whole && bin.greatest == bin.least + 1)) &&
         (std::abs(bin.least) >= 9 || (is_whole && bin.greatest <= 0));
}

// Whether the first `low` bins and the last `high` are codes: values that rows share, beyond a
// stretch as wide as all the others take. So are the only negative values.
bool are_codes(std::span<const Bin> bins, std::size_t low, std::size_t high,
               const Moments& moments) {
  if (low + high >= bins.size()) return false;
  const std::span<const Bin> others = bins.subspan(low, bins.size() - low - high);
  const double least = others.front().least;
  const double greatest = others.back().greatest;
  // Among a few values, such as 0, 1 and 2, a code must stand out more.
  const bool are_few = others.size() < 4 && std::ranges::all_of(others, &Bin::is_one_value);
  const auto stand_apart = [&](std::span<const Bin> codes) {
    Bin all;
    for (const Bin& bin : codes) all += bin;
    const double stretch = std::max(least - all.greatest, all.least - greatest);
    const bool is_apart = stretch >= (are_few ? 4 : 1) * (greatest - least) ||
                          (!are_few && all.greatest < 0 && least >= 0);
    return codes.empty() ||
           (is_apart && std::ranges::all_of(codes, may_be_code) &&
            std::ranges::min(codes, {}, &Bin::weight).weight >= 3 * moments.one_row);
  };
  return greatest > least && stand_apart(bins.first(low)) && stand_apart(bins.last(high));
}

std::vector<Bin> codes_among(const std::vector<Bin>& bins, const Moments& moments) {
  for (std::size_t count = 2 * most_codes; count > 0; --count) {
    for (std::size_t low = count - std::min(count, most_codes); low <= std::min(count, most_codes);
         ++low) {
      if (!are_codes(bins, low, count - low, moments)) continue;
      std::vector<Bin> codes(bins.begin(), bins.begin() + static_cast<std::ptrdiff_t>(low));
      codes.insert(codes.end(), bins.end() - static_cast<std::ptrdiff_t>(count - low), bins.end());
      return codes;
    }
  }
  return {};
}

}  // namespace

// The kurtosis is at least 1 plus the squared skewness, and only two values make them equal. A
// frequent code comes near to that, since beside it all the other values are as one.
bool may_have_far_values(const Moments& moments) {
  if (!moments.varies()) return false;
  const double skewness = moments.skewness();
  const bool has_pile = std::max(moments.at_least, moments.at_greatest) >=
                        std::max(3 * moments.one_row, moments.weight / 100);
  return has_pile || moments.kurtosis() > heavy_kurtosis ||
         moments.kurtosis() < 1.5 + skewness * skewness;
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
  for (const Bin& code : codes_among(tame, moments)) {
    add(code.greatest, code);
    if (!code.is_one_value()) add(code.least, code);
  }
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
  std::vector<std::string> likeliest;
  for (const auto& [value, uses] : values) {
    if (parts.size() == most_values) break;
    if (likeliest.empty() || uses.weight >= 3) likeliest.push_back(format_number(value));
    parts.push_back(format_number(value) + " in " + abridged(uses.columns, 4));
  }
  if (values.size() > most_values) {
    parts.push_back(fmt::format("and {} more", values.size() - most_values));
  }
  return fmt::format("{}: {}. If such a value means \"unknown\", give ⟦missing={}⟧",
                     far_values_heading, joined(parts, "; "), joined(likeliest, ","));
}

}  // namespace tessom
