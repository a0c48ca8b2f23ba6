// Builds a screen. It adds axes a panel at a time, for as long as they pay on a few rows.
#include "tessom/search/screen.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/search/matrix_product.h"
#include "tessom/search/screen_axes.h"

namespace tessom {
namespace {

constexpr std::size_t trial_rows = 24;
// Finding one axis takes about as long as screening a dozen rows with none.
constexpr std::size_t rows_for_an_axis = 48;
constexpr std::size_t fewest_balls = 16;

std::vector<Unit> units_below(std::size_t count) {
  std::vector<Unit> units(count);
  std::iota(units.begin(), units.end(), 0);
  return units;
}

struct Centred {
  Matrix<float> vectors;  // Padded with zeros.
  std::vector<float> biases;
};

// Unless the screen has an origin already, it sets that and the weight of a missing value.
Centred centred(const Prototypes& prototypes, std::size_t threads, Screen& screen) {
  const std::size_t units = prototypes.rows();
  const std::size_t columns = prototypes.columns();
  const bool is_new = screen.origin.empty();
  if (is_new) {
    const Samples all = Samples::checked(prototypes.values(), columns, {}, false);
    const std::vector<double> mean =
        mean_of(all, spread_rows(all, std::min<std::size_t>(units / 4, 64)));
    screen.origin.assign(mean.begin(), mean.end());
  }
  auto vectors = Matrix<float>::unfilled(units, whole_panels(screen.terms()));
  std::vector<float> biases(units);
  parallel_for(units, grain_for(4 * columns), threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t unit = first; unit < last; ++unit) {
      const std::span<float> v = vectors.row(unit);
      std::ranges::transform(prototypes.row(unit), screen.origin, v.begin(), std::minus());
      std::ranges::fill(v.subspan(columns), 0.0F);
      biases[unit] = dot(v, v) / 2 * (1 - sum_rounding(columns));
    }
  });
  if (!screen.masked) return {std::move(vectors), std::move(biases)};

  // The bound is tightest where the two halves are about as long.
  const double usual = std::sqrt(2 * std::reduce(biases.begin(), biases.end(), 0.0) /
                                 static_cast<double>(units * columns));
  const float longest = std::sqrt(2 * std::ranges::max(biases));
  if (is_new) {
    screen.missing_weight = std::max({static_cast<float>(1.5 * usual), longest / 1000, 1e-15F});
  }
  const float factor = 0.5F / screen.missing_weight;
  for (std::size_t unit = 0; unit < units; ++unit) {
    const std::span<float> v = vectors.row(unit);
    for (std::size_t k = 0; k < columns; ++k) v[columns + k] = v[k] * factor * v[k];
  }
  return {std::move(vectors), std::move(biases)};
}

// Orders the units so that each panel is compact, by halving as a k-d tree does.
void gather_panels(const Matrix<float>& sketches, std::span<Unit> units) {
  if (units.size() <= panel_width) return;
  std::array<float, panel_width> sums = {};
  std::array<float, panel_width> squares = {};
  for (const Unit unit : units) {
    for (std::size_t k = 0; k < panel_width; ++k) {
      const float offset = sketches(unit, k) - sketches(units[0], k);
      sums[k] += offset;
      squares[k] += offset * offset;
    }
  }
  for (std::size_t k = 0; k < panel_width; ++k) {
    squares[k] -= sums[k] / static_cast<float>(units.size()) * sums[k];
  }
  const auto widest = static_cast<std::size_t>(std::ranges::max_element(squares) - squares.begin());
  const std::size_t half = whole_panels(units.size() / 2);
  std::ranges::nth_element(units, units.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](Unit unit) { return std::pair(sketches(unit, widest), unit); });
  gather_panels(sketches, units.first(half));
  gather_panels(sketches, units.subspan(half));
}

