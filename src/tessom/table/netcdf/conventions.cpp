#include "tessom/table/netcdf/conventions.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/text.h"
#include "tessom/table/column_stats.h"
#include "tessom/table/fields.h"
#include "tessom/table/netcdf/field_numbers.h"

namespace tessom::netcdf {
namespace {

using Variables = std::vector<Variable>;

const Variable* variable_named(const Variables& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Variable::name);
  return found == all.end() ? nullptr : &*found;
}

bool lies_along(const Variable& variable, const std::string& dimension) {
  return variable.dimensions == std::vector{dimension};
}

const Variable* coordinate_of(const Variables& all, const std::string& dimension) {
  const Variable* const found = variable_named(all, dimension);
  return found != nullptr && lies_along(*found, dimension) ? found : nullptr;
}

bool has_dates(const Variable& variable) {
  return folded(variable.text("units")).find(" since ") != std::string::npos;
}

// Its own coordinate if that has dates, or else another variable along it that has, as in WRF.
const Variable* times_of(const Variables& all, const std::string& dimension) {
  const Variable* const own = coordinate_of(all, dimension);
  if (own != nullptr && has_dates(*own)) return own;
  const auto other = std::ranges::find_if(
      all, [&](const Variable& each) { return lies_along(each, dimension) && has_dates(each); });
  return other == all.end() ? own : &*other;
}

// Higher for a dimension that is more surely the time, and 0 for one that is not.
int likeness_to_time(const Variables& all, const std::string& dimension) {
  const Variable* const own = coordinate_of(all, dimension);
  if (own != nullptr && has_dates(*own)) return 3;
  const std::string name = folded(dimension);
  if (name == "t" || name == "date" || name == "year" || name.starts_with("time") ||
      name.ends_with("_time") ||
      (own != nullptr && (own->text("axis") == "T" || own->text("standard_name") == "time"))) {
    return 2;
  }
  return times_of(all, dimension) == own ? 0 : 1;
}

std::optional<std::size_t> time_dimension(const Variables& all, const Variable& variable) {
  std::optional<std::size_t> time;
  std::pair<int, std::size_t> best = {0, SIZE_MAX};
  for (std::size_t k = 0; k < variable.dimensions.size(); ++k) {
    const std::pair own = {likeness_to_time(all, variable.dimensions[k]), variable.shape[k]};
    if (own <= best) continue;
    best = own;
    time = k;
  }
  return time;
}

AxisKind axis_kind(const Variable& variable) {
  std::string units = folded(variable.text("units"));
  std::erase(units, '_');
  replace_all(units, "degrees", "degree");
  const std::string standard = variable.text("standard_name");
  const bool is_in_degrees = standard.empty() && (units.empty() || units == "degree");
  const std::string name = is_in_degrees ? folded(variable.name) : standard;
  if (units == "degreenorth" || units == "degreen" || name == "latitude" || name == "lat") {
    return AxisKind::latitude;
  }
  const bool is_east =
      units == "degreeeast" || units == "degreee" || name == "longitude" || name == "lon";
  return is_east ? AxisKind::longitude : AxisKind::other;
}

// Those that are not coordinates, nor describe another variable.
std::vector<const Variable*> data_variables(const Variables& all) {
  std::set<std::string> described;
  for (const Variable& variable : all) {
    for (const char* key : {"bounds", "climatology", "coordinates", "ancillary_variables",
                            "cell_measures", "formula_terms", "grid_mapping"}) {
      for (std::string& name : split(variable.text(key), ' ')) described.insert(std::move(name));
    }
  }
  std::vector<const Variable*> data;
  for (const Variable& variable : all) {
    if (described.contains(variable.name) || lies_along(variable, variable.name) ||
        has_dates(variable) ||
        (axis_kind(variable) != AxisKind::other && variable.shape.size() < 3) ||
        variable.name.ends_with("_bnds") || variable.shape.empty()) {
      continue;
    }
    data.push_back(&variable);
  }
  return data;
}

std::string variable_list(const std::vector<const Variable*>& variables) {
  std::vector<std::string> texts;
  texts.reserve(variables.size());
  for (const Variable* each : variables) {
    texts.push_back(fmt::format("{}({})", each->name, joined(each->dimensions)));
  }
  return abridged(texts, 20);
}

// Those with a time and a grid, or failing that, with as many dimensions as any.
std::vector<std::string> default_variables(const Variables& all) {
  const std::vector<const Variable*> data = data_variables(all);
  if (data.empty()) fail("it has no variable of numbers, besides any coordinates");
  for (std::size_t least = 3; least > 0; --least) {
    std::vector<std::string> names;
    for (const Variable* each : data) {
      if (each->shape.size() >= least && time_dimension(all, *each)) names.push_back(each->name);
    }
    if (!names.empty()) return names;
  }
  fail(
      "it has no time dimension, and each row must be a time (one time needs a dimension of length "
      "1); its variables are {}",
      variable_list(data));
}

// Empty unless all are known.
std::vector<double> coordinates_in(const Variable& variable) {
  std::vector<double> values = values_of(variable);
  const double limit = axis_kind(variable) == AxisKind::latitude ? 90.001 : 1e30;
  if (!std::ranges::all_of(values, [&](double x) { return std::abs(x) < limit; })) values.clear();
  return values;
}

GridAxis axis_of(const Variables& all, const std::string& dimension, std::size_t size) {
  GridAxis axis = {dimension, size};
  const Variable* const own = coordinate_of(all, dimension);
  if (own == nullptr || own->shape[0] != size) return axis;
  axis.values = coordinates_in(*own);
  axis.units = own->text("units");
  axis.kind = axis_kind(*own);
  if (axis.values.empty() && axis.kind != AxisKind::other && size > 0) {
    fail("its coordinate {} has a value that is missing or impossible", quote(dimension));
  }
  return axis;
}

// Levels come first, then what runs north, then what runs east.
int rank_in_row(const Variables& all, const GridAxis& axis) {
  const Variable* const own = coordinate_of(all, axis.name);
  const std::string letter = folded(own != nullptr ? own->text("axis") : "");
  const std::string name = folded(axis.name);
  if (axis.kind == AxisKind::longitude || letter == "x" || name == "x" || name == "rlon") return 2;
  return axis.kind == AxisKind::latitude || letter == "y" || name == "y" || name == "rlat" ? 1 : 0;
}

// A latitude or a longitude for each cell of a plane, whichever way round the file has them.
std::vector<double> places_of_cells(const Variables& all, const Field& field, AxisKind kind) {
  const std::vector plane = {field.axes.end()[-2].name, field.axes.back().name};
  for (const Variable& variable : all) {
    if (axis_kind(variable) != kind || variable.name == field.name) continue;
    Variable each = variable;
    if (each.shape.size() == 3 && each.shape[0] > 0) {  // WRF repeats them at every time.
      each.shape[0] = 1;
      each.dimensions.erase(each.dimensions.begin());
    }
    if (!std::ranges::is_permutation(each.dimensions, plane)) continue;
    std::vector<double> values = coordinates_in(each);
    if (values.size() != field.plane_cells()) continue;
    if (each.dimensions == plane) return values;
    std::vector<double> turned(values.size());
    for (std::size_t k = 0; k < turned.size(); ++k) {
      turned[k] = values[k % field.width() * field.height() + k / field.width()];
    }
    return turned;
  }
  return {};
}

void add_places(const Variables& all, Field& field) {
  if (field.axes.size() < 2 || field.axes.back().kind == AxisKind::longitude) return;
  field.latitudes = places_of_cells(all, field, AxisKind::latitude);
  field.longitudes = places_of_cells(all, field, AxisKind::longitude);
  if (field.latitudes.size() != field.longitudes.size()) field.latitudes = field.longitudes = {};
}

// Narrows the box to one level, whose axis the field then lacks.
void take_level(std::string_view level, Field& field, Box& box) {
  if (field.axes.size() != 3) {
    fail("{} asks for a level, so the variable must have one dimension besides its time and grid",
         quote(field.name));
  }
  const GridAxis& axis = field.axes[0];
  const double wanted = parse_number(level).value_or(missing_value);
  std::vector<std::string> levels;
  for (std::size_t i = 0; i < axis.size; ++i) {
    if (std::abs(axis.at(i) - wanted) <= 1e-5 * std::abs(wanted)) {
      box.start[box.order[1]] = i;
      box.count[box.order[1]] = 1;
      field.long_name += fmt::format(" at {} {}", level, axis.units);
      field.long_name = std::string(trimmed(field.long_name));
      field.axes.erase(field.axes.begin());
      return;
    }
    levels.push_back(fmt::format("{:g}", axis.at(i)));
  }
  fail("it has no level {}; those of {} are {}", quote(level), quote(axis.name),
       abridged(levels, 40));
}

// `choice` is a variable's name, perhaps with a level after a colon.
Box box_of(const Variables& all, const std::string& choice, Field& field) {
  const std::size_t colon = variable_named(all, choice) ? std::string::npos : choice.rfind(':');
  const Variable* const variable = variable_named(all, choice.substr(0, colon));
  if (variable == nullptr) {
    fail("it has no variable {}; it has {}", quote(choice), variable_list(data_variables(all)));
  }
  const std::optional<std::size_t> time = time_dimension(all, *variable);
  if (!time) {
    fail("{} has no time dimension, and each row must be a time", variable_list({variable}));
  }
  const std::size_t rank = variable->shape.size();
  Box box = {variable, Indices(rank), variable->shape, Indices(rank)};
  std::vector<GridAxis> axes(rank);
  for (std::size_t k = 0; k < rank; ++k) {
    if (k != *time) axes[k] = axis_of(all, variable->dimensions[k], variable->shape[k]);
  }
  std::iota(box.order.begin(), box.order.end(), 0);
  std::ranges::stable_sort(
      box.order, {}, [&](std::size_t k) { return k == *time ? -1 : rank_in_row(all, axes[k]); });
  field = {choice, variable->text("long_name"), variable->text("standard_name"),
           variable->text("units")};
  if (field.long_name.empty()) field.long_name = variable->name;
  for (const std::size_t k : std::span(box.order).subspan(1)) field.axes.push_back(axes[k]);
  if (colon != std::string::npos) take_level(choice.substr(colon + 1), field, box);
  if (field.cells() == 0) fail("{} has no cells", quote(choice));
  return box;
}

std::vector<Box> boxes_of(const Variables& all, const ReadOptions& options, Fields& fields) {
  std::vector<Box> boxes;
  for (const std::string& choice :
       options.variables.empty() ? default_variables(all) : options.variables) {
    if (std::ranges::count(fields.variables, choice, &Field::name) > 0) continue;
    const Box& box = boxes.emplace_back(box_of(all, choice, fields.variables.emplace_back()));
    const std::string& time = box.variable->dimensions[box.order[0]];
    if (boxes.size() > 1 && (time != fields.time || box.rows() != boxes[0].rows())) {
      fail("{} runs along {}, but {} along {}; choose with ⟦variable⟧", quote(choice), quote(time),
           quote(fields.variables[0].name), quote(fields.time));
    }
    fields.time = time;
    if (fields.cells() >= most_columns) {
      fail(
          "with {} it has more cells than the limit of {}; choose a variable or a level with "
          "⟦variable⟧, or cut out a region",
          variable_list({box.variable}), most_columns - 1);
    }
    add_places(all, fields.variables.back());
  }
  return boxes;
}

Column column_of_times(const Variables& all, const Box& box, Fields& fields) {
  const std::size_t count = box.variable->shape[box.order[0]];
  require_memory(64 * static_cast<double>(count), "its times");
  const Variable* const own = times_of(all, fields.time);
  std::vector<double> times = own != nullptr ? values_of(*own) : std::vector<double>();
  if (times.size() != count) {
    times.resize(count);
    std::iota(times.begin(), times.end(), 0);
  } else if (own != nullptr && has_dates(*own)) {
    fields.calendar = calendar_named(own->text("calendar"));
  }
  const auto wanted = std::span(times).subspan(box.start[box.order[0]], box.rows());
  Column column = {.name = fields.time, .kind = ColumnKind::date, .role = Role::label};
  if (own != nullptr && fields.calendar != Calendar::none) {
    column.text = dates_of(wanted, own->text("units"), fields.calendar);
  } else {
    for (const double time : wanted) {
      column.text.push_back(std::isnan(time) ? "" : format_number(time));
    }
  }
  return column;
}

std::vector<Guess> guesses_on(const Fields& fields, const Texts& times) {
  std::vector<Guess> guesses;
  for (const Field& field : fields.variables) {
    const std::string units = field.units.empty() ? "" : " in " + printable(field.units);
    guesses.push_back(
        {"variable", fmt::format("{}{}, {}", printable(field.name), units, describe_grid(field))});
  }
  const bool is_usual = fields.calendar == Calendar::standard ||
                        fields.calendar == Calendar::none ||
                        fields.calendar == Calendar::proleptic_gregorian;
  if (!is_usual) guesses.push_back({"calendar", std::string(name_of(fields.calendar))});
  guesses.push_back({"times", fmt::format("{} to {}", times[0], times[times.size() - 1])});
  return guesses;
}

}  // namespace

