#include "tessom/preprocess/histogram.h"

#include <bit>
#include <cstdint>
#include <iterator>

#include "tessom/core/parallel.h"
#include "tessom/preprocess/moments.h"

namespace tessom {

Bin& Histogram::bin_at(std::size_t side, std::size_t key) {
  std::vector<Bin>& bins = sides_[side];
  std::size_t& first = firsts_[side];
  if (key - first < bins.size()) return bins[key - first];
  if (bins.empty()) first = key;
  if (key < first) {
    bins.insert(bins.begin(), first - key, {});
    first = key;
  }
  bins.resize(std::max(bins.size(), key - first + 1));
  return bins[key - first];
}

void Histogram::add(double value, double weight) {
  if (std::isnan(value)) return;
  const double offset = value - origin_;
  // A double's exponent, and the first four bits of its fraction.
  const std::size_t key = std::bit_cast<std::uint64_t>(std::abs(offset)) >> 48U;
  (offset == 0 ? at_origin_ : bin_at(offset > 0 ? 1 : 0, key)) += {weight, value, value};
}

Histogram& Histogram::operator+=(const Histogram& other) {
  at_origin_ += other.at_origin_;
  for (const std::size_t side : {0U, 1U}) {
    for (std::size_t key = other.firsts_[side]; const Bin& bin : other.sides_[side]) {
      bin_at(side, key++) += bin;
    }
  }
  return *this;
}

std::vector<Bin> Histogram::bins() const {
  std::vector<Bin> all(sides_[0].rbegin(), sides_[0].rend());
  all.push_back(at_origin_);
  std::ranges::copy(sides_[1], std::back_inserter(all));
  std::erase_if(all, [](const Bin& bin) { return bin.weight == 0; });
  return all;
}

void add_rows(const RawFeatures& measures, const std::vector<double>& weights, std::size_t threads,
              std::span<const double> origins, std::vector<Histogram>& histograms) {
  const std::size_t run_rows =
      std::max({divide_up(measures.rows(), 8), measures.block_rows(), std::size_t{4096}});
  std::vector runs(divide_up(measures.rows(), run_rows),
                   std::vector<Histogram>(origins.begin(), origins.end()));
  parallel_for(measures.rows(), run_rows, threads, [&](std::size_t first, std::size_t last) {
    std::vector<Histogram>& own = runs[first / run_rows];
    for_each_weighted(measures, weights, first, last, [&](auto row, double weight) {
      for (std::size_t k = 0; k < row.size(); ++k) own[k].add(row[k], weight);
    });
  });
  for (const std::vector<Histogram>& own : runs) {
    for (std::size_t k = 0; k < own.size(); ++k) histograms[k] += own[k];
  }
}

double weight_of(const std::vector<Bin>& bins) {
  double total = 0;
  for (const Bin& bin : bins) total += bin.weight;
  return total;
}

std::size_t median_bin(const std::vector<Bin>& bins) {
  double left = weight_of(bins) / 2;
  std::size_t at = 0;
  while (at + 1 < bins.size() && (left -= bins[at].weight) > 0) ++at;
  return at;
}

}  // namespace tessom
