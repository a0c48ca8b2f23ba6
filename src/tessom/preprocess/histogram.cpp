#include "tessom/preprocess/histogram.h"

#include <bit>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include "tessom/core/parallel.h"

namespace tessom {
namespace {

constexpr std::size_t histogram_batch = 256;

}  // namespace

void Histogram::widen(std::size_t side, std::size_t key) {
  std::vector<Bin>& bins = sides_[side];
  std::size_t& first = firsts_[side];
  if (bins.empty()) first = key;
  if (key < first) {
    bins.insert(bins.begin(), first - key, {});
    first = key;
  }
  bins.resize(std::max(bins.size(), key - first + 1));
}

// Where a value lies is hard to predict, so nothing branches on that.
template <bool weighted>
void Histogram::add_values(const double* values, std::size_t step, std::size_t count,
                           const double* weights) {
  const double origin = origin_;
  double others[histogram_batch];  // The known values that are not at the origin.
  double other_weights[histogram_batch];
  std::size_t kept = 0;
  std::conditional_t<weighted, double, std::size_t> at_origin = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double distance = std::abs((others[kept] = values[i * step]) - origin);
    if constexpr (weighted) {
      other_weights[kept] = weights[i];
      if (weights[i] == 0) continue;
      at_origin += distance <= 0 ? weights[i] : 0;
    } else {
      at_origin += distance <= 0 ? 1 : 0;
    }
    kept += distance > 0 ? 1 : 0;
  }
  if (at_origin > 0) at_origin_ += {static_cast<double>(at_origin), origin, origin};

  std::array<std::span<Bin>, 2> bins = {sides_[0], sides_[1]};
  for (std::size_t i = 0; i < kept; ++i) {
    const double value = others[i];
    // A double's sign, and then its exponent and the first four bits of its fraction.
    const std::size_t bits = std::bit_cast<std::uint64_t>(origin - value) >> 48U;
    const std::size_t side = bits >> 15U;
    const std::size_t key = bits & 0x7FFFU;
    if (key - firsts_[side] >= bins[side].size()) [[unlikely]] {
      widen(side, key);
      bins[side] = sides_[side];
    }
    bins[side][key - firsts_[side]] += {weighted ? other_weights[i] : 1, value, value};
  }
}

void Histogram::add(const Matrix<double>& block, std::size_t column,
                    std::span<const double> weights) {
  for (std::size_t first = 0; first < block.rows(); first += histogram_batch) {
    const double* const values = &block.row(first)[column];
    const std::size_t count = std::min(histogram_batch, block.rows() - first);
    weights.empty() ? add_values<false>(values, block.columns(), count, nullptr)
                    : add_values<true>(values, block.columns(), count, &weights[first]);
  }
}

Histogram& Histogram::operator+=(const Histogram& other) {
  at_origin_ += other.at_origin_;
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    for (std::size_t key = other.firsts_[side]; const Bin& bin : other.sides_[side]) {
      if (key - firsts_[side] >= sides_[side].size()) widen(side, key);
      sides_[side][key++ - firsts_[side]] += bin;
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
    // Many histograms do not fit in the cache together, so each takes many rows at a time.
    const std::size_t step =
        std::clamp<std::size_t>(256, measures.block_rows(), 16 * measures.block_rows());
    for (; first < last; first += step) {
      const Matrix<double> block = measures.block(first, std::min(step, last - first));
      const auto some = std::span(weights).subspan(weights.empty() ? 0 : first);
      for (std::size_t k = 0; k < own.size(); ++k) own[k].add(block, k, some);
    }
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
