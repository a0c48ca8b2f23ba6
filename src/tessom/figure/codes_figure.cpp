#include "tessom/figure/codes_figure.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "tessom/cluster/names.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/figure/chosen_features.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/feature_scale.h"
#include "tessom/figure/sheet.h"
#include "tessom/model/typical_rows.h"

namespace tessom {
namespace {

constexpr std::size_t most_coded_units = 2500;
constexpr std::size_t default_bars = 8;
constexpr std::size_t shortest_series = 6;
constexpr std::size_t most_curve_points = 200;
constexpr double codes_paleness = 0.66;
// All are dark, so that none is taken for a cluster's pale colour.
constexpr std::array bar_colours = {"#1c2330", "#c1272d", "#2563d9", "#9c7400",
                                    "#7b2d8e", "#00695f", "#6f7785", "#d9531e",
                                    "#0b4f79", "#b0246f", "#4d6b12", "#5a3215"};

// Whether the names differ only in their digits.
bool is_series(const Preparation& preparation, const std::vector<std::size_t>& chosen) {
  const auto stem = [&](std::size_t k) {
    std::string name = preparation.features[k].column;
    std::erase_if(name, [](char c) { return (c >= '0' && c <= '9') || c == '.' || c == '-'; });
    return name;
  };
  return !preparation.is_sparse() && chosen.size() >= shortest_series &&
         std::ranges::all_of(chosen, [&](std::size_t k) {
           return !preparation.features[k].category && stem(k) == stem(chosen[0]);
         });
}

struct CodeHeights {
  Matrix<double> shares;  // From 0 to 1, for each chosen feature and each unit.
  std::vector<double> least = {};
  std::vector<double> greatest = {};
};

CodeHeights heights_on_own_scales(const Map& map, const Matrix<double>& values,
                                  const std::vector<std::size_t>& chosen) {
  CodeHeights heights = {Matrix<double>(chosen.size(), values.rows())};
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    std::vector<double> plane(values.rows());
    for (std::size_t unit = 0; unit < plane.size(); ++unit) plane[unit] = values(unit, chosen[i]);
    heights.least.push_back(std::ranges::min(plane));
    heights.greatest.push_back(std::ranges::max(plane));
    std::ranges::copy(shares_along_scale(map.preparation.features[chosen[i]], plane),
                      heights.shares.row(i).begin());
  }
  return heights;
}

// The frame of a tile's drawing: its lower left corner, and its size.
std::pair<Pixel, Pixel> code_frame(const LatticeView& view, std::size_t unit) {
  const Pixel size = {1.45 * view.radius(), 1.3 * view.radius()};
  return {{view.centre(unit)[0] - size[0] / 2, view.centre(unit)[1] + size[1] / 2}, size};
}

void draw_code_bars(Svg& svg, const LatticeView& view, const Matrix<double>& shares) {
  const auto bars = static_cast<double>(shares.rows());
  for (std::size_t unit = 0; unit < shares.columns(); ++unit) {
    const auto [foot, size] = code_frame(view, unit);
    const double width = size[0] / std::max(bars, 3.0);
    const double left = foot[0] + (size[0] - width * bars) / 2;
    for (std::size_t i = 0; i < shares.rows(); ++i) {
      const double height = size[1] * (0.15 + 0.85 * shares(i, unit));
      svg.rectangle({left + width * static_cast<double>(i), foot[1] - height},
                    {0.85 * width, height}, {bar_colours.at(i)});
    }
  }
}

void draw_code_curves(Svg& svg, const LatticeView& view, const Matrix<double>& shares) {
  const std::size_t step = (shares.rows() - 1) / most_curve_points + 1;
  Strokes floors;
  Strokes curves(shares.columns());
  for (std::size_t unit = 0; unit < shares.columns(); ++unit) {
    const auto [foot, size] = code_frame(view, unit);
    floors.push_back({foot, {foot[0] + size[0], foot[1]}});
    for (std::size_t i = 0; i < shares.rows(); i += step) {
      const double along = static_cast<double>(i) / static_cast<double>(shares.rows() - 1);
      curves[unit].push_back({foot[0] + size[0] * along, foot[1] - size[1] * shares(i, unit)});
    }
  }
  svg.strokes({floors}, {.stroke = "#999", .stroke_width = 0.5});
  svg.strokes({curves}, {.stroke = "#1c2330", .stroke_width = view.radius() > 16 ? 1.2 : 0.7});
}

// A series is drawn on one scale, unless its typical feature would then look flat. Returns the
// advice.
std::string settle_curve_scale(const Map& map, const Matrix<double>& values,
                               const std::vector<std::size_t>& chosen, CodeHeights& heights) {
  const std::string run = fmt::format("Each curve runs from {} to {}",
                                      printable(map.preparation.features[chosen[0]].name()),
                                      printable(map.preparation.features[chosen.back()].name()));
  const double least = std::ranges::min(heights.least);
  const double greatest = std::ranges::max(heights.greatest);
  std::vector<double> ranges(chosen.size());
  std::ranges::transform(heights.greatest, heights.least, ranges.begin(), std::minus<>());
  std::ranges::sort(ranges);
  if (!is_series(map.preparation, chosen) || 20 * ranges[ranges.size() / 2] < greatest - least) {
    return run + ". Each feature is scaled from its lowest to its highest on the map.";
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (std::size_t unit = 0; unit < values.rows(); ++unit) {
      heights.shares(i, unit) = share_along(values(unit, chosen[i]), least, greatest);
    }
  }
  return fmt::format("{}, on a scale from {} to {}.", run, short_number(least),
                     short_number(greatest));
}

std::vector<Swatch> bar_swatches(const Map& map, const std::vector<std::size_t>& chosen,
                                 const CodeHeights& heights) {
  std::vector<Swatch> swatches;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Feature& feature = map.preparation.features[chosen[i]];
    const auto shown = [&](double value) {
      return end_of_scale(feature, value, heights.least[i], heights.greatest[i]);
    };
    swatches.push_back(
        {.colour = bar_colours.at(i),
         .text = printable(feature.name(), most_letters_in_name),
         .detail = fmt::format(
             "{} to {}{}", shown(heights.least[i]), shown(heights.greatest[i]),
             feature.is_curved() ? fmt::format(", {} scale", scale_name(feature)) : "")});
  }
  return swatches;
}

}  // namespace

