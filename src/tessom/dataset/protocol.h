// What a training asks of the shares, in the order that it asks. Private to the library.
#pragma once

#include <cstdint>

#include "tessom/dataset/message.h"
#include "tessom/model/map.h"
#include "tessom/preprocess/histogram.h"
#include "tessom/preprocess/moments.h"
#include "tessom/preprocess/selection.h"

namespace tessom {

// Where each share starts in a count of rows or a sum of weights, and then the total.
using Starts = std::vector<double>;

struct SchemaRequest {
  using Answer = Table;
};

struct CategoriesRequest {
  using Answer = CategoryNames;
  std::string column;
  auto fields() { return std::tie(column); }
};

struct LogShiftsRequest {
  using Answer = std::vector<LogShift>;
  std::vector<std::string> columns;
  auto fields() { return std::tie(columns); }
};

struct OriginsRequest {
  using Answer = ValuesByFeature;
  Preparation preparation;
  Starts rows;
  auto fields() { return std::tie(preparation, rows); }
};

struct MomentsRequest {
  using Answer = std::vector<Moments>;
  Preparation preparation;
  std::vector<Moments> origins;
  auto fields() { return std::tie(preparation, origins); }
};

struct HistogramsRequest {
  using Answer = std::vector<Histogram>;
  Preparation preparation;
  std::vector<double> origins;
  auto fields() { return std::tie(preparation, origins); }
};

// A sum, modulo 2^64, of a hash of each row and its number: the same however the rows are shared.
struct FingerprintRequest {
  using Answer = std::uint64_t;
  Preparation preparation;
  Starts rows;
  auto fields() { return std::tie(preparation, rows); }
};

// Totals: feature_totals().
struct FeatureTotalsRequest {
  Preparation preparation;
  auto fields() { return std::tie(preparation); }
};

// Totals: for each prefix, the weight of the values whose key goes on with each possible byte.
struct BinsRequest {
  static constexpr std::size_t bins = 256;
  static constexpr std::size_t ranks = 6;  // On both sides of each quartile.

  Preparation preparation;
  std::size_t first_feature = 0;
  std::vector<double> origins;
  std::vector<std::uint64_t> prefixes;  // `ranks` for each origin.
  std::size_t known_bytes = 0;
  auto fields() { return std::tie(preparation, first_feature, origins, prefixes, known_bytes); }
};

// The questions from here on are about prepared rows.
struct Recipe {
  Preparation preparation;
  double map_bytes = 0;  // The rows must leave this much memory free.
  auto fields() { return std::tie(preparation, map_bytes); }
  bool operator==(const Recipe&) const = default;
};

struct RowCounts {
  double rows = 0;  // Those that count.
  double weight = 0;
  bool has_missing = false;
  bool is_streamed = false;
};

struct CountsRequest {
  using Answer = RowCounts;
  Recipe recipe;
  auto fields() { return std::tie(recipe); }
};

// A row of each column's least value, and one of its greatest.
struct BoxRequest {
  using Answer = Matrix<float>;
  Recipe recipe;
  auto fields() { return std::tie(recipe); }
};

// The rows that spread_rows() would take from all the shares together.
struct SpreadRows {
  Recipe recipe;
  Starts counted;
  std::size_t wanted = 0;
  auto fields() { return std::tie(recipe, counted, wanted); }
  bool operator==(const SpreadRows&) const = default;
};

// Totals: column_sums(), and then the rows' weight.
struct SumsRequest {
  SpreadRows spread;
  auto fields() { return std::tie(spread); }
};

// Totals: covariance_times().
struct CovarianceRequest {
  SpreadRows spread;
  std::vector<double> mean;
  double weight = 0;
  Matrix<double> vectors;
  auto fields() { return std::tie(spread, mean, weight, vectors); }
};

// Totals: the row at each rising mark along the summed weights. They become prototypes.
struct StartingRowsRequest {
  Recipe recipe;
  Starts weights;
  std::vector<double> marks;
  auto fields() { return std::tie(recipe, weights, marks); }
};

// Totals: a tally's.
struct TallyRequest {
  Recipe recipe;
  Prototypes prototypes;
  Metric metric = Metric::euclidean;
  bool has_missing = false;
  auto fields() { return std::tie(recipe, prototypes, metric, has_missing); }
};

// Totals: each unit's hits, and then the weighted sums of the three errors.
struct ErrorsRequest {
  Recipe recipe;
  std::string description;
  Prototypes prototypes;
  auto fields() { return std::tie(recipe, description, prototypes); }
};

struct SampleRequest {
  struct Answer {
    Matrix<float> values;
    std::vector<double> weights;
    auto fields() { return std::tie(values, weights); }
  };
  SpreadRows spread;
  std::string description;  // From here on, for conclusion().
  Prototypes prototypes;
  std::vector<double> hits;
  std::optional<std::size_t> clusters;
  std::size_t threads = 0;
  auto fields() { return std::tie(spread, description, prototypes, hits, clusters, threads); }
};

struct Conclusion {
  std::vector<Cluster> clusters;
  OutlierBaseline usual;
  std::vector<std::string> notes;
  auto fields() { return std::tie(clusters, usual.distance, usual.units, notes); }
};

using Question =
    std::variant<SchemaRequest, CategoriesRequest, LogShiftsRequest, OriginsRequest, MomentsRequest,
                 HistogramsRequest, FingerprintRequest, CountsRequest, BoxRequest, SampleRequest>;
using SumQuestion = std::variant<FeatureTotalsRequest, BinsRequest, SumsRequest, CovarianceRequest,
                                 StartingRowsRequest, TallyRequest, ErrorsRequest>;

template <class Ask>
std::vector<typename Ask::Answer> gather(Shares& shares, Ask ask) {
  std::vector<typename Ask::Answer> answers;
  for (const Message& answer : shares.gather(packed(Question(std::move(ask))))) {
    answers.push_back(unpacked<typename Ask::Answer>(answer));
  }
  return answers;
}

inline std::vector<double> sum(Shares& shares, const SumQuestion& question) {
  return shares.sum(packed(question));
}

inline void copy_totals(const std::vector<double>& totals, std::span<double> target) {
  if (totals.size() != target.size()) fail("the shares' totals have the wrong length");
  std::ranges::copy(totals, target.begin());
}

template <class Part, class Amount>
Starts starts_of(const std::vector<Part>& parts, Amount Part::*amount) {
  Starts starts = {0};
  for (const Part& part : parts) {
    starts.push_back(starts.back() + static_cast<double>(part.*amount));
  }
  return starts;
}

}  // namespace tessom
