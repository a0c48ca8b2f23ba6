#include "tessom/dataset/sparse_dataset.h"

#include <algorithm>
#include <bit>

#include "tessom/core/parallel.h"
#include "tessom/core/random.h"
#include "tessom/core/sparse_statistics.h"
#include "tessom/preprocess/sparse_preparation.h"
#include "tessom/search/sparse_search.h"

namespace tessom {

struct SparseDataset::Replies {
  const SparseDataset& self;

  // Choosing the columns asks these.
  CategoryNames operator()(const CategoriesRequest& ask) const {
    return std::get<CategoryNames>(LocalDataset(*self.table_).gather(ask)[0]);
  }
  std::vector<LogShift> operator()(const LogShiftsRequest& ask) const {
    return std::vector<LogShift>(ask.columns.size());
  }

  std::uint64_t operator()(const FingerprintRequest& /*ask*/) const {
    std::uint64_t hash = 0;
    for (const std::size_t row : self.counted_rows_) {
      hash = scrambled(hash + row) + std::bit_cast<std::uint64_t>(self.rows_.weight(row));
      for (const Nonzero each : rows().row(row).nonzeros()) {
        hash = scrambled(hash + std::bit_cast<std::uint64_t>(each));
      }
    }
    return hash;
  }

  RowCounts operator()(const CountsRequest& /*ask*/) const {
    RowCounts counts = {.columns = rows().columns(),
                        .rows = static_cast<double>(self.counted_rows_.size()),
                        .has_weights = !self.rows_.weights.empty(),
                        .is_sparse = true};
    for (const std::size_t row : self.counted_rows_) {
      counts.weight += self.rows_.weight(row);
      counts.least_weight = std::min(counts.least_weight, self.rows_.weight(row));
      counts.nonzeros += rows().row(row).size;
    }
    return counts;
  }

  Matrix<float> operator()(const BoxRequest& /*ask*/) const {
    Matrix<float> box(2, rows().columns(), static_cast<float>(missing_value));
    std::vector<std::size_t> nonzeros(box.columns());
    const auto widen = [&](std::size_t column, float value) {
      if (!(box(0, column) <= value)) box(0, column) = value;
      if (!(box(1, column) >= value)) box(1, column) = value;
    };
    for (const std::size_t row : self.counted_rows_) {
      for (const auto [column, value] : rows().row(row).nonzeros()) {
        widen(column, rows().row(row).scale * value);
        ++nonzeros[column];
      }
    }
    for (std::size_t k = 0; k < nonzeros.size(); ++k) {
      if (nonzeros[k] < self.counted_rows_.size()) widen(k, 0);
    }
    return box;
  }

  std::vector<double> operator()(const SumsRequest& ask) const {
    const Prepared some = spread(ask.spread);
    std::vector<double> totals = column_sums(some.sparse.value(), some.weights);
    totals.resize(2 * totals.size() + 1, total_weight(some.sparse.value(), some.weights));
    return totals;
  }

  std::vector<double> operator()(const CovarianceRequest& ask) const {
    const Prepared some = spread(ask.spread);
    const Matrix<double> products =
        covariance_times(some.sparse.value(), some.weights, ask.mean, ask.vectors);
    return {products.values().begin(), products.values().end()};
  }

  std::vector<double> operator()(const MarkedRowsRequest& ask) const {
    const SparseRows marked = self.rows_at_marks(ask.marks);
    std::vector<double> values(marked.rows() * marked.columns());
    for (std::size_t i = 0; i < marked.rows(); ++i) {
      for (const Nonzero& each : marked.row(i).nonzeros()) {
        values[i * marked.columns() + each.column] = marked.row(i).value_of(each);
      }
    }
    return values;
  }

  // The others serve scaling, and rows that are not all in memory.
  template <class Result, class Kind>
  Result to(const Kind& request) const {
    if constexpr (std::is_invocable_v<const Replies&, const Kind&>) {
      return (*this)(request);
    } else {
      fail("this job needs dense rows, and those of {} are sparse", self.table_->source);
    }
  }

  const SparseRows& rows() const { return self.rows_.sparse.value(); }

