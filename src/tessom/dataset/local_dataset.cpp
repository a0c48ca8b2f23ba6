#include <algorithm>
#include <bit>

#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/random.h"
#include "tessom/dataset/footprint.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/dataset/quartiles.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/preprocess/target_totals.h"
#include "tessom/table/names.h"
#include "tessom/table/subset.h"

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

// The last shard that has any rows also takes a mark at the very end.
std::span<const double> marks_of_shard(std::span<const double> marks, const Starts& starts,
                                       std::size_t shard) {
  const auto from = [&](double start) {
    return start == starts.back() ? marks.end() : std::ranges::lower_bound(marks, start);
  };
  return {from(starts.at(shard)), from(starts.at(shard + 1))};
}

template <class Number>
std::vector<double> as_totals(const Matrix<Number>& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

}  // namespace

struct LocalDataset::Replies {
  LocalDataset& self;
  const Table& table_ = *self.table_;
  const ShardOptions& options_ = self.options_;

  Table operator()(const SchemaRequest& /*ask*/) const {
    Table schema = {.source = table_.source,
                    .rows = table_.rows,
                    .has_names = table_.has_names,
                    .fields = table_.fields,
                    .guesses = table_.guesses,
                    .notes = table_.notes,
                    .has_guessed_roles = table_.has_guessed_roles};
    for (const Column& column : table_.columns) {
      Column& kept = schema.columns.emplace_back(column.without_cells());
      std::tie(kept.missing, kept.whole, kept.months, kept.like_numbers) =
          std::tie(column.missing, column.whole, column.months, column.like_numbers);
    }
    return schema;
  }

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
      add_rows(RawFeatures(some, ask.preparation), row_weights(some, ask.preparation),
               options_.threads, moments);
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

  RowCounts operator()(const CountsRequest& /*ask*/) const { return chunks().counts(); }

  Matrix<float> operator()(const BoxRequest& /*ask*/) const {
    Matrix<float> box(2, chunks().counts().columns, static_cast<float>(missing_value));
    chunks().for_each([&](const Samples& samples) { widen_box(samples, box, options_.threads); });
    return box;
  }

  std::vector<double> operator()(const SumsRequest& ask) const {
    const Samples samples = spread(ask.spread).samples();
    const std::vector<std::size_t> rows = spread_rows(samples, samples.rows());
    std::vector<double> totals = column_sums(samples, rows);
    totals.push_back(weight_of(samples, rows));
    return totals;
  }

  std::vector<double> operator()(const CovarianceRequest& ask) const {
    const Samples samples = spread(ask.spread).samples();
    return as_totals(covariance_times(samples, spread_rows(samples, samples.rows()), ask.mean,
                                      ask.weight, ask.vectors, options_.threads));
  }

  std::vector<double> operator()(const MarkedRowsRequest& ask) const {
    const std::span<const double> own = own_marks(ask.marks, ask.weights);
    const Prepared rows = chunks().rows_at(own, ask.weights[options_.index], true);
    Matrix<double> totals(ask.marks.size(), rows.values.columns());
    const auto before = static_cast<std::size_t>(own.data() - ask.marks.data());
    std::ranges::copy(rows.values.values(),
                      totals.values().subspan(before * totals.columns()).begin());
    return as_totals(totals);
  }

  std::vector<double> operator()(const TallyRequest& ask) const {
    Tally tally(ask.prototypes.rows(), ask.prototypes.columns(), ask.has_missing);
    self.tally(ask.prototypes, ask.counting, tally);
    return as_totals(tally.totals());
  }

  std::vector<double> operator()(const ErrorsRequest& ask) const {
    ErrorSums sums(ask.prototypes.rows());
    chunks().for_each([&](const Samples& samples) {
      sums.add(ask.links, place(samples, ask.prototypes, {ask.metric, options_.threads}, true));
    });
    return sums.totals;
  }

