// A tally of sparse rows. In full it would take twice the memory of the prototypes, so it is held
// sparse, and written out a few columns at a time.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "tessom/core/sparse_rows.h"
#include "tessom/core/tally.h"

namespace tessom {

class SparseTally {
 public:
  // As Tally::count(). `weights` is empty or has one for each row.
  SparseTally(const SparseRows& rows, std::span<const double> weights,
              std::span<const Unit> winners, std::size_t units, std::size_t threads);
  // It borrows the prototypes. A column of them must not change until it has been written out.
  SparseTally(const SparseRows& rows, std::span<const double> weights,
              std::span<const RowPulls> pulls, const Prototypes& prototypes, std::size_t threads);

  // Calls `visit(tally, its first column)` for slices of at most `width` columns, from `first` up
  // to `last`. It may change the tally.
  void for_each_slice(std::size_t first, std::size_t last, std::size_t width,
                      const std::function<void(Tally&, std::size_t)>& visit) const;
  void write_to(Tally& whole) const;

 private:
  struct Term {
    std::size_t row;
    double strength;
  };

  struct UnitTotals {
    Nonzeros means;  // The sums over `weight`, which a float can hold whatever the weights are.
    double weight = 0;
    double strength = 0;  // As the weight, but with the signs.
  };

  void add_up(const SparseRows& rows, const std::vector<std::vector<Term>>& terms,
              std::size_t threads);

  std::vector<UnitTotals> units_;
  const Prototypes* pulled_ = nullptr;
};

}  // namespace tessom
