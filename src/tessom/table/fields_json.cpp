#include "tessom/table/fields_json.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/json.h"

namespace tessom {
namespace {

bool are_coordinates(const std::vector<double>& values, std::size_t size) {
  return (values.empty() || values.size() == size) &&
         std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e30; });
}

Field field_from(const Json& json) {
  Field field = {json.at("name"), json.at("long_name"), json.at("standard_name"), json.at("units")};
  bool is_sound = true;
  for (const Json& each : json.at("axes")) {
    GridAxis axis = {each.at("name"), 0, each.at("values"), each.at("units"),
                     choice_named<AxisKind>(each.at("kind").get<std::string>(), "an axis")};
    if (each.at("size").is_number_unsigned()) each.at("size").get_to(axis.size);
    is_sound &= axis.size > 0 && are_coordinates(axis.values, axis.size);
    field.axes.push_back(std::move(axis));
  }
  json.at("latitudes").get_to(field.latitudes);
  json.at("longitudes").get_to(field.longitudes);
  if (!is_sound || field.latitudes.size() != field.longitudes.size() ||
      (field.axes.size() < 2 && !field.latitudes.empty()) ||
      !are_coordinates(field.latitudes, field.plane_cells()) ||
      !are_coordinates(field.longitudes, field.plane_cells())) {
    fail("its grid makes no sense");
  }
  return field;
}

}  // namespace

std::string fields_json(const Fields& fields) {
  Json json = {{"time", fields.time}, {"calendar", name_of(fields.calendar)}};
  for (const Field& field : fields.variables) {
    Json axes = Json::array();
    for (const GridAxis& axis : field.axes) {
      axes.push_back({{"name", axis.name},
                      {"size", axis.size},
                      {"values", axis.values},
                      {"units", axis.units},
                      {"kind", name_of(axis.kind)}});
    }
    json["variables"].push_back({{"name", field.name},
                                 {"long_name", field.long_name},
                                 {"standard_name", field.standard_name},
                                 {"units", field.units},
                                 {"axes", std::move(axes)},
                                 {"latitudes", field.latitudes},
                                 {"longitudes", field.longitudes}});
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::shared_ptr<const Fields> fields_from_json(std::string_view text) {
  const Json json = parse_json(text);
  Fields fields = {{}, json.at("time"), calendar_named(json.at("calendar").get<std::string>())};
  for (const Json& each : json.at("variables")) fields.variables.push_back(field_from(each));
  if (fields.variables.empty() || fields.cells() > most_columns) fail("its grid makes no sense");
  return std::make_shared<Fields>(std::move(fields));
}

}  // namespace tessom
