#include "tessom/figure/prediction_figure.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/lattice_view.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/taken_space.h"

namespace tessom {
namespace {

// For each patch of linked units of one class, the largest first, the unit nearest to its middle.
std::vector<Unit> middles_of_patches(const Lattice& lattice, const LatticeView& view,
                                     const std::vector<std::uint32_t>& classes) {
  std::vector<std::vector<Unit>> patches;
  std::vector<bool> is_met(classes.size());
  for (Unit first = 0; first < classes.size(); ++first) {
    if (is_met[first]) continue;
    is_met[first] = true;
    std::vector<Unit>& patch = patches.emplace_back(1, first);
    for (std::size_t next = 0; next < patch.size(); ++next) {
      for (const Unit unit : lattice.neighbours(patch[next])) {
        if (is_met[unit] || classes[unit] != classes[first]) continue;
        is_met[unit] = true;
        patch.push_back(unit);
      }
    }
  }
  std::ranges::stable_sort(patches, std::greater(), [](auto& patch) { return patch.size(); });
  std::vector<Unit> middles;
  for (const std::vector<Unit>& patch : patches) {
    Pixel mean = {};
    for (const Unit unit : patch) {
      for (const std::size_t axis : {0, 1}) {
        mean[axis] += view.centre(unit)[axis] / static_cast<double>(patch.size());
      }
    }
    middles.push_back(std::ranges::min(patch, {}, [&](Unit unit) {
      return std::hypot(view.centre(unit)[0] - mean[0], view.centre(unit)[1] - mean[1]);
    }));
  }
  return middles;
}

void draw_predicted_classes(Sheet& sheet, const LatticeView& view, const Map& map) {
  const Target& target = map.target.value();
  const auto name = [&](std::size_t index) {
    return printable(target.class_name(index), most_letters_in_name);
  };
  std::vector<std::uint32_t> classes(map.lattice.units());
  for (Unit unit = 0; unit < classes.size(); ++unit) {
    const std::size_t own = classes[unit] = static_cast<std::uint32_t>(target.class_of(unit));
    const double share = target.predicted(unit)[own];
    view.draw_tile(sheet.svg(), unit,
                   {.fill = pale_colour(own, std::lerp(1.0, 0.25, share * share)),
                    .tip = fmt::format("unit {}: {}, {}", unit, name(own), percent(share))});
  }
  view.draw_borders(sheet.svg(), classes);
  constexpr Lettering lettering = {.size = 12, .anchor = "middle", .bold = true, .has_halo = true};
  TakenSpace taken(Sheet::corner, view.size());
  for (const Unit unit : middles_of_patches(map.lattice, view, classes)) {
    const Pixel half = {text_width(name(classes[unit]), lettering) / 2 + 4, 10};
    const Pixel at = taken.within(view.centre(unit), half);
    if (!taken.take(at, half)) continue;
    sheet.svg().text({at[0], at[1] + 4}, name(classes[unit]), lettering);
  }
  // Where colours recur, only the names on the map tell the classes apart.
  std::vector<Swatch> swatches;
  for (std::size_t i = 0; i < target.preparation.features.size(); ++i) {
    swatches.push_back({pale_colour(i, 0.25), name(i)});
  }
  if (swatches.size() <= group_colour_count) sheet.add_swatches("Predicted", swatches);
}

void draw_predicted_numbers(Sheet& sheet, const LatticeView& view, const Map& map) {
  std::vector<double> values(map.lattice.units());
  for (Unit unit = 0; unit < values.size(); ++unit)
    values[unit] = map.target.value().predicted(unit)[0];
  const auto range = std::ranges::minmax(values);
  for (Unit unit = 0; unit < values.size(); ++unit) {
    view.draw_tile(sheet.svg(), unit,
                   {.fill = heat(share_along(values[unit], range.min, range.max)),
                    .tip = fmt::format("unit {}: {}", unit, short_number(values[unit]))});
  }
  sheet.add_scale("Predicted", heat,
                  [&](double share) { return std::lerp(range.min, range.max, share); });
}

}  // namespace

std::string prediction_svg(const Map& map) {
  if (!map.target) fail("prediction needs a map that was trained with a ⟦target⟧");
  const bool has_classes = map.target->type() == TargetType::classes;
  Sheet sheet(fmt::format("The {} that each part of the map predicts",
                          printable(map.target->columns()[0], most_letters_in_name)),
              has_classes ? "Each tile is a unit. The paler it is, the more mixed are its rows."
                          : "Each tile is a unit, and similar rows lie on nearby units.");
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  view.draw_ground(sheet.svg());
  sheet.picture_takes(view.size());
  has_classes ? draw_predicted_classes(sheet, view, map) : draw_predicted_numbers(sheet, view, map);
  return sheet.document();
}

}  // namespace tessom
