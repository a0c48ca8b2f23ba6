// What a table's label columns say of its rows: their names, and their classes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tessom/model/placement.h"
#include "tessom/table/levels.h"

namespace tessom {

inline constexpr std::size_t most_classes = 30;

// A label with a few values, which recur.
struct Classes {
  static constexpr std::uint8_t none = 255;

  std::string column;
  std::vector<std::string> names = {};  // In alphabetical order.
  std::vector<std::uint8_t> of_row = {};

  // The weight of each class in each of `parts`, given each unit's part or none for the units.
  Matrix<double> shared_with(const Placement& placement, std::size_t parts,
                             const std::vector<Cluster>& part_of_unit = {}) const;
};

class RowLabels {
 public:
  RowLabels(const Map& map, const Table& table);
  // Only what a page that is passed on may hold: the labels that an option named and, unless the
  // features were named too, the rows' names and classes.
  static RowLabels for_report(const Map& map, const Table& table);

  const std::vector<std::string>& columns() const { return columns_; }
  std::string_view cell(std::size_t row, std::size_t column) const { return cells_[column][row]; }
  const std::vector<Classes>& classes() const { return classes_; }

  // Whether a label tells the rows apart.
  bool has_names() const { return naming_ < columns_.size(); }

  const std::string& naming_column() const { return columns_.at(naming_); }

  // That label as it is spelled, or nothing.
  std::string_view own_name(std::size_t row) const { return has_names() ? cell(row, naming_) : ""; }

  // That label, or else "row 7", counting from 1, with the row's first class.
  std::string name(std::size_t row) const;

  // From now on a name has its row's time too: "Chad (2019)".
  void add_times(Levels times);

 private:
  RowLabels(const Table& table, const std::vector<const Column*>& columns);

  std::vector<std::string> columns_;
  std::vector<Texts> cells_;
  std::vector<Classes> classes_;
  std::size_t naming_ = SIZE_MAX;
  Levels times_;
};

// The place of the greatest, or `Classes::none` if all are 0.
std::size_t commonest_class(std::span<const double> weights);

}  // namespace tessom
