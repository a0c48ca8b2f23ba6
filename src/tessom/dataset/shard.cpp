#include <algorithm>
#include <bit>

#include "tessom/core/memory.h"
#include "tessom/core/parallel.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/random.h"
#include "tessom/dataset/chunks.h"
#include "tessom/dataset/error_sums.h"
#include "tessom/dataset/footprint.h"
#include "tessom/dataset/quartiles.h"
#include "tessom/model/description.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/table/names.h"
#include "tessom/table/slice.h"
#include "tessom/train/start.h"

namespace tessom {
namespace {

std::uint64_t row_hash(std::size_t number, std::span<const double> values, double weight) {
  std::uint64_t hash = scrambled(number) + std::bit_cast<std::uint64_t>(weight);
  for (std::uint64_t salt = 0; const double value : values) {
    salt += 0x9E3779B97F4A7C15U;
    hash += scrambled(salt + (std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value)));
  }
  return scrambled(hash);
}

template <class Number>
std::vector<double> as_totals(const Matrix<Number>& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

}  // namespace

class Shard::Answers {
 public:
  Answers(const Table& table, const ShardOptions& options) : table_(table), options_(options) {
    if (options_.memory == 0) options_.memory = default_memory();
  }

  const Table& operator()(const SchemaRequest& /*ask*/) const { return table_; }

  CategoryNames operator()(const CategoriesRequest& ask) const {
    CategoryNames all = std::vector<std::string>();
    slices({}, [&](const Table& some, std::size_t /*first*/) {
      if (all) add_categories(distinct_categories(some, column_named(some, ask.column)), all);
    });
    return all;
  }

  std::vector<LogShift> operator()(const LogShiftsRequest& ask) const {
    return table_.rows == 0 ? std::vector<LogShift>(ask.columns.size())
                            : log_shifts(table_, ask.columns);
  }

  ValuesByFeature operator()(const OriginsRequest& ask) const {
    ValuesByFeature values(ask.preparation.features.size());
    const auto start = static_cast<std::size_t>(ask.rows.at(options_.index));
    for (const auto& run : origin_runs(static_cast<std::size_t>(ask.rows.back()))) {
      const std::size_t first = std::max(run[0], start);
      const std::size_t last = std::min(run[1], start + table_.rows);
      if (first >= last) continue;
      const Table some = slice(table_, first - start, last - first);
      add_known_values(RawFeatures(some, ask.preparation), row_weights(some, ask.preparation), 0,
                       some.rows, values);
    }
    for (std::vector<double>& feature : values) {
      std::ranges::sort(feature);  // So they are not rows.
    }
    return values;
  }

  std::vector<Moments> operator()(const MomentsRequest& ask) const {
    std::vector<Moments> moments = ask.origins;
    slices(ask.preparation, [&](const Table& some, std::size_t /*first*/) {
      add_rows(RawFeatures(some, ask.preparation), row_weights(some, ask.preparation), moments);
    });
    return moments;
  }

  std::vector<Histogram> operator()(const HistogramsRequest& ask) const {
    std::vector<Histogram> histograms(ask.origins.begin(), ask.origins.end());
    slices(ask.preparation, [&](const Table& some, std::size_t /*first*/) {
      add_rows(RawFeatures(some, ask.preparation), row_weights(some, ask.preparation),
               options_.threads, ask.origins, histograms);
    });
    return histograms;
  }

  std::uint64_t operator()(const FingerprintRequest& ask) const {
    std::uint64_t hash = 0;
    slices(ask.preparation, [&](const Table& some, std::size_t first) {
      first += static_cast<std::size_t>(ask.rows.at(options_.index));
      const std::vector<double> weights = row_weights(some, ask.preparation);
      std::size_t row = 0;
      for_each_weighted(RawFeatures(some, ask.preparation), {}, 0, some.rows,
                        [&](auto values, double) {
                          hash += row_hash(first + row, values, weights.empty() ? 1 : weights[row]);
                          ++row;
                        });
    });
    return hash;
  }

  std::vector<double> operator()(const FeatureTotalsRequest& ask) const {
    std::vector<double> totals(ask.preparation.features.size());
    slices(ask.preparation, [&](const Table& some, std::size_t /*first*/) {
      std::ranges::transform(totals, feature_totals(some, ask.preparation), totals.begin(),
                             std::plus());
    });
    return totals;
  }

  std::vector<double> operator()(const BinsRequest& ask) const {
    std::vector<double> bins(ask.prefixes.size() * BinsRequest::bins);
    slices(ask.preparation, [&](const Table& some, std::size_t /*first*/) {
      add_to_bins(RawFeatures(some, ask.preparation), row_weights(some, ask.preparation), ask,
                  bins);
    });
    return bins;
  }

  RowCounts operator()(const CountsRequest& ask) { return chunks(ask.recipe).counts(); }