Balls balls_of(const Screen& screen, const Matrix<float>& sketches, std::size_t axes) {
  const std::size_t count = screen.sketches.panels.rows();
  const std::vector<float> zeros(whole_panels(count));
  Balls balls = {{}, zeros, zeros, zeros, std::vector<float>(zeros.size(), HUGE_VALF)};
  Matrix<float> centres(count, sketches.columns());
  std::vector<float> biases(count);
  std::vector<float> offset(axes);
  const float rounding = sum_rounding(2 * axes);
  for (std::size_t ball = 0; ball < count; ++ball) {
    const std::size_t first = ball * panel_width;
    const std::size_t last = std::min(first + panel_width, screen.units.size());
    const std::span<float> centre = centres.row(ball).first(axes);
    const float share = 1 / static_cast<float>(last - first);
    for (std::size_t place = first; place < last; ++place) {
      const float* const sketch = sketches.row(screen.units[place]).data();
      for (std::size_t k = 0; k < axes; ++k) centre[k] += share * sketch[k];
    }
    biases[ball] = dot(centre, centre) / 2 * (1 - rounding);
    for (std::size_t place = first; place < last; ++place) {
      const std::span<const float> along = sketches.row(screen.units[place]).first(axes);
      std::ranges::transform(along, centre, offset.begin(), std::minus());
      const auto raise = [](float& most, float value) { most = std::max(most, value); };
      raise(balls.radii[ball], std::sqrt(dot(offset, offset) + 1e-30F) * (1 + rounding));
      raise(balls.rests[ball], sketches(screen.units[place], axes));
      raise(balls.lengths[ball], screen.sketches.lengths[place]);
      balls.floors[ball] = std::min(balls.floors[ball], 2 * screen.sketches.biases[place] -
                                                            dot(along, along) * (1 + rounding));
    }
  }
  balls.centres = sketches_of(centres, units_below(count), axes, biases);
  return balls;
}

// A few of the rows, which are all of the kind that the screen takes.
struct ScreenTrial {
  Matrix<float> rows;
  bool masked = false;
};

ScreenTrial trial_of(const ScreenOptions& options) {
  const Samples& like = options.like;
  std::vector<std::size_t> rows = spread_ranks(like.rows(), trial_rows);
  const auto known = [&](std::size_t row) { return known_columns(like.row(row)); };
  const auto has_missing = [&](std::size_t row) { return known(row) < like.columns(); };
  std::erase_if(rows, [&](std::size_t row) { return known(row) == 0; });
  const auto missing = static_cast<std::size_t>(std::ranges::count_if(rows, has_missing));
  const bool masked = !options.is_angle && 8 * missing > rows.size();
  if (!masked) std::erase_if(rows, has_missing);
  ScreenTrial trial = {Matrix<float>(rows.size(), like.columns()), masked};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(like.row(rows[i]), trial.rows.row(i).begin());
  }
  return trial;
}