Table table_of(const std::string& source, const std::vector<Variable>& variables,
               const ReadOptions& options, std::array<double, 2> share) {
  const auto fields = std::make_shared<Fields>();
  std::vector<Box> boxes = boxes_of(variables, options, *fields);
  const auto rows = static_cast<double>(boxes[0].rows());
  if (rows == 0 && !options.may_be_empty) fail("its dimension {} is empty", quote(fields->time));
  const auto first = static_cast<std::size_t>(share[0] * rows);
  Table table = {.source = source, .rows = static_cast<std::size_t>(share[1] * rows) - first};
  for (Box& box : boxes) {
    box.start[box.order[0]] = first;
    box.count[box.order[0]] = table.rows;
  }
  Column times = column_of_times(variables, boxes[0], *fields);
  const auto numbers = std::make_shared<FieldNumbers>(boxes, options);
  table.numbers = numbers;
  if (table.rows == 0) return table;

  table.guesses = guesses_on(*fields, times.text);
  table.columns.reserve(numbers->width() + 2);
  table.columns.push_back(std::move(times));
  for (std::string& name : cell_names(*fields)) {
    table.columns.push_back(
        {.name = std::move(name), .kind = ColumnKind::number, .slot = table.columns.size() - 1});
  }
  // Series with no grid are ordinary columns.
  if (fields->cells() > fields->variables.size()) table.fields = fields;
  add_column_stats(table, false, options.threads);
  if (numbers->invalid() > 0) {
    table.notes.push_back(
        fmt::format("{} outside the valid range of the variable, taken as missing",
                    counted(numbers->invalid(), "value")));
  }
  return table;
}

}  // namespace tessom::netcdf