std::string codes_svg(const Map& map, const std::vector<std::string>& features) {
  require_features(map, "the figure of codes");
  if (map.lattice.units() > most_coded_units) {
    fail("the limit for codes is {} units; components shows a larger map", most_coded_units);
  }
  std::vector<std::size_t> chosen = chosen_features(map.preparation, features);
  std::string advice = "A taller bar is a higher value.";
  const bool is_run = is_series(map.preparation, chosen);
  if (features.empty() && !is_run && chosen.size() > bar_colours.size()) {
    advice += fmt::format(" These {} of {} features tell the most.", default_bars, chosen.size());
    std::vector<std::size_t> telling = telling_features(map, default_bars);
    // Of two categories, the second stands for both.
    for (std::size_t& k : telling) {
      k = *std::ranges::lower_bound(chosen, std::min(k, chosen.back()));
    }
    chosen = telling;
  }
  const Matrix<double> values = in_data_units(map);
  CodeHeights heights = heights_on_own_scales(map, values, chosen);
  const bool as_curves = is_run || chosen.size() > bar_colours.size();
  if (as_curves) advice = settle_curve_scale(map, values, chosen, heights);

  Sheet sheet("The typical row of each unit", advice);
  const double side = std::max(1040.0, 50 * std::sqrt(static_cast<double>(map.lattice.units())));
  const LatticeView view(map.lattice, Sheet::corner, {side, 0.8 * side}, 110);
  fill_cluster_tiles(sheet.svg(), view, map, codes_paleness);
  if (as_curves && !map.clusters.empty()) view.draw_borders(sheet.svg(), map.clusters);
  as_curves ? draw_code_curves(sheet.svg(), view, heights.shares)
            : draw_code_bars(sheet.svg(), view, heights.shares);
  sheet.picture_takes(view.size());
  if (!as_curves) sheet.add_swatches("Bars, from the left", bar_swatches(map, chosen, heights));
  sheet.add_cluster_key(map, codes_paleness);
  return sheet.document();
}

}  // namespace tessom
