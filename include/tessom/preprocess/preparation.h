// How a table's columns become the numbers that a map is trained on, and back. It is learnt from
// the training rows and kept with the map, so that new rows are treated as those were.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/core/matrix.h"
#include "tessom/core/samples.h"
#include "tessom/core/sparse_rows.h"
#include "tessom/preprocess/logicle.h"
#include "tessom/search/metric.h"
#include "tessom/table/table.h"

namespace tessom {

enum class Scaling : std::uint8_t {
  automatic,
  standard,
  range,
  robust,
  hellinger,
  chi_square,
  none
};
TESSOM_NAMES(Scaling, "auto", "standard", "range", "robust", "hellinger", "chi-square", "none")

// Whether a channel is compensated by its file's spillover matrix. With `done`, the training files
// had one, and a file that lacks it gets a note.
enum class Compensation : std::uint8_t { off, if_any, done };
TESSOM_NAMES(Compensation, "off", "if-any", "done")

// A cell is first measured: by measure(), as its share of the row or that share's root, or as 1 or
// 0 for being `category`. It is then prepared: (measure - centre) / divisor * weight.
struct Feature {
  std::string column;
  std::optional<std::string> category = {};
  std::optional<double> log_shift = {};
  double centre = 0;
  double divisor = 1;
  double weight = 1;
  bool is_constant = false;  // Its measure is always `centre`, and it is not part of the space.

  // The category matches only its own spelling. Otherwise "7" also matches 007 and 7.0.
  bool is_spelled = false;
  std::optional<double> cofactor = {};
  // A heavy tail is softened: asinh((x - soft_centre) / soft_width).
  std::optional<double> soft_centre = {};
  std::optional<double> soft_width = {};
  // A measure beyond one of these is wild, and is taken to be at the limit.
  std::optional<double> low_limit = {};
  std::optional<double> high_limit = {};
  bool is_count = false;     // It may not be negative.
  bool is_presence = false;  // Any count above 0 is 1.
  std::optional<Logicle> logicle = {};
  std::string channel = {};  // The detector's name, if the column is from an FCS file.
  Compensation compensation = Compensation::off;

  // ln(x + log_shift), asinh(x / cofactor) or logicle, and then softened(). The limits play no
  // part.
  double measure(double value) const;
  void measure(std::span<double> values) const;
  double value(double measure) const;
  double softened(double value) const;
  double within_limits(double measure) const;
  double prepared(double measure) const { return (measure - centre) / divisor * weight; }
  double unprepared(double scaled) const { return centre + scaled / weight * divisor; }
  // How much of a measure is lost in preparing it: what is beyond a limit, or a constant's change.
  double excess(double measure) const;
  bool is_curved() const { return log_shift || cofactor || logicle || soft_width; }
  bool is_softened() const { return soft_width || low_limit || high_limit; }

  // The column's name, or "column=category".
  std::string name() const;

  bool operator==(const Feature&) const = default;
};

// A run of the features, with a metric of its own.
struct Layer {
  std::string name;
  std::size_t features = 0;
  Metric metric = Metric::euclidean;
  double weight = 1;
  double factor = 1;  // Brings its squared distances to its share of the weights.

  bool operator==(const Layer&) const = default;
};
struct Ordination;
struct DissimilarityRows;

struct Preparation {
  Scaling scaling = Scaling::automatic;
  std::vector<Feature> features = {};
  std::vector<std::string> ids = {};
  std::vector<std::string> labels = {};
  std::vector<std::string> ignored = {};  // Those that would otherwise be ids or labels.
  std::optional<std::string> weights = {};
  bool has_names = true;  // Otherwise columns are matched by their order.

  // For KACM: how many chose each pair of categories. A row is measured as the mean of its
  // categories' rows of this table.
  Matrix<double> burt = {};
  bool for_cosine = false;  // Then a row of zeros, which has no direction, is left out.
  // What a report may show: the ids and labels that an option named, and whether those are all.
  std::vector<std::string> named_labels = {};
  bool has_named_features = false;
  std::vector<Layer> layers = {};  // None, or two or more.

  // `whole` if there are no layers.
  RowMetric row_metric(Metric whole) const;

  // If the training rows were sparse: how many columns they had, and an svmlight file's first
  // index.
  std::size_t sparse_columns = 0;
  std::optional<std::size_t> first_index = {};

  bool is_sparse() const { return sparse_columns > 0; }

  // Set if a row is its dissimilarities to the training rows. Each of those is then a feature.
  std::shared_ptr<const Ordination> ordination = {};
  bool is_relational() const { return ordination != nullptr; }

  std::shared_ptr<const Fields> fields = {};  // Set if features are the cells of grids.

  // Whether each row is scaled to length 1, and the columns are left as they are.
  bool is_of_directions() const { return for_cosine && scaling == Scaling::automatic; }

  // Whether the features are counts, of which only their shares of a row matter.
  bool is_of_counts() const;
  // "no known feature", for a note on rows that have no unit.
  std::string_view why_no_unit() const {
    return for_cosine ? "only zeros or no known feature" : "no known feature";
  }

  // How many features are not constant: the length of a prepared row.
  std::size_t dimensions() const;
  std::vector<std::string> feature_names() const;
  std::vector<std::string> softened_columns() const;
  // The columns whose spelling matters, for ReadOptions::spelled.
  std::vector<std::string> spelled() const;

  // Whether distances between prepared rows differ from those between the rows themselves.
  bool changes_distances() const;

  bool operator==(const Preparation&) const = default;
};

struct Prepared {
  Matrix<float> values;
  std::vector<double> weights;  // Empty, or one for each row.
  std::vector<std::string> notes;
  // Empty, or for each row the length of what the features' limits cut off, and of its changes in
  // the features that were constant.
  std::vector<float> excess = {};
  Matrix<double> exact = {};  // Empty, unless the map's geometry needs every digit.

  // Whether prepare() found no missing value, so that samples() need not look at the values.
  bool is_known_whole = false;

  std::optional<SparseRows> sparse = {};  // Then `values` has as many rows, but no columns.

  double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
  std::vector<float> dense_row(std::size_t row) const;
  // Those with some weight and a known value.
  std::vector<std::size_t> counted_rows() const;
  // What a row costs: its columns, or about as many floats as its nonzeros would take.
  std::size_t numbers_per_row() const;

  // Throws if the rows are sparse.
  // Set by a relational preparation, whose `values` are only the rows' principal coordinates.
  std::shared_ptr<const DissimilarityRows> dissimilarities = {};

  Samples samples() const&;
  Samples samples() && = delete;
};

Prepared rows_at(const Prepared& rows, std::span<const std::size_t> indices);

// The columns of `right` after those of `left`.
Matrix<float> side_by_side(const Matrix<float>& left, const Matrix<float>& right);

// Throws if the table lacks a feature's column. Without the column of weights, rows weigh alike.
Prepared prepare(const Table& table, const Preparation& preparation, std::size_t threads = 0);

// Prototypes in the data's own units, with a column for every feature, and back. Those of counts
// are shares of a row, and those of directions have a length of about 1.
Matrix<double> in_data_units(const Prototypes& prototypes, const Preparation& preparation);
Prototypes from_data_units(const Matrix<double>& values, const Preparation& preparation);

}  // namespace tessom
