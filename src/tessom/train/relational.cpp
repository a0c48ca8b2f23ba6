#include "tessom/train/relational.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/preprocess/dissimilarity_rows.h"
#include "tessom/search/matrix_product.h"
#include "tessom/train/batch.h"
#include "tessom/train/start.h"

namespace tessom {
namespace {

// So many squares are held at a time. A matrix that has no more is read only once.
constexpr std::size_t held_squares = std::size_t{1} << 23U;

// In lanes, so that the loop vectorises.
double sum_of_terms(std::size_t count, const auto& term) {
  std::array<double, 8> lanes = {};
  std::size_t k = 0;
  for (; k + lanes.size() <= count; k += lanes.size()) {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] += term(k + lane);
  }
  for (; k < count; ++k) lanes[0] += term(k);
  return std::reduce(lanes.begin(), lanes.end());
}

// Row i as the vector (eᵢ, Dᵢ), which is never formed.
class RelationalRows final : public Dataset {
 public:
  RelationalRows(Dataset& rows, std::size_t threads)
      : rows_(&rows), samples_(rows.samples()), threads_(threads) {
    count_rows();
  }

  const Table& schema() const override { return rows_->schema(); }

  // It counts every row, since a draw would save little beside the smoothing.
  void tally(const Prototypes& prototypes, const Counting& counting, Tally& tally) override {
    const std::vector<RowPulls> pulls = pulls_on(prototypes, counting);
    Matrix<double>& totals = tally.totals();
    std::vector<double> drawn(prototypes.rows());
    for_each_pull(pulls, 0, size(), [&](std::size_t /*row*/, Unit unit, double strength) {
      if (counting.neighbours) drawn[unit] += strength;  // A pull is the way from the prototype.
    });
    parallel_for(
        drawn.size(), grain_for(size()), threads_, [&](std::size_t unit, std::size_t last) {
          for (; unit < last; ++unit) {
            std::ranges::transform(prototypes.row(unit), totals.row(unit).begin(),
                                   [factor = -drawn[unit]](float value) { return factor * value; });
            totals.row(unit).back() = 0;
          }
        });
    for_each_pull(pulls, 0, size(), [&](std::size_t row, Unit unit, double strength) {
      totals.row(unit)[row] += strength;
      totals.row(unit).back() += std::abs(strength);
    });
    const std::size_t step = std::max<std::size_t>(held_squares / size(), 1);
    for (std::size_t first = 0; first < size(); first += step) {
      add_squares(pulls, first, std::min(first + step, size()), totals);
    }
  }

  std::vector<Answer> gather(const Request& request) override {
    if (std::holds_alternative<CountsRequest>(request)) {
      RowCounts own = rows_->counts();
      own.columns = 2 * size();
      return {own};
    }
    if (!std::holds_alternative<BoxRequest>(request)) fail("dissimilarities have no features");
    // No bound may cut α or Dα alone.
    Matrix<float> box(2, 2 * size(), 1e14F);
    std::ranges::fill(box.row(0), -1e14F);
    return {std::move(box)};
  }

  std::vector<double> sum(const SumRequest& /*request*/) override {
    fail("dissimilarities have no features");
  }

 private:
  std::size_t size() const { return samples_.rows(); }
  Starts row_starts() const override { return {0, static_cast<double>(size())}; }
  void use(const Recipe& /*recipe*/) override {}

  void for_each_pull(const std::vector<RowPulls>& pulls, std::size_t first, std::size_t last,
                     const auto& visit) const {
    for (std::size_t row = first; row < last; ++row) {
      for (const auto& [unit, strength] : pulls[row]) {
        if (unit != no_unit) visit(row, unit, samples_.weight(row) * strength);
      }
    }
  }

  std::vector<RowPulls> pulls_on(const Prototypes& prototypes, const Counting& counting) const {
    const std::vector<double> variances = variances_of(prototypes, threads_);
    const NearestTwo nearest = nearest_to_training_rows(prototypes, variances, threads_);
    if (!counting.neighbours) {
      std::vector<RowPulls> pulls(size());
      for (std::size_t row = 0; row < size(); ++row) pulls[row][0] = {nearest.winners[row], 1};
      return pulls;
    }
    const auto measure = [&](std::size_t row, std::span<const Unit> fields,
                             std::span<RivalRace> races) {
      std::unordered_map<std::size_t, double> known;  // Many rows have the same two rivals.
      for (std::size_t next = 0; RivalRace & race : races) {
        const auto square_to = [&, at = size() + row++](Unit unit) {
          return prototypes(unit, at) - variances[unit];
        };
        if (next == race.field_end) continue;
        race.rival = std::ranges::min(fields.first(race.field_end).subspan(next), {}, square_to);
        next = race.field_end;
        race.to_rival = square_to(race.rival);
        race.to_runner_up = square_to(race.runner_up);
        const auto [a, b] = std::minmax(race.rival, race.runner_up);
        const auto [entry, is_new] = known.try_emplace(a * prototypes.rows() + b);
        if (is_new) entry->second = square_between(prototypes.row(a), prototypes.row(b));
        race.apart = entry->second;
      }
    };
    return pulls_of(*counting.neighbours, nearest.winners, nearest.runners_up,
                    {.measure = measure, .gives_squares = true, .grain = divide_up(size(), 4)},
                    threads_);
  }

