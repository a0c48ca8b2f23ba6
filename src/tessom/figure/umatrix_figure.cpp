#include "tessom/figure/umatrix_figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/figure/colours.h"
#include "tessom/figure/hit_dots.h"
#include "tessom/figure/sheet.h"
#include "tessom/measure/umatrix.h"

namespace tessom {
namespace {

std::string umatrix_picture(const Map& map, const HitDots* dots) {
  const std::vector<double> heights = umatrix(map);
  const double least = std::ranges::min(heights);
  const double greatest = std::ranges::max(heights);
  Sheet sheet("U-matrix of the " + describe(map.lattice.shape()),
              "Light areas are groups of similar rows. Dark ridges part them.");
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < heights.size(); ++unit) {
    std::string tip = fmt::format("unit {}: {:.4g}", unit, heights[unit]);
    if (dots) tip += "\n" + dots->tip(unit);
    view.draw_tile(sheet.svg(), unit,
                   {.fill = shade(share_along(heights[unit], least, greatest)), .tip = tip});
  }
  sheet.picture_takes(view.size());
  sheet.add_scale("Distance to neighbours", shade,
                  [&](double share) { return std::lerp(least, greatest, share); });
  if (dots) {
    dots->draw(sheet.svg(), view);
    sheet.legend_takes(dots->draw_legend(sheet.svg(), sheet.legend_corner()));
  }
  return sheet.document();
}

}  // namespace

std::string umatrix_svg(const Map& map) {
  return umatrix_picture(map, nullptr);
}

std::string umatrix_svg(const Map& map, const Table& table, std::size_t threads) {
  const HitDots dots(map, table, place(map, table, {.runners_up = false, .threads = threads}));
  return umatrix_picture(map, &dots);
}

}  // namespace tessom
