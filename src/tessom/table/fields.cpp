#include "tessom/table/fields.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/grid_geometry.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

std::vector<std::string> axis_labels(const GridAxis& axis) {
  std::vector<std::string> labels(axis.size);
  for (std::size_t i = 0; i < axis.size; ++i) labels[i] = axis.label(i);
  return labels;
}

// Each name with each label after it.
std::vector<std::string> names_along(const std::vector<std::string>& names, const GridAxis& axis) {
  const std::vector<std::string> labels = axis_labels(axis);
  std::vector<std::string> longer;
  longer.reserve(names.size() * labels.size());
  for (const std::string& name : names) {
    for (const std::string& label : labels) longer.emplace_back(name).append(" ").append(label);
  }
  return longer;
}

std::string axis_span(const GridAxis& axis) {
  const std::vector<std::size_t> order = layout_of(axis).order;
  const std::string first = axis.label(order.front());
  return printable(axis.size == 1 ? first : first + " to " + axis.label(order.back()));
}

std::string axes_text(const Field& field) {
  std::vector<std::string> parts;
  for (const GridAxis& axis : field.axes) {
    parts.push_back(fmt::format("{} {}", axis.size, printable(axis.name)));
  }
  return parts.empty() ? "one cell" : joined(parts, " x ");
}

// "m s**-1" and "m s-1" are the same.
std::string plain_units(std::string_view units) {
  std::string text = folded(units);
  std::erase_if(text, [](char c) { return c == '*' || c == '^' || c == ' ' || c == '_'; });
  return text;
}

bool are_same_places(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::equal(
      a, b, [](double x, double y) { return std::abs(std::remainder(x - y, 360)) < 1e-3; });
}

// What each has, or nothing if they are alike.
std::vector<std::string> grid_difference(const Field& given, const Field& wanted) {
  if (given.axes.size() != wanted.axes.size()) return {axes_text(given), axes_text(wanted)};
  for (std::size_t k = 0; k < given.axes.size(); ++k) {
    const auto text = [k](const Field& field) {
      const GridAxis& axis = field.axes[k];
      return fmt::format("{} of {} ({})", counted(axis.size, "value"), quote(axis.name),
                         axis_span(axis));
    };
    std::vector<std::string> own = axis_labels(given.axes[k]);
    std::vector<std::string> other = axis_labels(wanted.axes[k]);
    std::ranges::sort(own);
    std::ranges::sort(other);
    if (own == other) continue;
    if (text(given) != text(wanted)) return {text(given), text(wanted)};
    const auto [a, b] = std::ranges::mismatch(own, other);
    return {"cells at " + printable(*a), "cells at " + printable(*b)};
  }
  if (!given.latitudes.empty() && !wanted.latitudes.empty() &&
      !(are_same_places(given.latitudes, wanted.latitudes) &&
        are_same_places(given.longitudes, wanted.longitudes))) {
    const auto corner = [](const Field& field) {
      return fmt::format("latitudes and longitudes from {:g}, {:g} to {:g}, {:g}",
                         field.latitudes.front(), field.longitudes.front(), field.latitudes.back(),
                         field.longitudes.back());
    };
    return {corner(given), corner(wanted)};
  }
  if (given.units.empty() || wanted.units.empty() ||
      plain_units(given.units) == plain_units(wanted.units)) {
    return {};
  }
  return {"the units " + quote(given.units), quote(wanted.units)};
}

}  // namespace

std::string GridAxis::label(std::size_t index) const {
  // A file may keep the same coordinates in single or in double precision.
  const double value = static_cast<float>(at(index));
  if (kind == AxisKind::other) return fmt::format("{}={:.7g}", name, value);
  double degrees = std::round(std::remainder(value, 360) * 1e4) / 1e4;
  if (degrees == -180) degrees = 180;
  const char* const sides = kind == AxisKind::latitude ? "NS" : "EW";
  return fmt::format("{:.7g}{}", std::abs(degrees), sides[degrees < 0 ? 1 : 0]);
}

std::size_t Field::cells() const {
  std::size_t count = 1;
  for (const GridAxis& axis : axes) {
    count = std::min(count * std::min(axis.size, most_columns + 1), most_columns + 1);
  }
  return count;
}

std::string Field::plane_name(std::size_t plane) const {
  std::string levels;
  for (std::size_t k = axes.size(); k > 2; --k) {
    const GridAxis& axis = axes[k - 3];
    levels.insert(0, " " + axis.label(plane % axis.size));
    plane /= axis.size;
  }
  return name + levels;
}

std::size_t Fields::cells() const {
  std::size_t count = 0;
  for (const Field& field : variables) count += field.cells();
  return count;
}

std::vector<std::string> Fields::names() const {
  std::vector<std::string> all;
  for (const Field& field : variables) all.push_back(field.name);
  return all;
}

std::shared_ptr<const Fields> pictures_of(std::size_t height, std::size_t width) {
  const Field picture = {.name = "picture", .axes = {{"row", height}, {"column", width}}};
  return std::make_shared<Fields>(Fields{{picture}});
}

