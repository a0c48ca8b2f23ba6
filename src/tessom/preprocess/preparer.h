// Prepares a table's rows: all of them, or a run at a time.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/preprocess/preparation.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/search/column_math.h"

namespace tessom {

class Preparer {
 public:
  // Borrows both. Throws if the table lacks a feature's column.
  Preparer(const Table& table, const Preparation& preparation);

  const std::vector<std::string>& notes() const { return measures_.notes(); }
  // With their weights and notes.
  Prepared all(std::size_t threads) const;
  // Without. Threads may call it at once.
  Prepared run(std::size_t first, std::size_t last, std::size_t threads = 1) const;

 private:
  // Returns whether a value may be missing.
  bool prepare_block(std::size_t first, std::size_t count, std::size_t at, Prepared& rows) const;
  void hold_to_limits(const Matrix<double>& block, std::size_t first,
                      std::vector<std::size_t> beyond, float* scaled,
                      std::span<float> excess) const;

  const Table& table_;
  const Preparation& preparation_;
  RawFeatures measures_;
  ColumnScales scales_;
  std::vector<std::size_t> varying_;  // The features that are not constant.
  bool has_limits_ = false;
};

}  // namespace tessom