  // Threads divide the columns, so each total takes its rows in their order.
  void add_squares(const std::vector<RowPulls>& pulls, std::size_t first, std::size_t last,
                   Matrix<double>& totals) {
    if (held_.rows() < size()) {
      if (held_.rows() == 0) held_ = Matrix<float>::unfilled(last - first, size());
      const DissimilarityRows& matrix = *rows_->rows().dissimilarities;
      parallel_for(last - first, matrix.columns.block_rows(), threads_,
                   [&](std::size_t from, std::size_t to) {
                     matrix.read_squares(first + from, first + to,
                                         held_.values().subspan(from * size()));
                   });
    }
    parallel_for(size(), 512, threads_, [&](std::size_t from, std::size_t to) {
      for_each_pull(pulls, first, last, [&](std::size_t row, Unit unit, double strength) {
        const float* const squares = held_.row(row - first).data();
        double* const sums = &totals(unit, size());
        for (std::size_t k = from; k < to; ++k) sums[k] += strength * squares[k];
      });
    });
  }

  Dataset* rows_;
  Samples samples_;
  std::size_t threads_;
  Matrix<float> held_;
};

// The start that vectors would have, as α.
Prototypes starting_coefficients(Dataset& rows, const Ordination& ordination,
                                 const Lattice& lattice, const Training& training) {
  const Samples coordinates = rows.samples();
  Prototypes start(lattice.units(), 2 * coordinates.rows());
  if (training.init == Init::samples) {
    std::vector<float> numbers(coordinates.rows());
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    const Prototypes drawn = starting_prototypes(Samples(numbers, 1, coordinates.weights()),
                                                 lattice, training.init, training.seed);
    for (Unit unit = 0; unit < start.rows(); ++unit) {
      start(unit, static_cast<std::size_t>(drawn(unit, 0))) = 1;
    }
    return start;
  }
  const Prototypes points = starting_prototypes(rows, lattice, training.init, training.seed);
  for (Unit unit = 0; unit < start.rows(); ++unit) {
    ordination.find_coefficients(points.row(unit), start.row(unit));
  }
  return start;
}

// Sets Dα, from only those rows that have a coefficient.
void set_mean_squares(const DissimilarityRows& matrix, Prototypes& prototypes,
                      std::size_t threads) {
  const std::size_t size = matrix.columns.size();
  std::vector<std::size_t> used;
  for (std::size_t row = 0; row < size; ++row) {
    Unit unit = 0;
    while (unit < prototypes.rows() && prototypes.row(unit)[row] == 0) ++unit;
    if (unit < prototypes.rows()) used.push_back(row);
  }
  const DissimilarityRows some = matrix.at(used);
  const std::size_t width = divide_up(prototypes.rows(), product_width) * product_width;
  Matrix<float> sums(size, width);
  for (std::size_t first = 0; first < used.size(); first += product_part) {
    const std::size_t count = std::min(product_part, used.size() - first);
    auto squares = Matrix<float>::unfilled(count, size);
    some.read_squares(first, first + count, squares.values());
    Matrix<float> coefficients(count, width);
    for (Unit unit = 0; unit < prototypes.rows(); ++unit) {
      for (std::size_t i = 0; i < count; ++i) {
        coefficients(i, unit) = prototypes(unit, used[first + i]);
      }
    }
    add_product(squares, Transposed::yes, coefficients, sums, threads);
  }
  for (std::size_t row = 0; row < size; ++row) {
    for (Unit unit = 0; unit < prototypes.rows(); ++unit) {
      prototypes(unit, size + row) = sums(row, unit);
    }
  }
}

void require_training_rows(const DissimilarityRows& matrix) {
  bool are_own = matrix.own_slots.size() == matrix.columns.size();
  for (std::size_t row = 0; are_own && row < matrix.own_slots.size(); ++row) {
    are_own = matrix.own_slots[row] == matrix.columns.slot(row);
  }
  if (!are_own) fail("a map of dissimilarities trains only on its own square matrix, in its order");
}

}  // namespace

