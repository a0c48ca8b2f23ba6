#include "tessom/model/netcdf_export.h"

#include <algorithm>
#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/output.h"
#include "tessom/model/field_types.h"
#include "tessom/table/fields.h"
#include "tessom/table/netcdf/variable.h"

namespace tessom {
namespace {

using netcdf::Attribute;

class NetcdfContents {
 public:
  // Fields may share their coordinates, which are written once.
  template <class Number>
  void add(const std::string& name, const std::vector<GridAxis>& axes, std::vector<Number> values,
           std::map<std::string, Attribute> attributes) {
    if (values.empty() || std::ranges::count(variables, name, &netcdf::Variable::name) > 0) return;
    netcdf::Variable variable = {name, Number(), {}, {}, std::move(attributes)};
    for (const GridAxis& axis : axes) {
      variable.dimensions.push_back(axis.name);
      variable.shape.push_back(axis.size);
    }
    const auto owner = std::make_shared<std::vector<Number>>(std::move(values));
    variable.values = {owner, std::as_bytes(std::span(*owner)).data()};
    variables.push_back(std::move(variable));
  }

  std::vector<netcdf::Variable> variables;
};

std::map<std::string, Attribute> coordinate_attributes(AxisKind kind, const std::string& units) {
  if (kind == AxisKind::other) return {{"units", {units}}};
  return {{"units", {kind == AxisKind::latitude ? "degrees_north" : "degrees_east"}},
          {"standard_name", {std::string(name_of(kind))}}};
}

// Returns the names of the coordinates that are not those of a dimension.
std::string add_units(const Map& map, const GridAxis& units, NetcdfContents& contents) {
  std::vector<std::int32_t> numbers(units.size);
  std::iota(numbers.begin(), numbers.end(), 0);
  contents.add(units.name, {units}, numbers, {{"long_name", {"unit of the map"}}});
  std::string names;
  for (std::size_t axis = 0; axis < map.lattice.axes(); ++axis) {
    const std::string name = std::string("grid_") + "xyz"[axis];
    const auto places = map.lattice.coordinates(axis);
    contents.add(name, {units}, std::vector(places.begin(), places.end()),
                 {{"long_name", {"place on the lattice"}}});
    names += (axis == 0 ? "" : " ") + name;
  }
  contents.add("cluster", {units},
               std::vector<std::int32_t>(map.clusters.begin(), map.clusters.end()), {});
  return map.clusters.empty() ? names : names + " cluster";
}

std::string add_grid(const Field& field, NetcdfContents& contents) {
  for (const GridAxis& axis : field.axes) {
    contents.add(axis.name, {axis}, axis.values, coordinate_attributes(axis.kind, axis.units));
  }
  if (field.latitudes.empty()) return "";
  const std::vector plane(field.axes.end() - 2, field.axes.end());
  // A staggered grid has places of its own.
  const auto other = std::ranges::find(contents.variables, "lat", &netcdf::Variable::name);
  const bool is_taken = other != contents.variables.end() &&
                        other->dimensions != std::vector{plane[0].name, plane[1].name};
  const std::string suffix = is_taken ? "_" + plane[0].name + "_" + plane[1].name : "";
  contents.add("lat" + suffix, plane, field.latitudes,
               coordinate_attributes(AxisKind::latitude, ""));
  contents.add("lon" + suffix, plane, field.longitudes,
               coordinate_attributes(AxisKind::longitude, ""));
  return fmt::format(" lat{0} lon{0}", suffix);
}

void require_own_netcdf(const std::filesystem::path& path, const std::string& creator) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return;
  const std::string start = File::open(path).read_up_to(0, 4096);
  if (start.empty() || start.find(creator) != std::string::npos) return;
  fail("{} is not an exported map, so it is not replaced; choose another name, or remove it first",
       utf8_of(path));
}

}  // namespace

void write_netcdf(const Map& map, const std::filesystem::path& path) {
  const Fields& fields = fields_of_map(map, "a .nc file");
  const std::string creator = creator_of(FileKind::results);
  require_own_netcdf(path, creator);
  const Matrix<double> prototypes = field_types(map, nullptr).values;
  const GridAxis units = {"unit", map.lattice.units()};
  NetcdfContents contents;
  const std::string of_units = add_units(map, units, contents);
  for (std::size_t first = 0; const Field& field : fields.variables) {
    const std::string of_cells = add_grid(field, contents);
    std::vector<double> values;
    for (std::size_t unit = 0; unit < units.size; ++unit) {
      std::ranges::copy(prototypes.row(unit).subspan(first, field.cells()),
                        std::back_inserter(values));
    }
    first += field.cells();
    std::vector<GridAxis> axes = field.axes;
    axes.insert(axes.begin(), units);
    std::string name = field.name;
    std::ranges::replace_if(
        name, [](char c) { return c == ':' || c == '/'; }, '_');
    while (std::ranges::count(contents.variables, name, &netcdf::Variable::name) > 0) name += '_';
    contents.add(name, axes, std::move(values),
                 {{"long_name", {field.long_name}},
                  {"standard_name", {field.standard_name}},
                  {"units", {field.units}},
                  {"coordinates", {of_units + of_cells}},
                  {"_FillValue", {"", {missing_value}}}});
  }
  write_file(path, FileKind::results,
             netcdf::library().bytes_of(contents.variables,
                                        {{"Conventions", {"CF-1.8"}}, {"source", {creator}}}));
}

}  // namespace tessom
