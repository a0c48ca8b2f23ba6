#include "tessom/dataset/dataset.h"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <numeric>
#include <unordered_map>

#include "tessom/core/parallel.h"
#include "tessom/core/random.h"

namespace tessom {
namespace {

// The first `count` numbers that Random::shuffle() would leave in 0, 1, ... up to `size`, without
// holding them all: it follows those places back through the swaps, a block at a time.
std::vector<std::size_t> start_of_shuffle(std::size_t size, std::size_t count, Random& random) {
  constexpr std::size_t block = std::size_t{1} << 19U;
  std::vector<Random> at_block;
  for (std::size_t left = size; left > 1; --left) {
    if ((size - left) % block == 0) at_block.push_back(random);
    random.below(left);
  }
  std::unordered_map<std::size_t, std::size_t> ends_at;
  // Nearly every swap is of no interest, which this tells without a look-up.
  std::vector<std::uint32_t> may_hold(std::bit_ceil(16 * count));
  const auto marks = [&](std::size_t number) -> auto& {
    return may_hold[number & (may_hold.size() - 1)];
  };
  for (std::size_t place = 0; place < count; ++place) ++marks(ends_at[place] = place);
  std::vector<std::size_t> partners;
  for (; !at_block.empty(); at_block.pop_back()) {
    std::size_t left = size - (at_block.size() - 1) * block;
    for (; left > 1 && partners.size() < block; --left) {
      partners.push_back(at_block.back().below(left));
    }
    for (; !partners.empty(); partners.pop_back(), ++left) {
      const std::size_t other = partners.back();
      if (other == left || marks(left) + marks(other) == 0) continue;
      std::array moved = {ends_at.extract(left), ends_at.extract(other)};
      for (auto& node : moved) {
        if (!node) continue;
        --marks(node.key());
        ++marks(node.key() = left + other - node.key());
        ends_at.insert(std::move(node));
      }
    }
  }
  std::vector<std::size_t> numbers(count);
  for (const auto& [number, place] : ends_at) numbers[place] = number;
  return numbers;
}

template <class Sums>
std::vector<Sums> added(const std::vector<std::vector<Sums>>& answers, std::vector<Sums> totals) {
  for (const std::vector<Sums>& some : answers) {
    for (std::size_t k = 0; k < totals.size(); ++k) totals[k] += some[k];
  }
  return totals;
}

// No shard can see these by itself.
void refuse_joint_problems(const Table& schema, const Preparation& preparation) {
  for (const Column& column : schema.columns) {
    if (column.problem.empty()) continue;
    const bool is_feature = std::ranges::any_of(preparation.features, [&](const Feature& feature) {
      return feature.column == column.name && !feature.category;
    });
    if (is_feature || preparation.weights == column.name) throw Error(column.problem);
  }
}

}  // namespace

std::vector<double> marks_near_shard(const RowDraw& draw, std::size_t shard) {
  const double spacing = draw.weights.back() / static_cast<double>(draw.rows);
  const auto first = static_cast<std::size_t>(std::max(draw.weights.at(shard) / spacing - 1, 0.0));
  const auto last = static_cast<std::size_t>(draw.weights.at(shard + 1) / spacing + 2);
  const std::uint64_t salt = scrambled(draw.seed);
  std::vector<double> marks;
  for (std::size_t part = first; part < std::min(last, draw.rows); ++part) {
    const double offset = uniform_from(scrambled(salt + part));
    marks.push_back((static_cast<double>(part) + offset) * spacing);
  }
  return marks;
}

void copy_totals(const std::vector<double>& totals, std::span<double> target) {
  if (totals.size() != target.size()) fail("the shards' totals have the wrong length");
  std::ranges::copy(totals, target.begin());
}

void widen_box(const Samples& samples, Matrix<float>& box, std::size_t threads) {
  const std::size_t columns = samples.columns();
  const std::size_t grain = std::max<std::size_t>(grain_for(columns), 256);
  std::mutex turn;
  parallel_for(samples.rows(), grain, threads, [&](std::size_t first, std::size_t last) {
    std::vector<float> least(columns, HUGE_VALF);
    std::vector<float> greatest(columns, -HUGE_VALF);
    for (std::size_t row = first; row < last; ++row) {
      if (samples.weight(row) == 0) continue;
      const float* const values = samples.row(row).data();
      // A missing value loses both comparisons.
      for (std::size_t k = 0; k < columns; ++k) {
        least[k] = values[k] < least[k] ? values[k] : least[k];
        greatest[k] = values[k] > greatest[k] ? values[k] : greatest[k];
      }
    }
    const std::lock_guard lock(turn);
    for (std::size_t k = 0; k < columns; ++k) {
      if (least[k] > greatest[k]) continue;
      // Adding 0 makes -0 into 0, so the threads' order does not show.
      box(0, k) = std::fmin(box(0, k), least[k] + 0.0F);
      box(1, k) = std::fmax(box(1, k), greatest[k] + 0.0F);
    }
  });
}

Prepared joined_rows(const std::vector<Prepared>& parts) {
  std::size_t count = 0;
  for (const Prepared& part : parts) count += part.values.rows();
  const bool is_sparse =
      std::ranges::any_of(parts, [](auto& part) { return part.sparse.has_value(); });
  Prepared rows = {Matrix<float>(count, is_sparse ? 0 : parts.at(0).values.columns()), {}, {}};
  if (is_sparse) rows.sparse.emplace();
  for (auto next = rows.values.values().begin(); const Prepared& part : parts) {
    if (rows.sparse) {
      rows.sparse->append(part.sparse ? *part.sparse : SparseRows(part.values));
    } else {
      next = std::ranges::copy(part.values.values(), next).out;
    }
    rows.weights.insert(rows.weights.end(), part.weights.begin(), part.weights.end());
  }
  return rows;
}

CellFacts Dataset::cell_facts() {
  const auto categories = [this](const Column& column) {
    CategoryNames all = std::vector<std::string>();
    for (const CategoryNames& some : answers(CategoriesRequest{column.name})) {
      add_categories(some, all);
    }
    return all;
  };
  const auto shifts = [this](const std::vector<std::string>& columns) {
    return added(answers(LogShiftsRequest{columns}), std::vector<LogShift>(columns.size()));
  };
  return {categories, shifts};
}

Preparation Dataset::select_target(const Selection& selection, std::vector<std::string>& notes) {
  Preparation target = tessom::select_target(schema(), cell_facts(), selection, notes);
  refuse_joint_problems(schema(), target);
  return target;
}

Preparation Dataset::select_columns(const Selection& selection, std::vector<std::string>& notes) {
  Preparation preparation = tessom::select_columns(schema(), cell_facts(), selection, notes);
  refuse_joint_problems(schema(), preparation);
  return preparation;
}

std::vector<Moments> Dataset::feature_moments(const Preparation& preparation) {
  ValuesByFeature values(preparation.features.size());
  for (const ValuesByFeature& some : answers(OriginsRequest{preparation, row_starts()})) {
    for (std::size_t k = 0; k < values.size(); ++k) {
      values[k].insert(values[k].end(), some[k].begin(), some[k].end());
    }
  }
  const std::vector<Moments> origins = moments_about_medians(std::move(values));
  return added(answers(MomentsRequest{preparation, origins}), origins);
}

std::vector<Histogram> Dataset::histograms(const Preparation& preparation,
                                           const std::vector<double>& origins) {
  return added(answers(HistogramsRequest{preparation, origins}), {origins.begin(), origins.end()});
}

std::uint64_t Dataset::fingerprint(const Preparation& preparation) {
  const std::vector<std::uint64_t> parts = answers(FingerprintRequest{preparation, row_starts()});
  return std::reduce(parts.begin(), parts.end());
}

void Dataset::prepare(const Recipe& recipe) {
  use(recipe);
  count_rows();
}

void Dataset::count_rows() {
  counts_ = {};
  counted_ = weights_ = {0};
  for (const RowCounts& part : answers(CountsRequest{})) {
    counts_.columns = part.columns;
    counted_.push_back(counts_.rows += part.rows);
    weights_.push_back(counts_.weight += part.weight);
    counts_.least_weight = std::min(counts_.least_weight, part.least_weight);
    counts_.has_missing |= part.has_missing;
    counts_.has_weights |= part.has_weights;
    counts_.is_streamed |= part.is_streamed;
    counts_.is_sparse |= part.is_sparse;
    counts_.nonzeros += part.nonzeros;
  }
  if (counts_.rows == 0) fail("no row has both a known value and a weight above 0");
}

Samples Dataset::samples() const {
  fail("only the batch rule can train on rows that are not all in memory");
}

Prepared& Dataset::rows() {
  fail("the rows are not all in memory");
}

PrincipalAxes Dataset::principal_axes(std::size_t count) {
  const SpreadRows spread = {counted_, rows_for_axes(counts_.columns)};
  const std::vector<double> sums = sum(SumsRequest{spread});
  const std::vector<double> mean = mean_from(std::span(sums).first(2 * counts_.columns));
  return tessom::principal_axes(mean, count, [&](const Matrix<double>& vectors) {
    Matrix<double> products = vectors;
    copy_totals(sum(CovarianceRequest{spread, mean, sums.back(), vectors}), products.values());
    return products;
  });
}

Matrix<float> Dataset::bounding_box() {
  Matrix<float> box(2, counts_.columns, static_cast<float>(missing_value));
  for (const Matrix<float>& own : answers(BoxRequest{})) widen_box(Samples(own), box);
  return box;
}

Matrix<float> Dataset::drawn_rows(std::size_t count, std::uint64_t seed) {
  Random random(seed);
  const auto rows = static_cast<std::size_t>(counts_.rows);
  const double spacing = counts_.weight / counts_.rows;
  std::vector<std::pair<double, std::size_t>> draw_at;
  while (draw_at.size() < count) {
    const double offset = counts_.has_weights ? random.uniform() : 0.5;
    for (const std::size_t mark :
         start_of_shuffle(rows, std::min(count - draw_at.size(), rows), random)) {
      draw_at.emplace_back((static_cast<double>(mark) + offset) * spacing, draw_at.size());
    }
  }
  std::ranges::sort(draw_at);
  MarkedRowsRequest request = {weights_, {}};
  for (const auto& entry : draw_at) request.marks.push_back(entry.first);
  const std::vector<double> values = sum(request);
  Matrix<float> drawn(count, counts_.columns);
  for (auto value = values.begin(); const auto& entry : draw_at) {
    for (float& cell : drawn.row(entry.second)) cell = static_cast<float>(*value++);
  }
  return drawn;
}

ErrorSums Dataset::error_sums(const Prototypes& prototypes, const RowMetric& metric,
                              const Lattice& lattice) {
  ErrorSums sums(lattice.units());
  copy_totals(sum(ErrorsRequest{prototypes, metric, lattice.links()}), sums.totals);
  return sums;
}

double Dataset::spread(const RowMetric& metric) {
  Prototypes mean(1, counts_.columns);
  Tally all(1, counts_.columns, counts_.has_missing);
  tally(mean, {}, all);
  end_epochs();
  for (std::size_t k = 0; k < counts_.columns; ++k) {
    if (all.weight(0, k) > 0) mean(0, k) = static_cast<float>(all.sum(0, k) / all.weight(0, k));
  }
  ErrorSums sums(1);
  copy_totals(sum(ErrorsRequest{mean, metric, {}}), sums.totals);
  const double mse = sums.errors().mse;
  // In 1 - cos, the distance is a square already.
  const double square = facts_of(metric.metric).is_angle ? sums.errors().quantization_error : mse;
  int exponent = 0;
  const double digits = std::round(std::ldexp(std::frexp(square, &exponent), 20));
  return std::ldexp(digits, exponent - 20);
}

Message Dataset::on_sample(std::size_t wanted, SampleTask task, Message message,
                           const SampleJob& job) {
  const SampleRequest request = {{counted_, wanted}, task, std::move(message)};
  const std::optional<Message> answer = run_elsewhere(request);
  return answer ? *answer : job(request.job, joined_rows(answers(request)));
}

}  // namespace tessom