std::vector<double> variances_of(const Prototypes& prototypes, std::size_t threads) {
  std::vector<double> variances(prototypes.rows());
  const std::size_t size = prototypes.columns() / 2;
  parallel_for(variances.size(), grain_for(size), threads, [&](std::size_t unit, std::size_t last) {
    for (; unit < last; ++unit) {
      const float* const own = prototypes.row(unit).data();
      variances[unit] =
          sum_of_terms(size, [&](std::size_t k) { return double{own[k]} * own[size + k]; }) / 2;
    }
  });
  return variances;
}

double square_between(std::span<const float> a, std::span<const float> b) {
  const std::size_t size = a.size() / 2;
  const auto term = [size, x = a.data(), y = b.data()](std::size_t k) {
    return double{x[k] - y[k]} * (y[size + k] - x[size + k]);
  };
  return sum_of_terms(size, term) / 2;
}

NearestTwo nearest_to_training_rows(const Prototypes& prototypes,
                                    const std::vector<double>& variances, std::size_t threads) {
  const std::size_t size = prototypes.columns() / 2;
  NearestTwo nearest = {std::vector<Unit>(size, no_unit), std::vector<Unit>(size, no_unit)};
  std::vector<double> least(size, HUGE_VAL);
  std::vector<double> second(size, HUGE_VAL);
  parallel_for(size, 512, threads, [&](std::size_t first, std::size_t last) {
    for (Unit unit = 0; unit < prototypes.rows(); ++unit) {
      const float* const means = mean_squares_of(prototypes.row(unit)).data();
      const double variance = variances[unit];
      for (std::size_t row = first; row < last; ++row) {
        const double square = means[row] - variance;
        if (!(square < second[row])) continue;
        second[row] = square;
        nearest.runners_up[row] = unit;
        if (!(square < least[row])) continue;
        std::swap(least[row], second[row]);
        std::swap(nearest.winners[row], nearest.runners_up[row]);
      }
    }
  });
  return nearest;
}

bool has_negative_squares(const Prototypes& prototypes, std::size_t threads) {
  // Of the positive squares. Bray-Curtis and paths in graphs come to 0.03 or less.
  constexpr double most_negative = 0.1;
  // Of a row's mean square. In a map that fits every row, rounding decides each sign.
  constexpr double rounding = 1e-4;
  const std::vector<double> variances = variances_of(prototypes, threads);
  const std::vector<Unit> winners =
      nearest_to_training_rows(prototypes, variances, threads).winners;
  std::vector<double> margins(prototypes.rows());
  for (Unit unit = 0; unit < margins.size(); ++unit) {
    const std::span<const float> means = mean_squares_of(prototypes.row(unit));
    const double sum =
        sum_of_terms(means.size(), [&](std::size_t k) { return std::abs(means[k]); });
    margins[unit] = rounding * sum / static_cast<double>(means.size());
  }
  double balance = 0;
  for (std::size_t row = 0; row < winners.size(); ++row) {
    const Unit unit = winners[row];
    if (unit == no_unit) return true;
    const double square = mean_squares_of(prototypes.row(unit))[row] - variances[unit];
    balance += square > 0 ? most_negative * square : std::min(square + margins[unit], 0.0);
  }
  return balance < 0;
}

Prototypes train_relational(Dataset& rows, const Ordination& ordination, const Lattice& lattice,
                            const Training& training, std::optional<Prototypes> start,
                            const Observer& observer) {
  const DissimilarityRows& matrix = *rows.rows().dissimilarities;
  require_training_rows(matrix);
  const std::size_t size = matrix.columns.size();
  require_memory(relational_bytes(lattice.units(), size),
                 fmt::format("a map of {} units and {} rows", lattice.units(), size));
  if (start && start->rows() != lattice.units()) {
    fail("the start has {} prototypes, but the map needs {}", start->rows(), lattice.units());
  }
  Prototypes prototypes =
      start ? std::move(*start) : starting_coefficients(rows, ordination, lattice, training);
  set_mean_squares(matrix, prototypes, training.threads);
  RelationalRows as_vectors(rows, training.threads);
  prototypes = train_batch(as_vectors, lattice, training, std::move(prototypes), observer);
  report(observer.progress, 1);
  return prototypes;
}

}  // namespace tessom