std::vector<std::string> cell_names(const Fields& fields) {
  std::vector<std::string> all;
  if (fields.are_pictures()) {
    for (std::size_t k = 0, cells = fields.cells(); k < cells; ++k) all.push_back(numbered_name(k));
    return all;
  }
  for (const Field& field : fields.variables) {
    std::vector<std::string> names = {field.name};
    for (const GridAxis& axis : field.axes) names = names_along(names, axis);
    std::ranges::move(names, std::back_inserter(all));
  }
  return made_unique(std::move(all));
}

std::string describe_grid(const Field& field) {
  std::vector<std::string> sizes;
  std::string spans;
  for (const GridAxis& axis : field.axes) {
    sizes.push_back(std::to_string(axis.size));
    if (axis.kind != AxisKind::other) spans += ", " + axis_span(axis);
  }
  return sizes.empty() ? "one cell" : joined(sizes, " x ") + " cells" + spans;
}

void require_same_grids(const Fields& given, const std::string& source, const Fields& wanted,
                        std::string_view other) {
  if (given.are_pictures() || wanted.are_pictures()) {
    const Field& own = given.variables[0];
    const Field& theirs = wanted.variables[0];
    if (own.height() == theirs.height() && own.width() == theirs.width()) return;
    fail("{} has {} x {} cells in each row, but {} has {} x {}", source, own.height(), own.width(),
         other, theirs.height(), theirs.width());
  }
  for (const Field& field : wanted.variables) {
    const auto own = std::ranges::find(given.variables, field.name, &Field::name);
    if (own == given.variables.end()) {
      fail("{} lacks the variable {} of {}; it has {}", source, quote(field.name), other,
           abridged(given.names()));
    }
    if (const auto texts = grid_difference(*own, field); !texts.empty()) {
      fail("{}: {} has {}, but in {} it has {}; the grids and the units must be the same", source,
           quote(field.name), texts[0], other, texts[1]);
    }
  }
}

void add_fields_of(const Table& part, Table& whole) {
  require_same_grids(*part.fields, part.source, *whole.fields, whole.source);
  const auto is_real = [](Calendar calendar) { return calendar <= Calendar::proleptic_gregorian; };
  const Calendar own = part.fields->calendar;
  const Calendar first = whole.fields->calendar;
  if ((own == Calendar::none) != (first == Calendar::none)) {
    fail("only one of {} and {} has dates for its times", part.source, whole.source);
  }
  if (own != first && !(is_real(own) && is_real(first))) {
    // By the calendar with the shortest months, a day that one file lacks makes no gap.
    Fields mixed = *whole.fields;
    const bool has_360 = own == Calendar::days_360 || first == Calendar::days_360;
    mixed.calendar = has_360 ? Calendar::days_360 : Calendar::noleap;
    whole.fields = std::make_shared<const Fields>(std::move(mixed));
  }
  // The first file's are not those of all.
  if (whole.rows > 0) {
    std::erase_if(whole.guesses, [](auto& each) { return each.subject == "times"; });
  }
}

const Column* time_column(const Table& table) {
  if (!table.fields || table.fields->are_pictures()) return nullptr;
  const auto found = std::ranges::find(table.columns, table.fields->time, &Column::name);
  return found == table.columns.end() ? nullptr : &*found;
}

std::vector<bool> gaps_before(const std::vector<std::string>& times, Calendar calendar) {
  std::vector<double> steps;
  double last = missing_value;
  for (const std::string& time : times) {
    const double seconds = seconds_of_label(time, calendar);
    steps.push_back(std::isnan(seconds - last) ? 0 : seconds - last);
    last = seconds;
  }
  std::vector<bool> gaps(times.size());
  if (times.size() < 2) return gaps;
  std::vector<double> sorted(steps.begin() + 1, steps.end());
  std::ranges::sort(sorted);
  const double usual = sorted[(sorted.size() - 1) / 2];
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = steps[i] > 1.5 * usual;
  return gaps;
}

void add_calendar_column(Table& table, std::string_view name) {
  const Column* const times = time_column(table);
  if (times == nullptr || table.fields->calendar == Calendar::none ||
      (name != "season" && name != "month" && name != "year") ||
      std::ranges::count(table.columns, name, &Column::name) > 0) {
    return;
  }
  Column column = {.name = std::string(name), .kind = ColumnKind::text, .role = Role::label};
  for (std::size_t row = 0; row < table.rows; ++row) {
    const std::optional<CalendarDate> date = parse_calendar_date(times->text[row]);
    if (!date) {
      column.text.push_back("");
    } else if (name == "season") {
      column.text.push_back(season_names.at(season_of(*date)));
    } else {
      column.text.push_back(name == "month" ? fmt::format("{:02}", date->month)
                                            : fmt::format("{:04}", date->year));
    }
  }
  table.columns.push_back(std::move(column));
}

}  // namespace tessom
