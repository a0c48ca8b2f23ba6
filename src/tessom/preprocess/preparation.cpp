#include "tessom/preprocess/preparation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/preprocess/dissimilarity_rows.h"
#include "tessom/search/vector_math.h"

namespace tessom {
double Feature::softened(double value) const {
  return soft_width ? std::asinh((value - soft_centre.value_or(0)) / *soft_width) : value;
}

double Feature::measure(double value) const {
  measure(std::span(&value, 1));
  return value;
}

void Feature::measure(std::span<double> values) const {
  if (log_shift) {
    for (double& value : values) value = std::log(value + *log_shift);
  }
  if (cofactor) take_asinh(values, *cofactor);
  if (logicle) logicle->measure(values);
  if (soft_width) {
    for (double& value : values) value = softened(value);
  }
}

double Feature::value(double measure) const {
  if (soft_width) measure = soft_centre.value_or(0) + *soft_width * std::sinh(measure);
  if (logicle) measure = logicle->value(measure);
  if (cofactor) measure = *cofactor * std::sinh(measure);
  return log_shift ? std::exp(measure) - *log_shift : measure;
}

double Feature::within_limits(double measure) const {
  return std::clamp(measure, low_limit.value_or(-HUGE_VAL), high_limit.value_or(HUGE_VAL));
}

// A constant has no deviation to measure a change by, so its own size serves.
double Feature::excess(double measure) const {
  if (std::isnan(measure)) return 0;
  if (is_constant) {
    return std::abs(measure - centre) / (centre == 0 ? 1 : std::abs(centre)) * weight;
  }
  return std::abs(measure - within_limits(measure)) / divisor * weight;
}

std::string Feature::name() const {
  return category ? column + "=" + *category : column;
}

std::size_t Preparation::dimensions() const {
  return static_cast<std::size_t>(std::ranges::count(features, false, &Feature::is_constant));
}

RowMetric Preparation::row_metric(Metric whole) const {
  std::vector<LayerMetric> parts;
  for (auto first = features.begin(); const Layer& layer : layers) {
    const std::span own(first, layer.features);
    const auto columns = std::ranges::count(own, false, &Feature::is_constant);
    parts.push_back({static_cast<std::size_t>(columns), layer.metric, layer.weight, layer.factor});
    first += std::ssize(own);
  }
  return {whole, std::move(parts)};
}

std::vector<std::string> Preparation::feature_names() const {
  std::vector<std::string> names;
  names.reserve(features.size());
  for (const Feature& feature : features) names.push_back(feature.name());
  return names;
}

std::vector<std::string> Preparation::softened_columns() const {
  std::vector<std::string> names;
  for (const Feature& feature : features) {
    if (feature.is_softened()) names.push_back(feature.column);
  }
  return names;
}

std::vector<std::string> Preparation::spelled() const {
  std::vector<std::string> names = ids;
  names.insert(names.end(), labels.begin(), labels.end());
  for (const Feature& feature : features) {
    if (feature.category && (names.empty() || names.back() != feature.column)) {
      names.push_back(feature.column);
    }
  }
  return names;
}

bool Preparation::is_of_counts() const {
  return scaling == Scaling::hellinger ||
         (scaling == Scaling::chi_square && !features.empty() && !features[0].category);
}

bool Preparation::changes_distances() const {
  return is_of_counts() || is_of_directions() || !layers.empty() ||
         std::ranges::any_of(features, [](const Feature& feature) {
           return feature.is_curved() || feature.is_softened() || feature.is_presence ||
                  feature.divisor != feature.weight;
         });
}

Prepared rows_at(const Prepared& rows, std::span<const std::size_t> indices) {
  Prepared part = {rows_at(rows.values, indices), {}, {}, {}, rows_at(rows.exact, indices)};
  for (std::size_t i = 0; i < indices.size() && !rows.weights.empty(); ++i) {
    part.weights.push_back(rows.weights[indices[i]]);
  }
  if (rows.sparse) {
    part.values = Matrix<float>(indices.size(), 0);
    part.sparse = rows_at(*rows.sparse, indices);
  }
  if (rows.dissimilarities) {
    part.dissimilarities = std::make_shared<DissimilarityRows>(rows.dissimilarities->at(indices));
  }
  return part;
}

Matrix<float> side_by_side(const Matrix<float>& left, const Matrix<float>& right) {
  auto both = Matrix<float>::unfilled(left.rows(), left.columns() + right.columns());
  for (std::size_t row = 0; row < both.rows(); ++row) {
    std::ranges::copy(right.row(row), std::ranges::copy(left.row(row), both.row(row).begin()).out);
  }
  return both;
}

std::vector<float> Prepared::dense_row(std::size_t row) const {
  if (!sparse) return {values.row(row).begin(), values.row(row).end()};
  std::vector<float> dense(sparse->columns());
  sparse->row(row).write_to(dense);
  return dense;
}

std::vector<std::size_t> Prepared::counted_rows() const {
  if (!sparse) return spread_rows(samples(), values.rows());
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < sparse->rows(); ++row) {
    if (weight(row) > 0 && !sparse->row(row).is_left_out()) rows.push_back(row);
  }
  return rows;
}

