#include "tessom/lattice/lattice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tessom/lattice/rings.h"

namespace tessom {
namespace {

constexpr double unreachable = std::numeric_limits<double>::infinity();

double extent(std::span<const double> coordinates) {
  const auto [least, greatest] = std::ranges::minmax(coordinates);
  return greatest - least;
}

}  // namespace

Lattice::Lattice(const Parts& parts)
    : shape_(parts.shape),
      period_(parts.period),
      link_length_(parts.link_length),
      uses_paths_(parts.uses_paths) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const Point& position : parts.positions) coordinates_[axis].push_back(position[axis]);
    if (extent(coordinates_[axis]) > 0) slow_axis_ = axis;
  }
  if (slow_axis_ == 2 || shape_.kind == LatticeKind::cubic) axes_ = 3;

  const std::vector<double>& slow = coordinates_[slow_axis_];
  greatest_so_far_.resize(units());
  least_to_come_.resize(units());
  std::partial_sum(slow.begin(), slow.end(), greatest_so_far_.begin(), std::ranges::max);
  std::partial_sum(slow.rbegin(), slow.rend(), least_to_come_.rbegin(), std::ranges::min);

  std::vector<Link> directed;
  directed.reserve(2 * parts.links.size());
  for (const auto& [a, b] : parts.links) {
    directed.push_back({a, b});
    directed.push_back({b, a});
  }
  std::ranges::sort(directed);
  directed.erase(std::unique(directed.begin(), directed.end()), directed.end());
  first_neighbour_.assign(units() + 1, 0);
  for (const auto& [from, to] : directed) {
    ++first_neighbour_[from + 1];
    neighbours_.push_back(to);
  }
  std::partial_sum(first_neighbour_.begin(), first_neighbour_.end(), first_neighbour_.begin());
}

Point Lattice::position(std::size_t unit) const {
  return {coordinates_[0][unit], coordinates_[1][unit], coordinates_[2][unit]};
}

bool Lattice::linked(std::size_t a, std::size_t b) const {
  return std::ranges::binary_search(neighbours(a), static_cast<Unit>(b));
}

std::vector<Link> Lattice::links() const {
  std::vector<Link> result;
  for (Unit unit = 0; unit < units(); ++unit) {
    for (const Unit neighbour : neighbours(unit)) {
      if (unit < neighbour) result.push_back({unit, neighbour});
    }
  }
  return result;
}

std::vector<double> Lattice::links_from(const std::vector<std::size_t>& starts) const {
  Rings rings(*this);
  rings.find(std::vector<Unit>(starts.begin(), starts.end()), unreachable);
  std::vector<double> lengths(units(), unreachable);
  for (std::size_t ring = 0; ring < rings.size(); ++ring) {
    for (const Unit unit : rings[ring]) lengths[unit] = static_cast<double>(ring);
  }
  return lengths;
}

double Lattice::distance(std::size_t a, std::size_t b) const {
  double square = 0;
  squared_distances(a, {b, b + 1}, {&square, 1});
  return std::sqrt(square);
}

void Lattice::squared_distances(std::size_t unit, UnitRange range,
                                std::span<double> squares) const {
  if (uses_paths_) {
    const std::vector<double> lengths = links_from({unit});
    for (std::size_t i = 0; i < range.size(); ++i) {
      squares[i] = lengths[range.first + i] * lengths[range.first + i];
    }
    return;
  }
  std::fill_n(squares.begin(), range.size(), 0.0);
  for (std::size_t axis = 0; axis <= slow_axis_; ++axis) {
    add_squares(axis, unit, coordinates(axis).subspan(range.first, range.size()), squares.data());
  }
}

void Lattice::squared_distances(std::span<const Unit> from, std::span<const Unit> to,
                                std::span<double> squares) const {
  std::ranges::fill(squares, 0);
  std::vector<double> places(to.size());
  for (std::size_t axis = 0; axis <= slow_axis_; ++axis) {
    std::ranges::transform(to, places.begin(), [&](Unit unit) { return coordinates_[axis][unit]; });
    for (std::size_t i = 0; i < from.size(); ++i) {
      add_squares(axis, from[i], places, squares.data() + i * to.size());
    }
  }
}

void Lattice::add_squares(std::size_t axis, std::size_t unit, std::span<const double> to,
                          double* squares) const {
  const double per_link = 1 / (link_length_ * link_length_);
  const double from = coordinates_[axis][unit];
  // With no period, the way round is endless. This spares the loop a branch.
  const double period = period_[axis] > 0 ? period_[axis] : HUGE_VAL;
  for (std::size_t i = 0; i < to.size(); ++i) {
    const double direct = std::abs(to[i] - from);
    const double along = std::min(direct, period - direct);
    squares[i] += along * along * per_link;
  }
}

UnitRange Lattice::around(std::size_t unit, double radius) const {
  const double reach = (radius + lattice_tolerance) * link_length_;
  const double low = coordinates_[slow_axis_][unit] - reach;
  const double high = coordinates_[slow_axis_][unit] + reach;
  const double period = period_[slow_axis_];
  const bool crosses_seam = period > 0 && (low + period <= greatest_so_far_.back() ||
                                           high - period >= least_to_come_.front());
  if (uses_paths_ || crosses_seam) return {0, units()};
  const auto first = std::ranges::lower_bound(greatest_so_far_, low) - greatest_so_far_.begin();
  const auto last = std::ranges::upper_bound(least_to_come_, high) - least_to_come_.begin();
  return {static_cast<std::size_t>(first), static_cast<std::size_t>(last)};
}

double Lattice::breadth() const {
  double longest = 0;
  if (uses_paths_) {
    // The unit farthest from any unit is at, or near, an end of the longest path.
    std::size_t end = 0;
    for (int sweep = 0; sweep < 2; ++sweep) {
      std::vector<double> lengths = links_from({end});
      std::ranges::replace(lengths, unreachable, 0.0);
      end = static_cast<std::size_t>(std::ranges::max_element(lengths) - lengths.begin());
      longest = lengths[end];
    }
  } else {
    for (const auto& axis : coordinates_) longest = std::max(longest, extent(axis) / link_length_);
  }
  return longest + 1;
}

}  // namespace tessom
