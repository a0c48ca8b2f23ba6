#include "tessom/preprocess/field_scaling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <unordered_map>

#include "tessom/table/grid_geometry.h"

namespace tessom {
namespace {

struct CellFeature {
  std::size_t feature;
  std::size_t cell;  // Of its own variable.
};

// Calls `visit(field, its features)` for each variable.
template <class Visit>
void for_each_variable(const Preparation& preparation, const Visit& visit) {
  const std::vector<std::size_t> cells = cells_of_features(preparation);
  for (std::size_t first = 0; const Field& field : preparation.fields->variables) {
    const std::size_t last = first + field.cells();
    std::vector<CellFeature> own;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (cells[k] >= first && cells[k] < last) own.push_back({k, cells[k] - first});
    }
    visit(field, own);
    first = last;
  }
}

}  // namespace

std::vector<std::size_t> cells_of_features(const Preparation& preparation) {
  const std::vector<std::string> names = cell_names(*preparation.fields);
  std::unordered_map<std::string_view, std::size_t> places(names.size());
  for (const std::string& name : names) places.emplace(name, places.size());
  std::vector<std::size_t> cells;
  cells.reserve(preparation.features.size());
  for (const Feature& feature : preparation.features) {
    const auto found = feature.category ? places.end() : places.find(feature.column);
    cells.push_back(found == places.end() ? no_cell : found->second);
  }
  return cells;
}

void weigh_by_area(Preparation& preparation) {
  for_each_variable(preparation, [&](const Field& field, const std::vector<CellFeature>& own) {
    const std::vector<double> areas = cell_areas(field);
    double total = 0;
    for (const CellFeature& each : own) total += areas[each.cell % areas.size()];
    for (const auto& [feature, cell] : own) {
      preparation.features[feature].weight *=
          std::sqrt(areas[cell % areas.size()] * static_cast<double>(own.size()) / total);
    }
  });
}

std::string describe_cells(const Preparation& preparation) {
  const Fields& fields = *preparation.fields;
  const std::vector<std::size_t> cells = cells_of_features(preparation);
  const auto used =
      static_cast<std::size_t>(std::ssize(cells) - std::ranges::count(cells, no_cell));
  std::string text = std::to_string(used);
  if (used < fields.cells()) {
    text += fmt::format(" ({} more are masked or left out)", fields.cells() - used);
  }
  const auto has_areas = [](const Field& field) {
    return !field.latitudes.empty() ||
           std::ranges::count(field.axes, AxisKind::latitude, &GridAxis::kind) > 0;
  };
  if (std::ranges::any_of(fields.variables, has_areas)) text += ", weighted by area";
  if (preparation.scaling != Scaling::automatic || !preparation.layers.empty()) return text;
  return text +
         (fields.variables.size() > 1 ? ", with one scale for each variable" : ", on one scale");
}

void share_divisors(const std::vector<Moments>& moments, Preparation& preparation) {
  for_each_variable(preparation, [&](const Field& /*field*/, const std::vector<CellFeature>& own) {
    double variance = 0;
    double area = 0;
    for (const CellFeature& each : own) {
      const double weight = preparation.features[each.feature].weight;
      const Moments& of_cell = moments[each.feature];
      if (of_cell.varies()) variance += std::pow(weight * of_cell.deviation(), 2);
      area += weight * weight;
    }
    for (const CellFeature& each : own) {
      Feature& feature = preparation.features[each.feature];
      feature.divisor = variance > 0 ? std::sqrt(variance / area) : 1;
      feature.is_constant = false;  // It has a scale, by which a later change is measured.
    }
  });
}

}  // namespace tessom
