#include "tessom/train/fractions.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

#include "tessom/core/parallel.h"

namespace tessom {
namespace {

// After how many items the sequence starts again, or its length if it never does.
std::size_t period_of(std::span<const std::uint32_t> items) {
  std::size_t period = 1;
  while (!std::ranges::equal(items.subspan(period), items.first(items.size() - period))) ++period;
  return period;
}

std::vector<Stretch> stretches_of(const LatticeLines& groups) {
  const std::vector<std::uint32_t>& lines = groups.lines.group_of;
  const auto units = static_cast<std::uint32_t>(lines.size());
  const auto period = static_cast<std::uint32_t>(period_of(groups.places.group_of));
  std::vector<Stretch> stretches;
  for (std::uint32_t first = 0, last = 0; first < units; first = last) {
    const std::uint32_t second = std::min(first + 1, units - 1);
    for (last = second + 1; last < units && lines[last] == lines[last - 2];) ++last;
    stretches.push_back({first, last - first, first % period, {lines[first], lines[second]}});
  }
  return stretches;
}

// From each group to those in `to`, in rows that are padded to whole vectors.
template <class Number>
Matrix<Number> squares_to(const UnitGroups& groups, std::span<const std::uint32_t> to) {
  Matrix<Number> squares(groups.size(), divide_up(to.size(), most_lanes) * most_lanes,
                         std::numeric_limits<Number>::infinity());
  for (std::size_t from = 0; from < groups.size(); ++from) {
    for (std::size_t i = 0; i < to.size(); ++i) {
      squares(from, i) = static_cast<Number>(groups.squared_distances(from, to[i]));
    }
  }
  return squares;
}

}  // namespace

template <class Number>
std::optional<UnitPattern<Number>> UnitPattern<Number>::of(const Lattice& lattice) {
  std::optional<LatticeLines> groups = lines_of(lattice);
  if (!groups) return std::nullopt;
  std::vector<Stretch> stretches = stretches_of(*groups);
  std::size_t first_units = 0;
  for (const Stretch& stretch : stretches) {
    first_units = std::max<std::size_t>(first_units, stretch.place + stretch.size);
  }
  // A graph's places may never repeat, and then the table would not be small.
  if (first_units > 4 * groups->places.size()) return std::nullopt;
  std::vector<std::uint32_t> lines(groups->lines.size());
  std::iota(lines.begin(), lines.end(), 0);
  Matrix<Number> along =
      squares_to<Number>(groups->places, std::span(groups->places.group_of).first(first_units));
  Matrix<Number> across = squares_to<Number>(groups->lines, lines);
  return UnitPattern{std::move(*groups), std::move(stretches), std::move(along), std::move(across)};
}

template <class Number>
Fractions<Number>::Fractions(const Lattice& lattice,
                             const std::optional<UnitPattern<Number>>& pattern,
                             std::size_t block_units)
    : lattice_(&lattice),
      pattern_(pattern ? &*pattern : nullptr),
      block_units_(block_units),
      factors_(pattern ? pattern->along.columns() + pattern->across.columns() : 0),
      values_(lattice.units() + std::max(block_units, most_lanes)) {
  if (pattern) stretches_ = pattern->stretches;
  if (lattice.uses_paths()) rings_.emplace(lattice);
}

template <class Number>
void Fractions<Number>::keep_to(const std::function<bool(std::size_t block)>& is_wanted) {
  const auto block_units = static_cast<std::uint32_t>(block_units_);
  for (Stretch rest : std::exchange(stretches_, {})) {
    while (rest.size > 0) {
      const std::uint32_t size = std::min(rest.size, block_units - rest.first % block_units);
      if (is_wanted(rest.first / block_units)) {
        stretches_.push_back({rest.first, size, rest.place, rest.lines});
      }
      rest = {rest.first + size,
              rest.size - size,
              rest.place + size,
              {rest.lines[size % 2], rest.lines[1 - size % 2]}};
    }
  }
}

template <class Number>
UnitRange Fractions<Number>::set(const Neighbourhood& neighbourhood, double rate, Unit winner) {
  const bool is_product =
      pattern_ && neighbourhood.kernel() == Kernel::gaussian && neighbourhood.reach() > 0;
  UnitRange range;
  if (is_product) {
    range = set_by_axis(neighbourhood, rate, winner);
  } else if (rings_) {
    range = set_by_ring(neighbourhood, rate, winner);
  } else {
    range = set_by_unit(neighbourhood, rate, winner);
  }
  const std::size_t spare = block_units_ - 1;
  const UnitRange blocks = {range.first & ~spare, (range.last + spare) & ~spare};
  std::fill(values_.data() + blocks.first, values_.data() + range.first, 0);
  std::fill(values_.data() + range.last, values_.data() + blocks.last, 0);
  return blocks;
}

template <class Number>
UnitRange Fractions<Number>::set_by_axis(const Neighbourhood& gaussian, double rate, Unit winner) {
  const Bell<Number> bell = {pattern_->along.row(pattern_->groups.places.group_of[winner]),
                             pattern_->across.row(pattern_->groups.lines.group_of[winner]), rate,
                             gaussian.falloff(), online_kernel_depth};
  const auto set = evaluate(bell, stretches_, factors_.data(), values_.data());
  return {set.front().first, set.back().first + set.back().size};
}

template <class Number>
UnitRange Fractions<Number>::set_by_ring(const Neighbourhood& neighbourhood, double rate,
                                         Unit winner) {
  Rings& rings = rings_.value();
  rings.find({&winner, 1}, neighbourhood.reach());
  Unit first = winner;
  Unit last = winner;
  for (const Unit unit : rings.units()) {
    first = std::min(first, unit);
    last = std::max(last, unit);
  }
  std::fill(&values_[first], &values_[last], 0);
  for (std::size_t ring = 0;
       const double weight : neighbourhood.weights_by_links(rings.size() - 1)) {
    for (const Unit unit : rings[ring++]) values_[unit] = static_cast<Number>(weight * rate);
  }
  return {first, last + 1};
}

template <class Number>
UnitRange Fractions<Number>::set_by_unit(const Neighbourhood& neighbourhood, double rate,
                                         Unit winner) {
  const UnitRange range = neighbourhood.weigh_around(*lattice_, winner, weights_);
  std::ranges::transform(weights_, values_.data() + range.first,
                         [rate](double weight) { return static_cast<Number>(weight * rate); });
  return range;
}

template struct UnitPattern<float>;
template struct UnitPattern<double>;
template class Fractions<float>;
template class Fractions<double>;

}  // namespace tessom
