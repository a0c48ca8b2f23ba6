// A table's features before they are scaled: numbers, logarithms, shares, directions and
// categories.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/preprocess/preparation.h"
#include "tessom/table/table.h"

namespace tessom {

// The features from `first` up to `last` come from one column: a number, or its categories.
struct FeatureColumn {
  std::string name;
  std::size_t first = 0;
  std::size_t last = 0;
  bool is_categorical = false;
};

std::vector<FeatureColumn> feature_columns_of(const Preparation& preparation);

class RawFeatures {
 public:
  // Borrows both. Throws if the table lacks a feature's column, or has the wrong kind of column.
  RawFeatures(const Table& table, const Preparation& preparation);

  std::size_t rows() const { return table_->rows; }
  std::size_t width() const { return sources_.size(); }
  std::size_t block_rows() const;
  const std::vector<std::string>& notes() const { return notes_; }

  // A column for each feature. Threads may call it at once.
  Matrix<double> block(std::size_t first_row, std::size_t count) const;

  const Column& column(std::size_t feature) const { return *sources_[feature].column; }
  std::string place(std::size_t row, std::size_t feature) const;

 private:
  struct Source {
    const Column* column = nullptr;
    std::optional<std::size_t> codes = {};  // For 0 or 1 from text: its column among `codes_`,
    std::int32_t code = 0;                  // and its own code there.
  };

  std::size_t add_categories(std::size_t first_feature);
  void add_truths(Source& source);
  Matrix<double> columns_of(Matrix<double> numbers, std::size_t first_row) const;
  void take_counts(Matrix<double>& block, std::size_t first_row) const;
  void take_directions_of_layers(Matrix<double>& block) const;
  void take_curves(Matrix<double>& block, std::size_t first_row) const;
  void take_shares(Matrix<double>& block, std::size_t first_row) const;

  const Table* table_;
  const Preparation* preparation_;
  std::vector<Source> sources_;
  bool are_in_order_ = false;  // Whether the features' columns are just the table's numbers.
  bool compensates_ = false;
  std::vector<std::size_t> curved_;
  std::vector<std::size_t> counts_;
  std::vector<std::vector<std::int32_t>> codes_;  // For each row, its category or -1.
  std::vector<std::string> notes_;
};

// Calls `visit(row, values)` for each row from `first` up to `last`, in order.
template <class Visit>
void for_each_row(const RawFeatures& measures, std::size_t first, std::size_t last,
                  const Visit& visit) {
  for (; first < last; first += measures.block_rows()) {
    const Matrix<double> block =
        measures.block(first, std::min(measures.block_rows(), last - first));
    for (std::size_t i = 0; i < block.rows(); ++i) visit(first + i, block.row(i));
  }
}

[[noreturn]] void refuse_negative_count(const std::string& place, double value);

// Each row's category, empty for a missing value. It is as spelled, but in a column of numbers 4.0
// is 4.
Texts categories_of(const Table& table, const Column& column);

// Empty if the preparation has no column of weights, or the table lacks it.
std::vector<double> row_weights(const Table& table, const Preparation& preparation);

}  // namespace tessom
