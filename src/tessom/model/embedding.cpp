#include "tessom/model/embedding.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

// Keeps the weights finite and above 0, so that the fit always has one solution.
constexpr double weight_slack = 1e-3;

double inner(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Point times(const Point& a, double factor) {
  return {a[0] * factor, a[1] * factor, a[2] * factor};
}

Point plus(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

// The short way, on a lattice that wraps.
Point step_between(const Lattice& lattice, Unit from, Unit to) {
  Point step = plus(lattice.position(to), times(lattice.position(from), -1));
  for (std::size_t axis = 0; axis < step.size(); ++axis) {
    const double period = lattice.period()[axis];
    if (period > 0) step[axis] = std::remainder(step[axis], period);
  }
  return step;
}

// Gram-Schmidt. Links that are nearly in line say little of the direction across them, so a link
// adds an axis only if it is 30° or more from those that there are.
std::vector<Point> axes_spanning(const std::vector<Point>& steps) {
  std::vector<Point> axes;
  for (const Point& step : steps) {
    Point rest = step;
    for (const Point& axis : axes) rest = plus(rest, times(axis, -inner(step, axis)));
    if (4 * inner(rest, rest) > inner(step, step)) {
      axes.push_back(times(rest, 1 / std::sqrt(inner(rest, rest))));
    }
  }
  return axes;
}

// A projection lies at this share of its link, which is at most 1/2 since the winner is nearest.
// Behind the winner's own tile the share levels off, so that it never reaches -1.
double levelled(double share) {
  return share < -0.5 ? -1 - 0.25 / share : std::min(share, 0.5);
}

// A millionth of a link or less. Further digits are noise, and would take long to write.
double precision_for(const Lattice& lattice) {
  double precision = 1e6;
  while (precision * lattice.link_length() < 1e6 && precision < 1e300) precision *= 10;
  return precision;
}

// Weighted least squares in up to three unknowns.
class NormalEquations {
 public:
  explicit NormalEquations(std::size_t unknowns)
      : xx_(unknowns < 1 ? 1 : 0), yy_(unknowns < 2 ? 1 : 0), zz_(unknowns < 3 ? 1 : 0) {}

  void add(const Point& gradient, double value, double weight) {
    const auto [x, y, z] = gradient;
    const Point weighted = times(gradient, weight);
    xx_ += weighted[0] * x;
    xy_ += weighted[0] * y;
    xz_ += weighted[0] * z;
    yy_ += weighted[1] * y;
    yz_ += weighted[1] * z;
    zz_ += weighted[2] * z;
    right_ = plus(right_, times(weighted, value));
  }

  // By elimination.
  Point solution() const {
    const double y_by_x = xy_ / xx_;
    const double z_by_x = xz_ / xx_;
    const double yy = yy_ - y_by_x * xy_;
    const double yz = yz_ - y_by_x * xz_;
    const double right_y = right_[1] - y_by_x * right_[0];
    const double z =
        (right_[2] - z_by_x * right_[0] - yz / yy * right_y) / (zz_ - z_by_x * xz_ - yz / yy * yz);
    const double y = (right_y - yz * z) / yy;
    return {(right_[0] - xy_ * y - xz_ * z) / xx_, y, z};
  }

 private:
  double xx_;
  double yy_;
  double zz_;
  double xy_ = 0;
  double xz_ = 0;
  double yz_ = 0;
  Point right_ = {};
};

}  // namespace

Embedding::Embedding(const Map& map, std::size_t threads)
    : map_(&map), precision_(precision_for(map.lattice)) {
  std::vector<Unit> units(map.lattice.units());
  std::iota(units.begin(), units.end(), Unit{0});
  stars_.reserve(units.size());
  std::vector<std::span<const Unit>> lists;
  lists.reserve(units.size());
  for (const Unit unit : units) {
    lists.emplace_back(stars_.emplace_back(star_of(map.lattice, unit)).units);
  }
  const std::vector<double> squares =
      map.geometry->squares_to(map.points(), map.rows_of(units), 0, lists, threads);
  for (std::size_t next = 0; const std::span<const Unit> list : lists) {
    lengths_.push_back(lengths_of(std::span(squares).subspan(next, list.size())));
    next += list.size();
  }
}

Embedding::Star Embedding::star_of(const Lattice& lattice, Unit unit) {
  Star star = {{unit}, {}, {}};
  std::vector<Point> steps;
  for (const Unit other : lattice.neighbours(unit)) {
    const Point step = step_between(lattice, unit, other);
    if (inner(step, step) == 0) continue;  // A graph may have two units at one position.
    star.units.push_back(other);
    steps.push_back(step);
    star.reach = std::max(star.reach, (1 - 1e-5) * std::sqrt(inner(step, step)));
  }
  star.axes = axes_spanning(steps);
  for (const Point& step : steps) {
    Point& gradient = star.gradients.emplace_back();
    for (std::size_t k = 0; k < star.axes.size(); ++k) {
      gradient[k] = inner(step, star.axes[k]) / inner(step, step);
    }
  }
  return star;
}

// A longer link weighs more, since noise moves a projection by a smaller share of it.
std::vector<Embedding::Length> Embedding::lengths_of(std::span<const double> squares) {
  double longest = 0;
  for (const double square : squares) longest = std::fmax(longest, square);
  std::vector<Length> lengths;
  lengths.reserve(squares.size() - 1);
  for (const double square : squares.subspan(1)) {
    lengths.push_back(square > 0 ? Length{std::sqrt(square / longest) + weight_slack, 0.5 / square}
                                 : Length{weight_slack, 0});
  }
  return lengths;
}

// The law of cosines gives each projection from distances alone. A link weighs more as the row
// nears its middle, and there it decides alone, so the two units agree on a row at their border.
Point Embedding::offset_of(const Star& star, std::span<const Length> lengths,
                           std::span<const double> squares) {
  NormalEquations equations(star.axes.size());
  for (std::size_t link = 0; link < lengths.size(); ++link) {
    const auto [weight, per_square] = lengths[link];
    const double share =
        per_square > 0 ? levelled(0.5 - (squares[link + 1] - squares[0]) * per_square) : 0;
    const double margin = 0.5 - share + weight_slack;
    equations.add(star.gradients[link], share, weight / (margin * margin));
  }
  const Point along = equations.solution();
  Point offset = {};
  for (std::size_t k = 0; k < star.axes.size(); ++k) {
    offset = plus(offset, times(star.axes[k], along[k]));
  }
  const double square = inner(offset, offset);
  if (!std::isfinite(square)) return {};
  return square > star.reach * star.reach ? times(offset, star.reach / std::sqrt(square)) : offset;
}

// From the winner of each of these rows to the units of its star, on the row's known columns.
std::vector<double> Embedding::squares_on_known(const Prepared& rows,
                                                std::span<const std::size_t> some,
                                                std::span<const Unit> winners,
                                                std::size_t threads) const {
  if (some.empty()) return {};
  std::vector<Unit> units;
  std::vector<std::span<const Unit>> lists;
  for (const std::size_t row : some) {
    units.push_back(winners[row]);
    lists.emplace_back(stars_[winners[row]].units);
  }
  Prepared masked = map_->rows_of(units);
  for (std::size_t i = 0; i < some.size(); ++i) {
    const std::span<float> own = masked.values.row(i);
    std::ranges::transform(rows.values.row(some[i]), own, own.begin(),
                           [](float x, float w) { return std::isnan(x) ? x : w; });
  }
  return map_->geometry->squares_to(map_->points(), masked, 0, lists, threads);
}

void Embedding::place_block(const Prepared& rows, std::size_t first, std::size_t last,
                            std::span<const Unit> winners, std::size_t threads,
                            std::span<double> places) const {
  std::vector<std::span<const Unit>> lists(last - first);
  std::vector<std::size_t> incomplete;
  for (std::size_t row = first; row < last; ++row) {
    if (winners[row] == no_unit) continue;
    lists[row - first] = stars_[winners[row]].units;
    if (!rows.is_known_whole && known_columns(rows.values.row(row)) < rows.values.columns()) {
      incomplete.push_back(row);
    }
  }
  const std::vector<double> to_rows =
      map_->geometry->squares_to(map_->points(), rows, first, lists, threads);
  const std::vector<double> on_known = squares_on_known(rows, incomplete, winners, threads);

  const std::size_t axes = map_->lattice.axes();
  std::span<const double> squares = to_rows;
  std::span<const double> known_squares = on_known;
  auto next_incomplete = incomplete.begin();
  for (std::size_t row = first; row < last; ++row) {
    const Unit unit = winners[row];
    if (unit == no_unit) continue;
    const std::size_t count = stars_[unit].units.size();
    std::vector<Length> own;
    if (next_incomplete != incomplete.end() && *next_incomplete == row) {
      own = lengths_of(known_squares.first(count));
      known_squares = known_squares.subspan(count);
      ++next_incomplete;
    }
    const Point offset = offset_of(stars_[unit], own.empty() ? lengths_[unit] : own, squares);
    squares = squares.subspan(count);
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const double place = map_->lattice.coordinates(axis)[unit] + offset[axis];
      places[row * axes + axis] = std::nearbyint(place * precision_) / precision_;
    }
  }
}

std::vector<double> Embedding::places(const Prepared& rows, std::span<const Unit> winners,
                                      std::size_t threads) const {
  constexpr std::size_t block_rows = 4096;
  std::vector<double> places(winners.size() * map_->lattice.axes(), missing_value);
  for (std::size_t first = 0; first < winners.size(); first += block_rows) {
    place_block(rows, first, std::min(first + block_rows, winners.size()), winners, threads,
                places);
  }
  return places;
}

}  // namespace tessom
