// Rows that are their dissimilarities to a map's training rows. They stay in their table's file or
// array and are read a block at a time, so no step holds the whole matrix.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "tessom/preprocess/preparation.h"

namespace tessom {

// A table's columns that hold dissimilarities.
class DissimilarityColumns {
 public:
  DissimilarityColumns(std::shared_ptr<const Numbers> numbers, std::vector<std::size_t> slots);

  std::size_t size() const { return slots_.size(); }
  std::size_t slot(std::size_t column) const { return slots_[column]; }
  // How many rows to read at a time.
  std::size_t block_rows() const;
  // Of other rows, or of other columns.
  DissimilarityColumns of_rows(std::span<const std::size_t> rows) const;
  DissimilarityColumns in_slots(std::vector<std::size_t> slots) const {
    return {numbers_, std::move(slots)};
  }

  // The rows from `first` up to `last`. Threads may call it at once.
  Matrix<double> block(std::size_t first, std::size_t last) const;

 private:
  std::shared_ptr<const Numbers> numbers_;
  std::vector<std::size_t> slots_;
  bool are_all_ = false;  // Whether they are just the table's numbers, in order.
};

struct DissimilarityRows {
  static constexpr std::size_t no_slot = SIZE_MAX;

  DissimilarityColumns columns;  // One for each training row.
  double unit = 1;
  // The slot of the column that stands for each row itself, by which its dissimilarities to the
  // other rows are known. A new row has none, unless its table has a column for it too.
  std::vector<std::size_t> own_slots = {};
  bool takes_roots = false;  // As the ordination does.

  // Sets `target` to the squares of these rows, in units of `unit`.
  void read_squares(std::size_t first, std::size_t last, std::span<float> target) const;
  DissimilarityRows at(std::span<const std::size_t> rows) const;
};

// A row's dissimilarity to itself may be this share of its mean, as a float's rounding leaves it.
inline constexpr double rounded_zero = 5e-3;

// The mean of a row. Throws for a value that is missing, negative or above `limit`.
double checked_mean(const Table& table, std::size_t row, std::span<const Column* const> columns,
                    std::span<const double> values, double limit);
DissimilarityColumns numbers_in(const Table& table, std::span<const Column* const> columns);

// What prepare() does for a relational preparation. The values are the principal coordinates.
Prepared prepare_dissimilarities(const Table& table, const Preparation& preparation,
                                 std::size_t threads);

}  // namespace tessom