std::size_t Prepared::numbers_per_row() const {
  if (!sparse) return values.columns();
  return std::min(sparse->columns(), 1 + 2 * sparse->nonzeros() / (sparse->rows() + 1));
}

Samples Prepared::samples() const& {
  if (sparse) fail("this job needs dense rows, and these are sparse");
  if (!is_known_whole) return Samples(values, weights);
  return Samples::checked(values.values(), values.columns(), {}, false).weighted(weights);
}

Matrix<double> in_data_units(const Prototypes& prototypes, const Preparation& preparation) {
  Matrix<double> values(prototypes.rows(), preparation.features.size());
  for (std::size_t unit = 0; unit < prototypes.rows(); ++unit) {
    const float* next = prototypes.row(unit).data();
    double* value = values.row(unit).data();
    for (const Feature& feature : preparation.features) {
      *value = feature.is_constant ? feature.centre : feature.unprepared(*next++);
      // What is left of 0 by a float's rounding would show as a tiny, even negative, count.
      if (std::abs(*value) < std::numeric_limits<float>::epsilon() * std::abs(feature.centre)) {
        *value = 0;
      }
      *value = feature.value(*value);
      if (preparation.scaling == Scaling::hellinger) *value *= *value;
      ++value;
    }
    if (preparation.burt.rows() > 0) take_shares_of_answers(preparation, values.row(unit));
  }
  return values;
}

Prototypes from_data_units(const Matrix<double>& values, const Preparation& preparation) {
  Prototypes prototypes(values.rows(), preparation.dimensions());
  for (std::size_t unit = 0; unit < values.rows(); ++unit) {
    const auto row = values.row(unit);
    // Shares are taken as they are, and counts are made shares.
    const double total = std::max(1.0, std::accumulate(row.begin(), row.end(), 0.0));
    float* next = prototypes.row(unit).data();
    for (std::size_t k = 0; k < row.size(); ++k) {
      const Feature& feature = preparation.features[k];
      if (feature.is_constant) continue;
      double measure = feature.within_limits(feature.measure(row[k]));
      if (preparation.is_of_counts()) measure /= total;
      if (preparation.scaling == Scaling::hellinger) measure = std::sqrt(measure);
      const double value = feature.prepared(measure);
      if (!(std::abs(value) <= largest_sample_value)) {
        fail("unit {} has {} for {}, which a prototype cannot have", unit,
             std::isnan(row[k]) ? "a missing value" : format_number(row[k]), quote(feature.name()));
      }
      *next++ = static_cast<float>(value);
    }
  }
  return prototypes;
}

}  // namespace tessom
