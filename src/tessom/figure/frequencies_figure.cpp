#include "tessom/figure/frequencies_figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "tessom/figure/colours.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/unit_panels.h"

namespace tessom {
namespace {

constexpr Lettering period_lettering = {.size = 10, .anchor = "middle", .colour = "#555"};

// All of a few, or else the round ones among years.
void draw_period_names(Svg& svg, const std::vector<std::string>& names, Pixel foot, double width) {
  const double step = width / static_cast<double>(names.size());
  const double room = text_width(names.back(), period_lettering) + 2;
  long every = 1;
  for (const long round : {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000}) {
    every = round;
    if (static_cast<double>(round) * step >= (round == 1 ? room : room + 8)) break;
  }
  for (double x = step / 2; const std::string& name : names) {
    const bool is_inside = every == 1 || (x > room / 2 - 4 && x < width - room / 2 + 4);
    if (std::strtol(name.c_str(), nullptr, 10) % every == 0 && is_inside) {
      svg.text({foot[0] + x, foot[1] + 13}, name, period_lettering);
    }
    x += step;
  }
}

}  // namespace

std::string frequencies_element(const Lattice& lattice, const Matrix<double>& shares,
                                const std::vector<std::string>& names,
                                const std::vector<double>& overall) {
  constexpr double left = 38;
  const UnitPanels panels(lattice, 0.3, {left, 2}, {1040, 800});
  const auto [width, height] = panels.panel();
  const double top = std::min(std::ceil(20 * std::ranges::max(shares.values())) / 20, 1.0);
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
      if (share == 0) continue;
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
