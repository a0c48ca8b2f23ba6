#include "tessom/preprocess/moments.h"
#include "tessom/core/parallel.h"
#include "tessom/search/column_math.h"

#include <limits>

namespace tessom {

Moments Moments::about(double other_origin) const {
  const double shift = origin - other_origin;
  Moments moved = *this;
  moved.origin = other_origin;
  moved.sum += weight * shift;
  moved.squares += shift * (2 * sum + weight * shift);
  moved.cubes += shift * (3 * squares + shift * (3 * sum + weight * shift));
  moved.fourth_powers +=
      shift * (4 * cubes + shift * (6 * squares + shift * (4 * sum + weight * shift)));
  return moved;
}

double Moments::skewness() const {
  return about(mean()).cubes / weight / std::pow(deviation(), 3);
}

double Moments::kurtosis() const {
  return about(mean()).fourth_powers / weight / std::pow(deviation(), 4);
}

bool Moments::varies() const {
  const double range = greatest - least;
  if (!(range > 0) || range >= 1) return range > 0;  // Whole numbers are exact.
  // What rounding leaves of a difference that should be 0 is tiny, and has only a few bits.
  const auto is_residue = [](double value) {
    int exponent = 0;
    const double bits = std::ldexp(std::frexp(value, &exponent), 8);
    return std::abs(value) < 1e-9 && bits == std::floor(bits);
  };
  if (is_residue(least) && is_residue(greatest)) return false;
  // Text often keeps 15 digits of a double, and a float has 7.
  const auto is_float = [](double value) { return static_cast<float>(value) == value; };
  const double rounding =
      is_float(least) && is_float(greatest) ? 4 * std::numeric_limits<float>::epsilon() : 1e-13;
  return range > rounding * std::abs(least);
}

Moments& Moments::operator+=(const Moments& other) {
  if (other.weight == 0) return *this;
  if (weight == 0) return *this = other;
  const Moments added = other.about(origin);
  weight += added.weight;
  sum += added.sum;
  squares += added.squares;
  cubes += added.cubes;
  fourth_powers += added.fourth_powers;
  reach(other.least, other.at_least, other.greatest, other.at_greatest);
  one_row = std::min(one_row, other.one_row);
  return *this;
}

std::vector<std::array<std::size_t, 2>> origin_runs(std::size_t rows) {
  constexpr std::size_t count = 16;
  std::vector<std::array<std::size_t, 2>> runs;
  for (std::size_t run = 0; run < count; ++run) {
    const std::size_t first = rows * run / count;
    runs.push_back({first, std::min(first + 4, rows * (run + 1) / count)});
  }
  return runs;
}

void add_known_values(const RawFeatures& measures, const std::vector<double>& weights,
                      std::size_t first, std::size_t last, ValuesByFeature& values) {
  for_each_weighted(measures, weights, first, last, [&](auto row, double /*weight*/) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (!std::isnan(row[k])) values[k].push_back(row[k]);
    }
  });
}

std::vector<Moments> moments_about_medians(ValuesByFeature values) {
  std::vector<Moments> moments(values.size());
  for (std::size_t k = 0; k < moments.size(); ++k) {
    std::ranges::sort(values[k]);
    if (!values[k].empty()) moments[k].origin = values[k][values[k].size() / 2];
  }
  return moments;
}

namespace {

// A feature with no origin yet takes its first known value.
void find_origins(const Matrix<double>& block, std::span<const double> weights,
                  std::vector<double>& origins) {
  for (std::size_t k = 0; k < origins.size(); ++k) {
    for (std::size_t i = 0; std::isnan(origins[k]) && i < block.rows(); ++i) {
      if (weights.empty() || weights[i] > 0) origins[k] = block(i, k);
    }
  }
}

}  // namespace

void add_rows(const RawFeatures& measures, const std::vector<double>& weights, std::size_t threads,
              std::vector<Moments>& moments) {
  std::vector<double> origins(moments.size());
  std::ranges::transform(moments, origins.begin(), &Moments::origin);
  const std::size_t run_rows = rows_in_share(measures.rows(), measures.width());
  std::vector runs(divide_up(measures.rows(), run_rows), ColumnMoments(origins));
  parallel_for(measures.rows(), run_rows, threads, [&](std::size_t first, std::size_t last) {
    ColumnMoments& own = runs[first / run_rows];
    for (; first < last; first += measures.block_rows()) {
      const auto block = measures.block(first, std::min(measures.block_rows(), last - first));
      const auto some = std::span(weights).subspan(weights.empty() ? 0 : first);
      find_origins(block, some, own.origin);
      add_moments(block, some, own);
    }
  });
  for (const ColumnMoments& own : runs) {
    for (std::size_t k = 0; k < moments.size(); ++k) {
      moments[k] += {own.origin[k],    own.powers[0][k],   own.powers[1][k], own.powers[2][k],
                     own.powers[3][k], own.powers[4][k],   own.least[k],     own.greatest[k],
                     own.at_least[k],  own.at_greatest[k], own.one_row[k]};
    }
  }
}

}  // namespace tessom
