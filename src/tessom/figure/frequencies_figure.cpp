#include "tessom/figure/frequencies_figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/core/text.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/unit_panels.h"

namespace tessom {
namespace {

constexpr Lettering period_lettering = {.size = 10, .anchor = "middle", .colour = "#555"};

// Of numbers such as years, only round ones if not all fit. Words are cut to fit.
void draw_period_names(Svg& svg, const std::vector<std::string>& names, Pixel foot, double width) {
  const double step = width / static_cast<double>(names.size());
  const double room = text_width(names.back(), period_lettering) + 6;
  std::size_t every = 1;
  for (const unsigned round : {2U, 5U, 10U, 20U, 50U, 100U, 200U, 500U, 1000U}) {
    if (static_cast<double>(every) * step < room) every = round;
  }
  const auto letters = static_cast<std::size_t>(step / 6.5);
  for (double x = step / 2; const std::string& name : names) {
    const std::optional<std::size_t> number = parse_count(name);
    const bool is_inside = every == 1 || (x > room / 2 - 6 && x < width - room / 2 + 6);
    if (number ? *number % every == 0 && is_inside : letters > 2) {
      svg.text({foot[0] + x, foot[1] + 13}, number ? name : shortened(name, letters),
               period_lettering);
    }
    x += step;
  }
}

}  // namespace

std::string frequencies_element(const Lattice& lattice, const Matrix<double>& shares,
                                const std::vector<std::string>& names,
                                const std::vector<double>& overall) {
  constexpr double left = 38;
  const UnitPanels panels(lattice, 0.36, {left, 2}, {1040, 800});
  const auto [width, height] = panels.panel();
  const double top = std::clamp(std::ceil(20 * std::ranges::max(shares.values())) / 20, 0.05, 1.0);
  const double step = width / static_cast<double>(shares.rows());
  const bool has_figures = step > 34 && height > 40;
  const double reach = (height - (has_figures ? 14 : 0)) / top;
  Svg svg;
  for (std::size_t unit = 0; unit < lattice.units(); ++unit) {
    const auto [x, y] = panels.corner(unit);
    const double foot = y + height;
    panels.draw_heading(svg, unit, "");
    svg.rectangle({x, y}, panels.panel(), {std::string(empty_colour)});
    const double line = foot - reach * overall[unit];
    for (std::size_t period = 0; period < shares.rows(); ++period) {
      const double share = shares(period, unit);
      const double middle = x + step * (static_cast<double>(period) + 0.5);
      if (share == 0 && !has_figures) continue;
      svg.rectangle(
          {middle - 0.4 * step, foot - reach * share}, {0.8 * step, reach * share},
          {.fill = "#6c9cc8", .tip = fmt::format("{}: {:.1f}%", names[period], 100 * share)});
      if (!has_figures) continue;
      const double above = foot - reach * share - 3;
      svg.text({middle, above > line - 2 && above < line + 10 ? line - 3 : above},
               fmt::format("{:.0f}%", 100 * share), period_lettering);
    }
    svg.rectangle({x, line - 0.4}, {width, 0.8}, {"#1c2330"});
    if (panels.is_in_last_row(unit)) draw_period_names(svg, names, {x, foot}, width);
    if (!panels.starts_row(unit) || has_figures) continue;
    const Lettering mark = {.size = 10, .anchor = "end", .colour = "#555"};
    svg.text({x - 4, foot - reach * top + 8}, percent(top), mark);
    svg.text({x - 4, foot}, "0", mark);
  }
  return svg.element({left + panels.size()[0] + 8, panels.size()[1] + 22});
}

}  // namespace tessom
