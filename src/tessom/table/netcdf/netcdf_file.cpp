#include "tessom/table/netcdf/netcdf_file.h"

#include "tessom/table/formats/module.h"
#include "tessom/table/netcdf/classic_length.h"
#include "tessom/table/netcdf/conventions.h"

namespace tessom {

const netcdf::Module& netcdf::library() {
  static const void* const loaded =
      load_module("netcdf",
                  "this tessom cannot read or write NetCDF; use xarray in Python, or the wheel for "
                  "Linux, or install libnetcdf and build it again");
  return *static_cast<const Module*>(loaded);
}

Table read_netcdf(File file, const ReadOptions& options) {
  if (file.read_up_to(0, 3) == "CDF") netcdf::require_classic_length(file);
  const auto size = static_cast<double>(file.size());
  const ByteRange bytes = options.bytes.value_or(ByteRange{0, file.size()});
  Table table = netcdf::table_of(
      file.name(), netcdf::library().open(file.descriptor()), options,
      {static_cast<double>(bytes.from) / size, static_cast<double>(bytes.to) / size});
  file.require_unchanged();
  table.guesses.insert(table.guesses.begin(), {"format", "NetCDF"});
  return table;
}

}  // namespace tessom
