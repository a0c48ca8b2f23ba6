// What is asked of a dataset's rows. The answers of two sets of rows can be combined, so a request
// goes to every shard alike.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "tessom/dataset/message.h"
#include "tessom/lattice/lattice.h"
#include "tessom/preprocess/histogram.h"
#include "tessom/preprocess/moments.h"
#include "tessom/preprocess/selection.h"
#include "tessom/search/metric.h"
#include "tessom/search/pulls.h"

namespace tessom {

// Where each shard starts in a count of rows or a sum of weights, and then the total.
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

// A sum, modulo 2^64, of a hash of each row and its number: the same however the rows are divided.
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

// The requests from here on are about the rows as this prepares them.
struct Recipe {
  Preparation preparation;
  double map_bytes = 0;                    // The rows must leave this much memory free.
  std::optional<Preparation> target = {};  // Its columns follow the features'.
  auto fields() { return std::tie(preparation, map_bytes, target); }
  bool operator==(const Recipe&) const = default;
};

struct RowCounts {
  std::size_t columns = 0;
  double rows = 0;  // Those that have some weight and a known value.
  double weight = 0;
  double least_weight = HUGE_VAL;
  bool has_missing = false;
  bool has_weights = false;
  bool is_streamed = false;
  bool is_sparse = false;
  double nonzeros = 0;  // Of sparse rows.
};

struct CountsRequest {
  using Answer = RowCounts;
};

// A row of each column's least value, and one of its greatest.
struct BoxRequest {
  using Answer = Matrix<float>;
};

// The rows that spread_rows() would take from all the shards together.
struct SpreadRows {
  Starts counted;
  std::size_t wanted = 0;
  auto fields() { return std::tie(counted, wanted); }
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

// Totals: the row at each rising mark along the summed weights.
struct MarkedRowsRequest {
  Starts weights;
  std::vector<double> marks;
  auto fields() { return std::tie(weights, marks); }
};

// A stratified sample: the rows' summed weights are cut into `rows` equal parts, and the row at a
// random mark in each stands for it.
struct RowDraw {
  Starts weights;
  std::size_t rows = 0;
  std::uint64_t seed = 0;
  auto fields() { return std::tie(weights, rows, seed); }
};

// What a tally counts.
struct Counting {
  RowMetric metric = {};
  std::optional<RowDraw> draw = {};           // Otherwise all the rows.
  std::optional<Neighbours> neighbours = {};  // With these, the rows' pulls.
  bool by_class = false;  // Or their pulls by class, which their last layer gives.
  auto fields() { return std::tie(metric, draw, neighbours, by_class); }
};

// Totals: a tally's.
struct TallyRequest {
  Prototypes prototypes;
  Counting counting;
  bool has_missing = false;
  auto fields() { return std::tie(prototypes, counting, has_missing); }
};

// Totals: those of ErrorSums.
struct ErrorsRequest {
  Prototypes prototypes;
  RowMetric metric;
  std::vector<Link> links;
  auto fields() { return std::tie(prototypes, metric, links); }
};

// Totals: those of add_targets().
struct TargetsRequest {
  Prototypes prototypes;
  RowMetric metric;
  Preparation target;
  auto fields() { return std::tie(prototypes, metric, target); }
};

enum class SampleTask : std::uint8_t { finish, relevance };

struct SampleRequest {
  using Answer = Prepared;
  SpreadRows spread;
  SampleTask task;  // This and the next are for whoever gets the sample.
  Message job;
  auto fields() { return std::tie(spread, task, job); }
};

using Request =
    std::variant<SchemaRequest, CategoriesRequest, LogShiftsRequest, OriginsRequest, MomentsRequest,
                 HistogramsRequest, FingerprintRequest, CountsRequest, BoxRequest, SampleRequest>;
using Answer =
    std::variant<Table, CategoryNames, std::vector<LogShift>, ValuesByFeature, std::vector<Moments>,
                 std::vector<Histogram>, std::uint64_t, RowCounts, Matrix<float>, Prepared>;
using SumRequest = std::variant<FeatureTotalsRequest, BinsRequest, SumsRequest, CovarianceRequest,
                                MarkedRowsRequest, TallyRequest, ErrorsRequest, TargetsRequest>;

// A request as it travels. It holds all that its answer needs, so a lost shard can be made again.
template <class Kind>
struct Envelope {
  std::optional<Recipe> recipe;
  Kind request;
  auto fields() { return std::tie(recipe, request); }
};

}  // namespace tessom
