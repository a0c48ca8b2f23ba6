#include "tessom/preprocess/chi_square.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/raw_features.h"

namespace tessom {

std::vector<double> feature_totals(const Table& table, Preparation preparation) {
  preparation.scaling = Scaling::none;
  const RawFeatures measures(table, preparation);
  const std::vector<double> weights = row_weights(table, preparation);
  std::vector<double> totals(measures.width());
  for_each_row(measures, 0, table.rows, [&](std::size_t row, std::span<const double> counts) {
    const double weight = weights.empty() ? 1 : weights[row];
    for (std::size_t k = 0; k < totals.size(); ++k) {
      if (counts[k] < 0) refuse_negative_count(measures.place(row, k), counts[k]);
      if (counts[k] > 0) totals[k] += weight * counts[k];
    }
  });
  return totals;
}

void learn_chi_square(const Table& table, Preparation& preparation) {
  const auto count = [&] { return feature_totals(table, preparation); };
  learn_chi_square(table.source, count, preparation);
}

void learn_chi_square(const std::string& source, const std::function<std::vector<double>()>& count,
                      Preparation& preparation) {
  std::vector<Feature>& features = preparation.features;
  std::set<std::string_view> questions;
  for (const Feature& feature : features) {
    if (feature.is_curved()) {
      fail("χ² distances are between counts, so they take no ⟦log⟧ or ⟦asinh⟧");
    }
    if (feature.category.has_value() != features[0].category.has_value()) {
      fail("χ² distances are for counts or for categories, but {} and {} are one of each",
           quote(features[0].column), quote(feature.column));
    }
    if (feature.category) questions.insert(feature.column);
  }
  const std::vector<double> totals = count();
  const double all = std::accumulate(totals.begin(), totals.end(), 0.0);
  if (all == 0) fail("{} has no count above 0", source);
  if (std::isinf(all)) fail("the counts of {} are too large to add up", source);
  for (std::size_t k = 0; k < features.size(); ++k) {
    Feature& feature = features[k];
    feature.centre = feature.category ? 0 : totals[k] / all;
    const double square =
        feature.category ? static_cast<double>(questions.size()) * totals[k] : feature.centre;
    feature.is_constant = square == 0;
    feature.divisor = feature.is_constant ? 1 : std::sqrt(square);
  }
}

Matrix<double> burt_table(const Samples& answers) {
  Matrix<double> counts(answers.columns(), answers.columns());
  std::vector<std::size_t> chosen;
  for (std::size_t row = 0; row < answers.rows(); ++row) {
    chosen.clear();
    for (std::size_t k = 0; k < answers.columns(); ++k) {
      if (answers.row(row)[k] > 0) chosen.push_back(k);
    }
    for (const std::size_t a : chosen) {
      for (const std::size_t b : chosen) counts(a, b) += answers.weight(row);
    }
  }
  return counts;
}

void take_means_of_categories(const Preparation& preparation, Matrix<double>& answers) {
  std::vector<double> sum(answers.columns());
  for (std::size_t row = 0; row < answers.rows(); ++row) {
    std::ranges::fill(sum, 0);
    double chosen = 0;
    for (std::size_t category = 0; category < sum.size(); ++category) {
      if (answers(row, category) != 1) continue;
      ++chosen;
      // The other half of the correction is the divisor of each feature.
      const double factor = 1 / preparation.features[category].divisor;
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += factor * preparation.burt(category, k);
    }
    for (std::size_t k = 0; k < sum.size(); ++k) {
      answers(row, k) = chosen > 0 ? sum[k] / chosen : missing_value;
    }
  }
}

void take_shares_of_answers(const Preparation& preparation, std::span<double> values) {
  const std::vector<Feature>& features = preparation.features;
  for (std::size_t first = 0, last = 0; first < values.size(); first = last) {
    double total = 0;
    for (; last < values.size() && features[last].column == features[first].column; ++last) {
      total += values[last];
    }
    for (double& value : values.subspan(first, last - first)) {
      value = total > 0 ? value / total : missing_value;
    }
  }
}

}  // namespace tessom
