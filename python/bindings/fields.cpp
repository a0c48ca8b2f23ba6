// Tables from xarray's variables, and from stacks of pictures.
#include "tessom/table/fields.h"

#include "bindings.h"
#include "tessom/core/fail.h"
#include "tessom/table/netcdf/conventions.h"

namespace tessom::python {
namespace {

using DenseArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

template <class... Items>
void take_type(const DenseArray& array, std::variant<Items...>& type) {
  const bool is_known = ((array.dtype() == nb::dtype<Items>() && (type = Items(), true)) || ...);
  if (!is_known) fail("the array's type is not a plain real number");
}

// From its name, dimensions, values and attributes. An attribute is text, or a list of numbers.
netcdf::Variable variable_from(nb::handle parts) {
  const auto array = std::make_shared<DenseArray>(nb::cast<DenseArray>(parts[2]));
  netcdf::Variable variable = {.name = nb::cast<std::string>(parts[0]),
                               .dimensions = nb::cast<std::vector<std::string>>(parts[1])};
  if (array->ndim() != variable.dimensions.size()) fail("each dimension must have a name");
  take_type(*array, variable.type);
  for (std::size_t k = 0; k < array->ndim(); ++k) variable.shape.push_back(array->shape(k));
  variable.values = {array, static_cast<const std::byte*>(array->data())};
  for (const auto [key, value] : nb::cast<nb::dict>(parts[3])) {
    netcdf::Attribute& attribute = variable.attributes[nb::cast<std::string>(key)];
    if (nb::isinstance<nb::str>(value)) {
      attribute.text = nb::cast<std::string>(value);
      continue;
    }
    const auto numbers = nb::cast<DenseArray>(value);
    take_type(numbers, attribute.type);
    attribute.numbers = nb::cast<std::vector<double>>(value.attr("tolist")());
  }
  return variable;
}

Table table_of_variables(const nb::list& given, std::vector<std::string> chosen,
                         std::size_t threads) {
  std::vector<netcdf::Variable> variables;
  for (const nb::handle parts : given) variables.push_back(variable_from(parts));
  const ReadOptions options = {.threads = threads, .variables = std::move(chosen)};
  try {
    return without_gil([&] { return netcdf::table_of("X", variables, options); });
  } catch (const Error& error) {
    fail("X: {}", error.what());
  }
}

}  // namespace

void bind_fields(nb::module_& module) {
  module.def("table_of_variables", table_of_variables);
  module.def("as_pictures", [](Table table, std::size_t height, std::size_t width) {
    table.fields = pictures_of(height, width);
    return table;
  });
  module.def("with_calendar_column", [](Table table, std::string_view name) {
    add_calendar_column(table, name);
    return table;
  });
  module.def("variables_of", [](const Map& map) {
    const auto& fields = map.preparation.fields;
    return fields && !fields->are_pictures() ? fields->names() : std::vector<std::string>();
  });
}

}  // namespace tessom::python
