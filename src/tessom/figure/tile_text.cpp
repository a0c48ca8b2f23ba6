#include "tessom/figure/tile_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "tessom/core/text.h"
#include "tessom/figure/sheet.h"

namespace tessom {
namespace {

constexpr double gap_between_names = 0.26;  // In sizes of type.

struct SetName {
  std::vector<std::string> lines;
  Lettering lettering;
  double top = 0;  // From the middle of the tile.
};

using Typesetting = std::vector<SetName>;

Typesetting set_in_width(const TileText& text, double size, double width, Words words) {
  Typesetting setting;
  double top = 0;
  const auto add = [&](const std::string& name, const Lettering& lettering) {
    setting.push_back({wrapped_lines(name, width, lettering, words), lettering, top});
    const auto lines = static_cast<double>(setting.back().lines.size());
    top += (line_spacing * lines + gap_between_names) * lettering.size;
  };
  const double plain_size = std::min(size, 11.0);
  for (const std::string& name : text.bold) add(name, {size, "middle", true});
  for (const std::string& name : text.plain) add(name, {plain_size, "middle", false, "#333"});
  if (text.unlisted > 0) {
    add(fmt::format("+{} more", text.unlisted), {plain_size, "middle", false, "#666"});
  }
  for (SetName& name : setting) name.top -= (top - gap_between_names * size) / 2;
  return setting;
}

// Any tile holds a circle of this radius, and a little more in its corners.
bool fits_in_tile(const Typesetting& setting, double radius) {
  for (const SetName& name : setting) {
    const double height = line_spacing * name.lettering.size;
    for (double top = name.top; const std::string& line : name.lines) {
      const double across = text_width(trimmed(line), name.lettering) / 2;
      const double down = std::abs(top + height / 2) + 0.35 * height;
      if (std::max(across, down) > 0.96 * radius || std::hypot(across, down) > 1.03 * radius) {
        return false;
      }
      top += height;
    }
  }
  return true;
}

std::optional<Typesetting> set_at_size(const TileText& text, double size, double radius,
                                       Words words = Words::stay_whole) {
  for (const double share : {1.92, 1.6, 1.25}) {
    Typesetting setting = set_in_width(text, size, share * radius, words);
    if (fits_in_tile(setting, radius)) return setting;
  }
  return std::nullopt;
}

Typesetting best_setting(TileText text, double radius, double smallest) {
  // A name on one line is clearer than in larger type on two.
  for (const double size : {13.0, 12.0, 11.0, 10.0, 9.5}) {
    Typesetting setting = set_in_width(text, size, HUGE_VAL, Words::stay_whole);
    if (size >= smallest && fits_in_tile(setting, radius)) return setting;
  }
  for (const double size : {11.0, 10.0, 9.0, 8.5}) {
    if (size < smallest) break;
    if (auto setting = set_at_size(text, size, radius)) return *setting;
  }
  while (true) {
    if (auto setting = set_at_size(text, smallest, radius)) return *setting;
    // A plain name is left out before any word is split.
    if (text.plain.size() <= 1) {
      if (auto setting = set_at_size(text, smallest, radius, Words::may_split)) return *setting;
    }
    if (text.plain.empty() && text.bold.empty()) return {};
    (text.plain.empty() ? text.bold : text.plain).pop_back();
    ++text.unlisted;
  }
}

}  // namespace

LatticeView view_for_texts(const Lattice& lattice, const std::vector<TileText>& texts, Pixel corner,
                           Pixel room, double widest_link) {
  const double radius_for_link = LatticeView(lattice, corner, {HUGE_VAL, HUGE_VAL}, 1).radius();
  // A small map fills the usual room, though its names would fit in less.
  double width = std::max(72.0, 2 * LatticeView(lattice, corner, Sheet::room, 130).radius());
  for (const TileText& text : texts) {
    while (width < widest_link && !set_at_size(text, smallest_tile_type, width / 2)) width += 4;
  }
  return {lattice, corner, room, width / 2 / radius_for_link};
}

void draw_tile_texts(Svg& svg, const LatticeView& view, const std::vector<TileText>& texts,
                     double smallest_type) {
  for (std::size_t unit = 0; unit < texts.size() && view.radius() > 12; ++unit) {
    const auto [x, y] = view.centre(unit);
    for (const auto& [lines, lettering, top] :
         best_setting(texts[unit], view.radius(), smallest_type)) {
      svg.text_lines({x, y + top + 0.9 * lettering.size}, lines, lettering);
    }
  }
}

}  // namespace tessom