double work_in(const ScreenTrial& trial, const Screen& screen, const ScreenOptions& options) {
  RowList rows(trial.rows.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<Unit> winners(rows.size());
  std::vector<Unit> runners_up(options.ranks == 2 ? rows.size() : 0);
  const Samples samples = Samples::checked(trial.rows.values(), trial.rows.columns(), {}, true);
  return search_by_screen(screen, options.prototypes, samples, rows, winners, runners_up) /
         static_cast<double>(rows.size());
}

// Gives the screen the axes so far, and balls if they pay.
void try_axes(const ScreenAxes& axes, std::span<const float> biases, const ScreenTrial& trial,
              const ScreenOptions& options, Screen& screen) {
  const Matrix<float> sketches = axes.sketches();
  const std::size_t units = sketches.rows();
  const bool has_balls = units >= fewest_balls * panel_width;
  if (has_balls && screen.axes.rows() == 0) gather_panels(sketches, screen.units);
  screen.axes = axes.codes();
  screen.axes_error = axes.error();
  screen.sketches = sketches_of(sketches, screen.units, axes.count() + 1, biases);
  screen.work = HUGE_VAL;
  if (has_balls) {
    screen.balls = balls_of(screen, sketches, axes.count());
    screen.work = work_in(trial, screen, options);
    if (screen.work < screening_work(screen.terms(), axes.count(), units)) return;
  }
  std::optional<Balls> balls = std::exchange(screen.balls, {});
  const double work = work_in(trial, screen, options);
  if (screen.work < work) screen.balls = std::move(balls);
  screen.work = std::min(screen.work, work);
}

Screen blank_screen(const ScreenOptions& options, const ScreenTrial& trial) {
  return {.is_angle = options.is_angle,
          .masked = trial.masked,
          .units = units_below(options.prototypes.rows())};
}

// Nothing once the map has moved so far from the axes that new sketches would pay.
std::optional<Screen> screen_on(KeptSketches& kept, const ScreenOptions& options,
                                const ScreenTrial& trial) {
  if (kept.rows.empty()) return std::nullopt;
  Screen screen = blank_screen(options, trial);
  screen.origin = kept.origin;
  screen.missing_weight = kept.missing_weight;
  Centred points = centred(options.prototypes, options.threads, screen);
  if (screen.masked && std::sqrt(std::ranges::max(points.biases)) > 1000 * kept.missing_weight) {
    return std::nullopt;  // The second halves could overflow.
  }
  ScreenAxes axes(std::move(points.vectors), screen.terms(), options.threads);
  for (std::size_t panel = 0; panel < kept.axes.rows(); ++panel) {
    axes.add_panel(kept.axes.row(panel));
  }
  try_axes(axes, points.biases, trial, options, screen);
  screen.work -= sketching_work(screen.terms(), axes.count());
  screen.kept = &kept;
  if (screen.work > kept.work) return std::nullopt;
  return screen;
}

void keep_sketches(Screen& screen, std::size_t rows, KeptSketches& kept) {
  const std::size_t width = screen.axes.rows() * panel_width + 2;
  const std::size_t bytes = width * sizeof(std::int16_t) + sizeof(RowSketch);
  if (screen.axes.rows() == 0 || bytes > kept_sketch_bytes(screen.origin.size())) return;
  kept = {screen.origin,
          screen.missing_weight,
          screen.axes,
          screen.work,
          Matrix<std::int16_t>::unfilled(rows, width),
          std::vector<RowSketch>(rows)};
  screen.kept = &kept;
}

std::optional<Screen> new_screen(const ScreenOptions& options, const ScreenTrial& trial) {
  const std::size_t units = options.prototypes.rows();
  const std::size_t columns = options.prototypes.columns();
  const std::size_t terms = trial.masked ? 2 * columns : columns;
  const double to_beat = trial.masked ? options.masked_work : options.whole_work;
  const auto least_work = [&](std::size_t axes) {
    const bool has_balls = axes > 0 && units >= fewest_balls * panel_width;
    return screening_work(terms, axes, has_balls ? std::max<std::size_t>(units / 8, 128) : units) +
           static_cast<double>(6 * options.ranks * columns);
  };
  if (std::min(least_work(0), least_work(panel_width)) >= to_beat) return std::nullopt;

  Screen screen = blank_screen(options, trial);
  Centred points = centred(options.prototypes, options.threads, screen);
  ScreenAxes axes(std::move(points.vectors), terms, options.threads);
  std::optional<Screen> best;
  const auto best_work = [&] { return best ? best->work : std::min(to_beat, least_work(0)); };
  for (std::size_t count = panel_width;
       count < terms && count * rows_for_an_axis <= options.rows && least_work(count) < best_work();
       count += panel_width) {
    axes.add_panel();
    if (!(axes.error() < 0.02F)) break;
    try_axes(axes, points.biases, trial, options, screen);
    const bool is_last = best && screen.work > 0.95 * best->work;
    if (screen.work < best_work()) best = screen;
    if (is_last) break;
  }
  if (best || least_work(0) >= to_beat) return best;

  screen.axes = {};
  screen.balls.reset();
  if (axes.count() > 0) points = centred(options.prototypes, options.threads, screen);
  screen.sketches = sketches_of(axes.count() > 0 ? points.vectors : axes.rests(), screen.units,
                                terms, points.biases);
  screen.work = work_in(trial, screen, options);
  if (screen.work >= to_beat) return std::nullopt;
  return screen;
}

}  // namespace

std::optional<Screen> screen_for(const ScreenOptions& options) {
  if (options.prototypes.rows() < panel_width || options.prototypes.columns() < 2 * panel_width) {
    return std::nullopt;
  }
  const ScreenTrial trial = trial_of(options);
  if (trial.rows.rows() == 0) return std::nullopt;
  const PoolScope helpers;
  if (!options.kept) return new_screen(options, trial);
  std::optional<Screen> screen = screen_on(*options.kept, options, trial);
  if (screen) return screen;
  *options.kept = {};
  screen = new_screen(options, trial);
  if (screen) keep_sketches(*screen, options.like.rows(), *options.kept);
  return screen;
}

}  // namespace tessom