  Matrix<float> operator()(const BoxRequest& ask) {
    Matrix<float> box(2, ask.recipe.preparation.dimensions(), static_cast<float>(missing_value));
    chunks(ask.recipe).for_each([&](const Samples& samples) { widen_box(samples, box); });
    return box;
  }

  std::vector<double> operator()(const SumsRequest& ask) {
    const Samples samples = spread(ask.spread).samples();
    const std::vector<std::size_t> rows = spread_rows(samples, samples.rows());
    std::vector<double> totals = column_sums(samples, rows);
    totals.push_back(weight_of(samples, rows));
    return totals;
  }

  std::vector<double> operator()(const CovarianceRequest& ask) {
    const Samples samples = spread(ask.spread).samples();
    return as_totals(covariance_times(samples, spread_rows(samples, samples.rows()), ask.mean,
                                      ask.weight, ask.vectors));
  }

  std::vector<double> operator()(const StartingRowsRequest& ask) {
    const std::span<const double> own = own_marks(ask.marks, ask.weights);
    const Prepared rows = chunks(ask.recipe).rows_at(own, ask.weights[options_.index], true);
    Matrix<double> totals(ask.marks.size(), rows.values.columns());
    const auto before = static_cast<std::size_t>(own.data() - ask.marks.data());
    std::ranges::copy(rows.values.values(),
                      totals.values().subspan(before * totals.columns()).begin());
    return as_totals(totals);
  }

  std::vector<double> operator()(const TallyRequest& ask) {
    spread_.reset();
    return as_totals(
        chunks(ask.recipe).tally(ask.prototypes, ask.metric, ask.has_missing).totals());
  }

  std::vector<double> operator()(const ErrorsRequest& ask) {
    const Map map = described_map(ask.description, ask.prototypes.values());
    ErrorSums sums(map.lattice);
    chunks(ask.recipe).for_each([&](const Samples& samples) {
      const Search search = {map.training.metric, options_.threads};
      NearestTwo units = nearest_two(samples, map.prototypes, search);
      std::vector<double> distances = distances_to(samples, map.prototypes, units.winners, search);
      std::vector<double> weights(samples.has_weights() ? samples.rows() : 0);
      for (std::size_t row = 0; row < weights.size(); ++row) weights[row] = samples.weight(row);
      sums.add({std::move(units.winners),
                std::move(units.runners_up),
                std::move(distances),
                std::move(weights),
                {}});
    });
    return sums.totals;
  }

  SampleRequest::Answer operator()(const SampleRequest& ask) {
    Prepared rows = std::move(spread(ask.spread));
    spread_.reset();
    return {std::move(rows.values), std::move(rows.weights)};
  }

 private:
  static const Column& column_named(const Table& table, const std::string& name) {
    return table.columns[ColumnFinder(table).find(name).value()];
  }

  void slices(const Preparation& preparation,
              const std::function<void(const Table&, std::size_t)>& visit) const {
    const double row_bytes = bytes_per_row(table_, table_.columns.size());
    for_each_slice(table_, preparation, rows_at_a_time(row_bytes, 0, options_.memory), visit);
  }

  Chunks& chunks(const Recipe& recipe) {
    if (!chunks_ || recipe_ != recipe) {
      chunks_.emplace(table_, recipe, options_);
      recipe_ = recipe;
    }
    return *chunks_;
  }

  // The last share that has any rows also takes a mark at the very end.
  std::span<const double> own_marks(std::span<const double> marks, const Starts& starts) const {
    const auto from = [&](double start) {
      return start == starts.back() ? marks.end() : std::ranges::lower_bound(marks, start);
    };
    return {from(starts.at(options_.index)), from(starts.at(options_.index + 1))};
  }

  Prepared& spread(const SpreadRows& wanted) {
    if (!spread_ || spread_of_ != wanted) {
      const std::vector<std::size_t> ranks =
          spread_ranks(static_cast<std::size_t>(wanted.counted.back()), wanted.wanted);
      const std::vector<double> marks(ranks.begin(), ranks.end());
      spread_ =
          chunks(wanted.recipe)
              .rows_at(own_marks(marks, wanted.counted), wanted.counted[options_.index], false);
      spread_of_ = wanted;
    }
    return *spread_;
  }

  const Table& table_;
  ShardOptions options_;
  Recipe recipe_;
  std::optional<Chunks> chunks_;
  SpreadRows spread_of_;
  std::optional<Prepared> spread_;
};

Shard::Shard(const Table& table, const ShardOptions& options)
    : answers_(std::make_unique<Answers>(table, options)) {}

Shard::~Shard() = default;

Message Shard::answer(const Message& question) {
  const PoolScope helpers;
  return std::visit([&](const auto& ask) { return packed((*answers_)(ask)); },
                    unpacked<Question>(question));
}

std::vector<double> Shard::totals(const Message& question) {
  const PoolScope helpers;
  return std::visit(*answers_, unpacked<SumQuestion>(question));
}

}  // namespace tessom
