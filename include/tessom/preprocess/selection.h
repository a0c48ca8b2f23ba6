// Which columns of a table are features, labels, ids and weights.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tessom/preprocess/preparation.h"
#include "tessom/preprocess/target_type.h"
#include "tessom/table/read.h"
#include "tessom/table/table.h"

namespace tessom {

inline constexpr std::size_t most_categories = 1000;

enum class MarkerScale : std::uint8_t { asinh, logicle, linear };
TESSOM_NAMES(MarkerScale, "asinh", "logicle", "linear")

struct LayerRequest {
  std::string name;
  std::string columns;                // With commas between them.
  std::optional<Metric> metric = {};  // Default: the training's.
  double weight = 1;

  bool operator==(const LayerRequest&) const = default;
};

// From NAME=COLUMN,...[:METRIC[:WEIGHT]].
LayerRequest parse_layer(std::string_view text);

// An entry of a list is a column's name, or several with commas between them.
struct Selection {
  std::vector<std::string> features = {};     // Default: every numeric column.
  std::vector<std::string> categorical = {};  // Further features, whose values are categories.
  std::vector<std::string> ignore = {};
  std::vector<std::string> labels = {};  // Besides the columns of text and dates.
  std::vector<std::string> ids = {};     // Besides a running index.
  std::vector<std::string> log = {};
  std::vector<std::string> column_weights = {};  // NAME=WEIGHT
  std::optional<std::string> weights = {};       // The column of each row's weight.
  std::optional<Scaling> scaling = {};           // Default: automatic.
  std::vector<std::string> asinh = {};
  std::optional<double> cofactor = {};         // For those. Default: 1, or as suits a cytometer.
  std::vector<LayerRequest> layers = {};       // Their columns are the features.
  std::vector<std::string> target = {};        // One column of classes, or any of numbers.
  std::optional<TargetType> target_type = {};  // Default: by its cells.
  std::vector<std::string> classes = {};       // Default: those that the rows have.
  std::vector<std::string> logicle = {};
  std::optional<double> logicle_width = {};
  // For FCS files: the scale of the markers that no list above names, and whether to compensate.
  std::optional<MarkerScale> marker_scale = {};  // Default: asinh.
  std::optional<bool> compensate = {};           // Default: yes.

  bool operator==(const Selection&) const = default;
  bool names_features() const { return !features.empty() || !layers.empty(); }
  bool has_transforms() const { return !log.empty() || !asinh.empty() || !logicle.empty(); }
  // The columns whose spelling matters, for ReadOptions::spelled.
  std::vector<std::string> spelled(bool with_labels = false) const;
  // For ReadOptions::in_use.
  ColumnsInUse in_use() const;
};

// A preparation that is yet to be scaled. Adds a note for a column that it leaves out.
Preparation select_columns(const Table& table, const Selection& selection,
                           std::vector<std::string>& notes);

// A column's distinct categories in order, or nothing if there are too many.
using CategoryNames = std::optional<std::vector<std::string>>;
CategoryNames distinct_categories(const Table& table, const Column& column);
void add_categories(const CategoryNames& more, CategoryNames& all);

// On a log scale, zeros are allowed for by adding the least value above zero.
struct LogShift {
  bool has_zero = false;
  double least = HUGE_VAL;

  LogShift& operator+=(const LogShift& other) {
    return *this = {has_zero || other.has_zero, std::fmin(least, other.least)};
  }
};
std::vector<LogShift> log_shifts(const Table& table, const std::vector<std::string>& columns);

// All that a selection asks about the cells, for a table whose cells are elsewhere.
struct CellFacts {
  std::function<CategoryNames(const Column&)> categories;
  std::function<std::vector<LogShift>(const std::vector<std::string>& columns)> log_shifts;
};
Preparation select_columns(const Table& table, const CellFacts& facts, const Selection& selection,
                           std::vector<std::string>& notes);

// The features of `selection.target`, unscaled: one for each class, or for each column of numbers.
Preparation select_target(const Table& table, const CellFacts& facts, const Selection& selection,
                          std::vector<std::string>& notes);

// A feature like `feature` for each of the categories.
void add_category_features(Feature feature, const std::vector<std::string>& categories,
                           std::vector<Feature>& features);

}  // namespace tessom
