#include "tessom/preprocess/histogram.h"

#include <bit>
#include <cstdint>
#include <iterator>

#include "tessom/core/parallel.h"

namespace tessom {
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

void Histogram::add_to_side(std::size_t side, std::span<const std::uint8_t> rows,
                            const double* values, std::size_t step, const auto& weight) {
  const double origin = origin_;
  std::span<Bin> bins = sides_[side];
  std::size_t first_key = firsts_[side];
  for (const std::size_t i : rows) {
    if (weight(i) == 0) continue;
    const double value = values[i * step];
    // A double's exponent, and the first four bits of its fraction.
    const std::size_t key = std::bit_cast<std::uint64_t>(std::abs(value - origin)) >> 48U;
    if (key - first_key >= bins.size()) {
      widen(side, key);
      bins = sides_[side];
      first_key = firsts_[side];
    }
    bins[key - first_key] += {weight(i), value, value};
  }
}

// Which side a value is on is hard to predict, so each side's values are first gathered with no
// branch.
void Histogram::add(const Matrix<double>& block, std::size_t column,
                    std::span<const double> weights) {
  constexpr std::size_t batch = 256;
  const double origin = origin_;
  const std::size_t step = block.columns();
  for (std::size_t first = 0; first < block.rows(); first += batch) {
    const double* const values = &block.row(first)[column];
    const std::size_t count = std::min(batch, block.rows() - first);
    std::uint8_t rows[3][batch];  // Below the origin, above it, and at it.
    std::size_t counts[3] = {};
    for (std::size_t i = 0; i < count; ++i) {
      const double value = values[i * step];
      rows[0][counts[0]] = rows[1][counts[1]] = rows[2][counts[2]] = static_cast<std::uint8_t>(i);
      counts[0] += value < origin ? 1 : 0;
      counts[1] += value > origin ? 1 : 0;
      counts[2] += value == origin ? 1 : 0;
    }
    const auto weight = [&](std::size_t i) { return weights.empty() ? 1 : weights[first + i]; };
    double at_origin = weights.empty() ? static_cast<double>(counts[2]) : 0;
    for (std::size_t j = 0; !weights.empty() && j < counts[2]; ++j) at_origin += weight(rows[2][j]);
    if (at_origin > 0) at_origin_ += {at_origin, origin, origin};
    for (const std::size_t side : {0U, 1U}) {
      add_to_side(side, {rows[side], counts[side]}, values, step, weight);
    }
  }
}

Histogram& Histogram::operator+=(const Histogram& other) {
  at_origin_ += other.at_origin_;
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    for (std::size_t key = other.firsts_[side]; const Bin& bin : other.sides_[side]) {
      widen(side, key);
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
