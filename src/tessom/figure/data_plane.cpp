#include "tessom/figure/data_plane.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/text.h"

namespace tessom {

DataPlane::DataPlane(const Map& map) : map_(&map) {
  if (map.prototypes.columns() > 2) principal_ = principal_axes(Samples(map.prototypes), 2);
}

Place DataPlane::place(std::span<const float> values, Unit unit) const {
  const auto known = [&](std::size_t k) -> double {
    return std::isnan(values[k]) ? map_->prototypes(unit, k) : values[k];
  };
  if (values.size() == 1) return {known(0), map_->lattice.position(unit)[0]};
  if (is_whole()) return {known(0), known(1)};
  std::array<double, 2> along = {};
  for (std::size_t i = 0; i < principal_.deviations.size(); ++i) {
    for (std::size_t k = 0; k < values.size(); ++k) {
      along.at(i) += (known(k) - principal_.mean[k]) * principal_.directions(i, k);
    }
  }
  return {along[0], along[1]};
}

std::vector<Place> DataPlane::places(const Prototypes& prototypes) const {
  std::vector<Place> all(prototypes.rows());
  for (Unit unit = 0; unit < all.size(); ++unit) all[unit] = place(prototypes.row(unit), unit);
  return all;
}

Axis DataPlane::axis(std::size_t index) const {
  const std::size_t dimensions = map_->prototypes.columns();
  if (dimensions > 2) return {index == 0 ? "first principal axis" : "second principal axis"};
  if (index == dimensions) return {"grid_x"};
  std::vector<Feature> varying = map_->preparation.features;
  std::erase_if(varying, [](const Feature& each) { return each.is_constant; });
  const Feature feature = varying[index];
  const bool is_root = map_->preparation.scaling == Scaling::hellinger;
  const auto to_marks = [feature](double position) {
    return feature.value(feature.centre + position / feature.weight * feature.divisor);
  };
  const auto from_marks = [feature](double mark) {
    return (feature.measure(mark) - feature.centre) / feature.divisor * feature.weight;
  };
  return {.name = (is_root ? "root of the share of " : "") + printable(feature.name()),
          .to_marks = to_marks,
          .from_marks = from_marks,
          .is_logarithmic = feature.is_curved()};
}

std::array<Axis, 2> DataPlane::axes_around(std::span<const Place> places) const {
  std::array<Axis, 2> axes = {axis(0), axis(1)};
  for (const std::size_t i : {0U, 1U}) {
    const auto coordinate = i == 0 ? &Place::x : &Place::y;
    const auto [low, high] = std::ranges::minmax(places, {}, coordinate);
    const double width = high.*coordinate - low.*coordinate;
    const double border = width > 0 ? 0.05 * width : 0.5 + 1e-6 * std::abs(low.*coordinate);
    axes.at(i).least = low.*coordinate - border;
    axes.at(i).greatest = high.*coordinate + border;
  }
  return axes;
}

}  // namespace tessom