  std::vector<double> operator()(const TargetsRequest& ask) const {
    const Preparation& preparation = self.recipe_.value().preparation;
    Matrix<double> totals(ask.prototypes.rows(), ask.target.features.size() + 1);
    const std::size_t step =
        rows_at_a_time(bytes_per_row(table_, ask.prototypes.columns()), 0, options_.memory);
    for_each_slice(table_, preparation, ask.target, step, [&](const Table& some, auto /*first*/) {
      const Prepared rows = tessom::prepare(some, preparation, options_.threads);
      add_targets(some, ask.target,
                  place(rows.samples(), ask.prototypes, {ask.metric, options_.threads}, false),
                  totals);
    });
    return as_totals(totals);
  }

  Prepared operator()(const SampleRequest& ask) const {
    spread(ask.spread);
    return std::exchange(self.spread_, {}).value();
  }

  static const Column& column_named(const Table& table, const std::string& name) {
    return table.columns[ColumnFinder(table).find(name).value()];
  }

  void slices(const Preparation& preparation,
              const std::function<void(const Table&, std::size_t)>& visit) const {
    const double row_bytes = bytes_per_row(table_, table_.columns.size());
    const std::size_t step =
        self.is_held_ ? table_.rows : rows_at_a_time(row_bytes, 0, options_.memory);
    for_each_slice(table_, preparation, step, visit);
  }

  Chunks& chunks() const { return self.chunks_.value(); }

  std::span<const double> own_marks(std::span<const double> marks, const Starts& starts) const {
    return marks_of_shard(marks, starts, options_.index);
  }

  const Prepared& spread(const SpreadRows& wanted) const {
    if (!self.spread_ || self.spread_of_ != wanted) {
      const std::vector<std::size_t> ranks =
          spread_ranks(static_cast<std::size_t>(wanted.counted.back()), wanted.wanted);
      const std::vector<double> marks(ranks.begin(), ranks.end());
      self.spread_ =
          chunks().rows_at(own_marks(marks, wanted.counted), wanted.counted[options_.index], false);
      self.spread_of_ = wanted;
    }
    return self.spread_.value();
  }
};

LocalDataset::LocalDataset(const Table& table, std::size_t threads)
    : table_(&table), options_{.threads = threads} {}

LocalDataset::LocalDataset(const Table& table, const ShardOptions& options)
    : table_(&table), options_(options), is_held_(false) {
  if (table.is_sparse()) fail("sparse rows cannot be split among workers; one uses all its cores");
  if (options_.memory == 0) options_.memory = default_memory();
}

LocalDataset::LocalDataset(const Samples& samples, std::size_t threads, Pruning pruning)
    : no_table_{.source = "the samples", .rows = samples.rows()},
      table_(&no_table_),
      options_{.threads = threads},
      samples_(samples) {
  chunks_.emplace(samples, threads, pruning);
  count_rows();
}

void LocalDataset::use(const Recipe& recipe) {
  if (recipe_ == recipe) return;
  spread_.reset();
  if (is_held_) {
    rows_ = tessom::prepare(*table_, recipe, options_.threads);
    chunks_.emplace(samples_.emplace(rows_.samples()), options_.threads, Pruning::automatic);
  } else {
    chunks_.emplace(*table_, recipe, options_);
  }
  recipe_ = recipe;
}

void LocalDataset::tally(const Prototypes& prototypes, const Counting& counting, Tally& tally) {
  spread_.reset();
  if (!counting.draw) return chunks_.value().tally(prototypes, counting, tally);
  const Starts& starts = counting.draw->weights;
  const std::vector<double> marks = marks_near_shard(*counting.draw, options_.index);
  chunks_.value().tally_at(marks_of_shard(marks, starts, options_.index), starts[options_.index],
                           prototypes, counting, tally);
}

std::vector<Answer> LocalDataset::gather(const Request& request) {
  const PoolScope pool;
  std::vector<Answer> only(1);
  std::visit([&](const auto& ask) { only[0] = Replies{*this}(ask); }, request);
  return only;
}

std::vector<double> LocalDataset::sum(const SumRequest& request) {
  const PoolScope pool;
  return std::visit(Replies{*this}, request);
}

}  // namespace tessom
