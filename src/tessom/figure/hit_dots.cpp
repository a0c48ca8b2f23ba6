#include "tessom/figure/hit_dots.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tessom/core/text.h"
#include "tessom/figure/colours.h"

namespace tessom {
namespace {

constexpr std::size_t most_examples = 6;
constexpr double line_height = 20;

Paint dot_paint(std::optional<std::size_t> of_class) {
  return {of_class ? group_colour(*of_class) : "#fff", "#222", 0.7};
}

}  // namespace

HitDots::HitDots(const Map& map, const Table& table, const Placement& placement)
    : hits_(map.lattice.units()), examples_(hits_.size()), commonest_(hits_.size()) {
  const std::vector<const Column*> labels = carried_columns(map.preparation, table);
  const auto named = std::ranges::find(labels, ColumnKind::text, &Column::kind);
  for (std::size_t row = 0; row < table.rows; ++row) {
    const Unit unit = placement.winners[row];
    if (unit == no_unit) continue;
    ++hits_[unit];
    if (named == labels.end() || examples_[unit].size() == most_examples) continue;
    const std::string name = printable((*named)->text[row]);
    if (std::ranges::count(examples_[unit], name) == 0) examples_[unit].push_back(name);
  }
  for (const Column* label : labels) {
    if (classes_.empty() && label->role != Role::id) take_classes(*label, table, placement);
  }
}

void HitDots::take_classes(const Column& column, const Table& table, const Placement& placement) {
  const Texts cells = text_of(table, column);
  std::set<std::string_view> distinct;
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (!cells[row].empty()) distinct.insert(cells[row]);
    if (distinct.size() > class_colours.size()) return;
  }
  if (distinct.size() < 2) return;
  class_column_ = column.name;
  classes_.assign(distinct.begin(), distinct.end());

  Matrix<std::size_t> counts(hits_.size(), classes_.size());
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (cells[row].empty() || placement.winners[row] == no_unit) continue;
    const auto index = std::ranges::find(classes_, cells[row]) - classes_.begin();
    ++counts(placement.winners[row], static_cast<std::size_t>(index));
  }
  for (std::size_t unit = 0; unit < hits_.size(); ++unit) {
    const auto row = counts.row(unit);
    const auto most = std::ranges::max_element(row);
    if (*most > 0) commonest_[unit] = static_cast<std::size_t>(most - row.begin());
  }
}

HitDots& HitDots::without_classes() {
  classes_.clear();
  std::ranges::fill(commonest_, std::nullopt);
  return *this;
}

void HitDots::draw(Svg& svg, const LatticeView& view) const {
  const auto most = static_cast<double>(std::ranges::max(hits_));
  for (std::size_t unit = 0; unit < hits_.size(); ++unit) {
    if (hits_[unit] == 0) continue;
    Paint paint = dot_paint(commonest_[unit]);
    paint.stroke_width = std::min(paint.stroke_width, view.radius() / 16);
    paint.tip = fmt::format("unit {}\n{}", unit, tip(unit));
    const double share = static_cast<double>(hits_[unit]) / most;
    svg.circle(view.centre(unit),
               (classes_.empty() ? 0.55 : 0.7) * view.radius() * std::sqrt(share), paint);
  }
}

Pixel HitDots::draw_legend(Svg& svg, Pixel corner) const {
  Pixel size = {0, 0};
  const auto line = [&](double indent, const std::string& text) {
    size = {std::max(size[0], indent + text_width(text, {12})), size[1] + line_height};
    svg.text({corner[0] + indent, corner[1] + size[1]}, text, {12});
  };
  line(0, fmt::format("Dot area: up to {}", counted(std::ranges::max(hits_), "row")));
  if (!classes_.empty()) line(0, fmt::format("Commonest {}:", printable(class_column_)));
  for (std::size_t i = 0; i < classes_.size(); ++i) {
    line(20, printable(classes_[i]));
    svg.circle({corner[0] + 7, corner[1] + size[1] - 4}, 6, dot_paint(i));
  }
  return size;
}

std::string HitDots::tip(std::size_t unit) const {
  const std::string rows = counted(hits_[unit], "row");
  return examples_[unit].empty() ? rows : rows + ": " + joined(examples_[unit]);
}

}  // namespace tessom