  Prepared spread(const SpreadRows& wanted) const {
    std::vector<std::size_t> chosen = spread_ranks(self.counted_rows_.size(), wanted.wanted);
    for (std::size_t& row : chosen) row = self.counted_rows_[row];
    return rows_at(self.rows_, chosen);
  }
};

SparseDataset::SparseDataset(const Table& table, std::size_t threads)
    : table_(&table), threads_(threads) {}

SparseDataset::SparseDataset(Prepared rows, std::size_t threads)
    : no_table_{.source = "the samples", .rows = rows.values.rows()},
      table_(&no_table_),
      threads_(threads) {
  hold(std::move(rows));
  count_rows();
}

void SparseDataset::learn_scaling(const ScalingNeeds& needs, Preparation& preparation,
                                  std::vector<std::string>& /*notes*/) {
  keep_sparse(*table_, needs.metric, preparation);
}

void SparseDataset::use(const Recipe& recipe) {
  if (preparation_ == recipe.preparation) return;
  if (!recipe.preparation.is_sparse()) {
    fail("this map needs dense rows, and those of {} are sparse", table_->source);
  }
  hold(prepare_sparse(*table_, recipe.preparation, threads_));
  preparation_ = recipe.preparation;
}

void SparseDataset::hold(Prepared rows) {
  rows_ = std::move(rows);
  counted_rows_ = rows_.counted_rows();
}

// The rows follow each other, each as long as its weight. The last takes what rounding leaves over.
SparseRows SparseDataset::rows_at_marks(std::span<const double> marks) const {
  std::vector<std::size_t> chosen;
  double end = 0;
  for (const std::size_t row : counted_rows_) {
    end = row == counted_rows_.back() ? HUGE_VAL : end + rows_.weight(row);
    while (chosen.size() < marks.size() && marks[chosen.size()] < end) chosen.push_back(row);
  }
  return rows_at(rows_.sparse.value(), chosen);
}

std::optional<SparseTally> SparseDataset::sparse_tally(const Prototypes& prototypes,
                                                       const Counting& counting) {
  const SparseRows drawn =
      counting.draw ? rows_at_marks(marks_near_shard(*counting.draw, 0)) : SparseRows();
  const SparseRows& rows = counting.draw ? drawn : rows_.sparse.value();
  const std::span<const double> weights =
      std::span(rows_.weights).first(counting.draw ? 0 : rows_.weights.size());
  const Search search = {counting.metric, threads_};
  const SparseSearch searcher(prototypes, search);
  const Placement found = searcher.place(rows, counting.neighbours.has_value());
  if (!counting.neighbours) {
    return SparseTally(rows, weights, found.winners, prototypes.rows(), threads_);
  }
  constexpr std::size_t races_at_once = std::size_t{1} << 18U;
  const auto measure = [&](std::size_t first, auto fields, auto races) {
    searcher.measure_races(rows, first, fields, races);
  };
  const std::vector<RowPulls> pulls =
      pulls_of(*counting.neighbours, found.winners, found.runners_up,
               {measure, facts_of(counting.metric.metric).is_angle, races_at_once}, 1);
  return SparseTally(rows, weights, pulls, prototypes, threads_);
}

void SparseDataset::tally(const Prototypes& prototypes, const Counting& counting, Tally& tally) {
  sparse_tally(prototypes, counting).value().write_to(tally);
}

std::vector<Answer> SparseDataset::gather(const Request& request) {
  return {std::visit([&](auto& ask) { return Replies{*this}.to<Answer>(ask); }, request)};
}

std::vector<double> SparseDataset::sum(const SumRequest& request) {
  return std::visit([&](auto& ask) { return Replies{*this}.to<std::vector<double>>(ask); },
                    request);
}

std::unique_ptr<Dataset> held_dataset(const Table& table, std::size_t threads) {
  if (table.is_sparse()) return std::make_unique<SparseDataset>(table, threads);
  return std::make_unique<LocalDataset>(table, threads);
}

std::unique_ptr<Dataset> held_dataset(const Prepared& rows, std::size_t threads) {
  if (rows.sparse) return std::make_unique<SparseDataset>(rows, threads);
  return std::make_unique<LocalDataset>(rows.samples(), threads);
}

}  // namespace tessom
