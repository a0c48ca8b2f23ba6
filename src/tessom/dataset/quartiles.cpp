#include "tessom/dataset/quartiles.h"

#include <bit>

namespace tessom {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;
constexpr std::size_t features_in_a_pass = 256;

// Keys are in the order of their values.
std::uint64_t key_of(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return bits < sign_bit ? bits | sign_bit : ~bits;
}

double value_with_key(std::uint64_t key) {
  return std::bit_cast<double>(key < sign_bit ? ~key : key ^ sign_bit);
}

// As NumPy and R take it, with the lightest row counting as one.
double quartile_rank(const Moments& moments, std::size_t quartile) {
  return static_cast<double>(quartile + 1) / 4 * (moments.weight / moments.one_row - 1);
}

// The bin that holds the value with `below` of the weight under it, which is lessened by the bins
// before. Where rounding leaves it beyond them all, the last that has any.
std::size_t bin_holding(std::span<const double> bins, double& below) {
  std::size_t found = 0;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    if (bins[bin] == 0) continue;
    if (bin != found) below -= bins[found];
    found = bin;
    if (below < bins[bin]) break;
  }
  return found;
}

void add_quartiles(Dataset& rows, BinsRequest ask, std::span<const Moments> moments,
                   std::vector<Quartiles>& quartiles) {
  std::vector<double> below;
  for (const Moments& each : moments) {
    ask.origins.push_back(each.origin);
    for (std::size_t quartile = 0; quartile < 3; ++quartile) {
      below.push_back(std::floor(quartile_rank(each, quartile)) * each.one_row);
      below.push_back(std::ceil(quartile_rank(each, quartile)) * each.one_row);
    }
  }
  ask.prefixes.resize(below.size());
  for (; ask.known_bytes < sizeof(double); ++ask.known_bytes) {
    const std::vector<double> bins = rows.sum(ask);
    for (std::size_t i = 0; i < below.size(); ++i) {
      const auto own = std::span(bins).subspan(i * BinsRequest::bins, BinsRequest::bins);
      ask.prefixes[i] = ask.prefixes[i] << 8U | bin_holding(own, below[i]);
    }
  }
  for (auto key = ask.prefixes.begin(); const Moments& each : moments) {
    Quartiles& found = quartiles.emplace_back();
    for (std::size_t quartile = 0; quartile < 3; ++quartile, key += 2) {
      const double rank = quartile_rank(each, quartile);
      if (each.weight == 0) continue;
      found[quartile] =
          std::lerp(value_with_key(key[0]), value_with_key(key[1]), rank - std::floor(rank));
    }
  }
}

}  // namespace

std::vector<Quartiles> quartiles_of(Dataset& rows, const Preparation& preparation,
                                    const std::vector<Moments>& moments) {
  std::vector<Quartiles> quartiles;
  for (std::size_t first = 0; first < moments.size(); first += features_in_a_pass) {
    const std::size_t count = std::min(features_in_a_pass, moments.size() - first);
    add_quartiles(rows, {preparation, first, {}, {}}, std::span(moments).subspan(first, count),
                  quartiles);
  }
  return quartiles;
}

void add_to_bins(const RawFeatures& measures, const std::vector<double>& weights,
                 const BinsRequest& ask, std::vector<double>& bins) {
  const std::size_t unknown_bits = 56 - 8 * ask.known_bytes;
  for_each_weighted(measures, weights, 0, measures.rows(), [&](auto row, double weight) {
    for (std::size_t k = 0; k < ask.origins.size(); ++k) {
      const double offset = row[ask.first_feature + k] - ask.origins[k];
      if (std::isnan(offset)) continue;
      const std::uint64_t start = key_of(offset) >> unknown_bits;
      for (std::size_t i = k * BinsRequest::ranks; i < (k + 1) * BinsRequest::ranks; ++i) {
        if (start >> 8U == ask.prefixes[i]) bins[i * BinsRequest::bins + (start & 255U)] += weight;
      }
    }
  });
}

}  // namespace tessom
