#include "tessom/train/epochs.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "tessom/core/parallel.h"
#include "tessom/core/prefetch.h"
#include "tessom/core/random.h"

namespace tessom {
namespace {

// A mean is a ratio, so a unit far from every winner is placed by weights however small. They are
// kept for as long as a double holds their digits.
constexpr double batch_kernel_depth = 690;

// So that a slice of a sparse tally stays in the cache through all that is done to it. With the
// weights it fills whole vectors.
constexpr std::size_t slice_columns = 47;
constexpr std::size_t most_slice_runs = 64;

// Moving the prototypes takes about as long as a search for so many nonzeros in each column, so
// drawing fewer would save little.
constexpr double drawn_nonzeros_per_column = 100;

void for_each_unit(std::size_t units, std::size_t columns, std::size_t threads, const auto& visit) {
  parallel_for(units, grain_for(16 * columns), threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t unit = first; unit < last; ++unit) visit(unit);
  });
}

// The noise of a mean depends on the rows in its neighbourhood, so a wide one needs few in all.
std::size_t rows_to_draw(const Lattice& lattice, const Neighbourhood& neighbourhood,
                         const RowCounts& rows) {
  // Means of very few columns are less noisy, and very long rows are costly.
  const auto length = static_cast<double>(rows.columns);
  const double rows_in_neighbourhood =
      std::clamp(std::min(12 * length, 30'000 / length), 40.0, 80.0);
  const double nonzeros = drawn_nonzeros_per_column * length;
  const double fewest =
      std::max(4096.0, rows.is_sparse ? rows.rows * nonzeros / (rows.nonzeros + 1) : 0);
  std::vector<double> weights;
  neighbourhood.weigh_around(lattice, lattice.units() / 2, weights);
  const double neighbourhoods =
      static_cast<double>(lattice.units()) / std::reduce(weights.begin(), weights.end());
  return static_cast<std::size_t>(std::max(fewest, rows_in_neighbourhood * neighbourhoods));
}

}  // namespace

Epochs::Epochs(Dataset& rows, const Lattice& lattice, const Training& training,
               Prototypes& prototypes)
    : rows_(rows),
      lattice_(lattice),
      training_(training),
      prototypes_(prototypes),
      smoothing_(lattice, rows.counts().is_sparse ? 1 : training.threads),
      tally_(rows.counts().is_sparse ? 0 : lattice.units(), prototypes.columns(),
             rows.counts().has_missing),
      counting_{training.row_metric()} {}

// A very wide tally goes a part at a time, since twicing and smoothing copy what they work on.
void Epochs::step_on_tally(const std::function<void(const Slice&)>& step, std::span<double> moves) {
  constexpr std::size_t widest_whole = 8192;
  constexpr std::size_t part_columns = 959;
  const std::size_t columns = prototypes_.columns();
  if (columns <= widest_whole || tally_.has_missing()) {
    return step({tally_, 0, columns, smoothing_, training_.threads, moves});
  }
  Tally part(moves.size(), part_columns, false);
  for (std::size_t first = 0; first < columns; first += part_columns) {
    const std::size_t width = std::min(part_columns, columns - first);
    if (width < part_columns) part = Tally(moves.size(), width, false);
    for_each_unit(moves.size(), width, training_.threads, [&](std::size_t unit) {
      std::copy_n(&tally_.totals()(unit, first), width, &part.totals()(unit, 0));
      part.totals()(unit, width) = tally_.weight(unit, 0);
    });
    step({part, first, width, smoothing_, training_.threads, moves});
  }
}

// Returns the square of each unit's move.
std::vector<double> Epochs::step_by_slice(std::size_t epoch, const Neighbourhood& neighbourhood,
                                          const std::function<void(const Slice&)>& step) {
  counting_.draw.reset();
  if (training_.quick.value()) {
    // A pass over all the rows costs less for each, since it starts from their last winners.
    const std::size_t wanted = rows_to_draw(lattice_, neighbourhood, rows_.counts());
    if (2 * static_cast<double>(wanted) < rows_.counts().rows) {
      counting_.draw = rows_.draw(wanted, scrambled(training_.seed) + epoch);
    }
  }
  const std::size_t columns = prototypes_.columns();
  std::vector<double> moves(lattice_.units());
  const std::optional<SparseTally> sparse = rows_.sparse_tally(prototypes_, counting_);
  if (!sparse) {
    rows_.tally(prototypes_, counting_, tally_);
    step_on_tally(step, moves);
    return moves;
  }
  const std::size_t run = slice_columns * divide_up(columns, slice_columns * most_slice_runs);
  Matrix<double> moves_by_run(divide_up(columns, run), moves.size());
  parallel_for(columns, run, training_.threads, [&](std::size_t first, std::size_t last) {
    Smoothing smoothing = smoothing_;
    sparse->for_each_slice(first, last, slice_columns, [&](Tally& slice, std::size_t column) {
      step({slice, column, slice.totals().columns() - 1, smoothing, 1,
            moves_by_run.row(first / run)});
    });
  });
  for (std::size_t i = 0; i < moves_by_run.rows(); ++i) {
    std::ranges::transform(moves, moves_by_run.row(i), moves.begin(), std::plus());
  }
  return moves;
}

void Epochs::move_to_means(std::size_t epoch, double sigma, int twicing_rounds) {
  const Neighbourhood neighbourhood(training_.kernel, sigma, batch_kernel_depth);
  if (twicing_rounds > 0 && !box_) box_ = rows_.bounding_box();
  step_by_slice(epoch, neighbourhood, [&](const Slice& slice) {
    Matrix<double>& totals = slice.tally.totals();
    const auto counted = twicing_rounds > 0 ? std::optional(slice.tally) : std::nullopt;
    slice.smoothing.apply(neighbourhood, totals);
    for_each_unit(totals.rows(), slice.columns, slice.threads,
                  [&](std::size_t unit) { set_means(row_of(slice, unit)); });
    for (int round = 0; counted && round < twicing_rounds; ++round) {
      for_each_unit(totals.rows(), slice.columns, slice.threads, [&](std::size_t unit) {
        const std::span<double> residuals = totals.row(unit);
        const float* const values = &prototypes_(unit, slice.first_column);
        std::ranges::copy(counted->totals().row(unit), residuals.begin());
        const std::span<const double> weights = residuals.subspan(slice.columns);
        if (weights.size() == 1) {
          const double weight = weights[0];
          for (std::size_t k = 0; k < slice.columns; ++k) residuals[k] -= weight * values[k];
        } else {
          for (std::size_t k = 0; k < slice.columns; ++k) residuals[k] -= weights[k] * values[k];
        }
      });
      slice.smoothing.apply(neighbourhood, totals);
      move_by_means(slice, 1);
    }
  });
}

void Epochs::approach_means(std::size_t epoch, double sigma, double rate) {
  const Prototypes before = rate < 1 ? prototypes_ : Prototypes();
  move_to_means(epoch, sigma, 0);
  if (rate >= 1 || !counting_.draw) return;
  const std::span<float> values = prototypes_.values();
  std::ranges::transform(before.values(), values, values.begin(), [&](double from, double to) {
    return static_cast<float>(from + rate * (to - from));
  });
}

double Epochs::follow_pulls(std::size_t epoch, double sigma, double rate) {
  // Under some other kernels, a smoothed gradient could lead uphill.
  const Neighbourhood gaussian(Kernel::gaussian, sigma, batch_kernel_depth);
  if (!counting_.neighbours) counting_.neighbours = neighbours_of(lattice_);
  if (!box_) box_ = rows_.bounding_box();
  std::vector<double> moves = step_by_slice(epoch, gaussian, [&](const Slice& slice) {
    slice.smoothing.apply(gaussian, slice.tally.totals());
    move_by_means(slice, rate);
  });
  for_each_unit(moves.size(), prototypes_.columns(), training_.threads, [&](std::size_t unit) {
    if (moves[unit] == 0) return;
    const std::span<const Unit> near = lattice_.neighbours(unit);
    const double link = distance(Metric::euclidean, prototypes_.row(unit),
                                 prototypes_.row(near.empty() ? unit : near[0]));
    moves[unit] /= std::max(moves[unit], link * link);
  });
  return std::sqrt(std::reduce(moves.begin(), moves.end()) / static_cast<double>(moves.size()));
}

void Epochs::part_classes(std::size_t epoch, double rate) {
  counting_.by_class = true;
  if (!box_) box_ = rows_.bounding_box();
  step_by_slice(epoch, {training_.kernel, training_.sigma.value().end, batch_kernel_depth},
                [&](const Slice& slice) { move_by_means(slice, rate); });
}

MeanRow Epochs::row_of(const Slice& slice, std::size_t unit) const {
  const auto values_of = [&](std::size_t each) {
    return prototypes_.row(each).subspan(slice.first_column, slice.columns);
  };
  // The units' slices lie too far apart for the processor to foresee them.
  if (slice.columns < prototypes_.columns() && unit + 8 < prototypes_.rows()) {
    prefetch(values_of(unit + 8));
  }
  const std::span<const double> totals = slice.tally.totals().row(unit);
  return {values_of(unit), totals.data(), totals.subspan(slice.columns)};
}

// A prototype is then no mean of rows, so it is kept within their bounding box: no count becomes
// negative.
void Epochs::move_by_means(const Slice& slice, double rate) {
  const float* const least = &box_.value()(0, slice.first_column);
  const float* const greatest = &box_.value()(1, slice.first_column);
  for_each_unit(prototypes_.rows(), slice.columns, slice.threads, [&](std::size_t unit) {
    slice.moves[unit] += add_means(row_of(slice, unit), rate, least, greatest);
  });
}

}  // namespace tessom
