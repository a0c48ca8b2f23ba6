#include "tessom/core/sparse_tally.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/core/prefetch.h"

namespace tessom {
namespace {

// A sum of sparse rows, which is read and cleared in time for the columns that were touched.
class SparseAccumulator {
 public:
  explicit SparseAccumulator(std::size_t columns)
      : sums_(columns), touched_(divide_up(columns, 64)) {}

  void add(const SparseRow& row, double strength) {
    const double factor = strength * row.scale;
    for (const auto [column, value] : row.nonzeros()) {
      sums_[column] += factor * value;
      touched_[column / 64] |= std::uint64_t{1} << (column % 64);
    }
  }

  Nonzeros take() {
    std::size_t count = 0;
    for (const std::uint64_t word : touched_) {
      count += static_cast<std::size_t>(std::popcount(word));
    }
    Nonzeros taken(count);
    Nonzero* next = taken.data();
    for (std::uint32_t word = 0; word < touched_.size(); ++word) {
      for (std::uint64_t bits = std::exchange(touched_[word], 0); bits != 0; bits &= bits - 1) {
        const std::uint32_t column = 64 * word + static_cast<std::uint32_t>(std::countr_zero(bits));
        *next++ = {column, static_cast<float>(std::exchange(sums_[column], 0))};
      }
    }
    return taken;
  }

 private:
  std::vector<double> sums_;
  std::vector<std::uint64_t> touched_;
};

}  // namespace

SparseTally::SparseTally(const SparseRows& rows, std::span<const double> weights,
                         std::span<const Unit> winners, std::size_t units, std::size_t threads) {
  std::vector<std::vector<Term>> terms(units);
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (winners[row] == no_unit) continue;
    terms[winners[row]].push_back({row, weights.empty() ? 1 : weights[row]});
  }
  add_up(rows, terms, threads);
}

SparseTally::SparseTally(const SparseRows& rows, std::span<const double> weights,
                         std::span<const RowPulls> pulls, const Prototypes& prototypes,
                         std::size_t threads)
    : pulled_(&prototypes) {
  std::vector<std::vector<Term>> terms(prototypes.rows());
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (const auto [unit, strength] : pulls[row]) {
      if (unit == no_unit) continue;
      terms[unit].push_back({row, (weights.empty() ? 1 : weights[row]) * strength});
    }
  }
  add_up(rows, terms, threads);
}

void SparseTally::add_up(const SparseRows& rows, const std::vector<std::vector<Term>>& terms,
                         std::size_t threads) {
  units_.resize(terms.size());
  parallel_for(terms.size(), divide_up(terms.size(), 32), threads, [&](auto first, auto last) {
    SparseAccumulator sum(rows.columns());
    for (std::size_t unit = first; unit < last; ++unit) {
      UnitTotals& totals = units_[unit];
      const std::vector<Term>& own = terms[unit];
      for (const Term& term : own) {
        totals.weight += std::abs(term.strength);
        totals.strength += term.strength;
      }
      if (totals.weight == 0) continue;
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (i + 2 < own.size()) hwy::Prefetch(rows.row(own[i + 2].row).first);
        sum.add(rows.row(own[i].row), own[i].strength / totals.weight);
      }
      totals.means = sum.take();
    }
  });
}

void SparseTally::for_each_slice(std::size_t first, std::size_t last, std::size_t width,
                                 const std::function<void(Tally&, std::size_t)>& visit) const {
  std::vector<Nonzeros::const_iterator> nexts;
  nexts.reserve(units_.size());
  for (const UnitTotals& unit : units_) {
    nexts.push_back(std::ranges::lower_bound(unit.means, first, {}, &Nonzero::column));
  }
  Tally slice(units_.size(), width, false);
  for (; first < last; first += width) {
    if (last - first < width) slice = Tally(units_.size(), width = last - first, false);
    for (std::size_t unit = 0; unit < units_.size(); ++unit) {
      const auto& [means, weight, strength] = units_[unit];
      double* const sums = slice.totals().row(unit).data();
      if (pulled_ != nullptr) {
        prefetch(pulled_->row(std::min(unit + 8, units_.size() - 1)).subspan(first, width));
        const float* const from = &pulled_->row(unit)[first];
        std::transform(from, from + width, sums, [by = -strength](float w) { return by * w; });
      } else {
        std::fill_n(sums, width, 0.0);
      }
      sums[width] = weight;
      for (auto& next = nexts[unit]; next != means.end() && next->column < first + width; ++next) {
        sums[next->column - first] += weight * next->value;
      }
    }
    visit(slice, first);
  }
}

void SparseTally::write_to(Tally& whole) const {
  const std::size_t columns = whole.totals().columns() - 1;
  for_each_slice(0, columns, columns,
                 [&](Tally& all, std::size_t /*first*/) { whole = std::move(all); });
}

}  // namespace tessom
