#include "tessom/api/export.h"

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/measure/umatrix.h"
#include "tessom/model/ground_mesh.h"
#include "tessom/model/netcdf_export.h"
#include "tessom/model/other_tools.h"
#include "tessom/model/prototype_table.h"
#include "tessom/model/typical_rows.h"
#include "tessom/table/formats/npy.h"

namespace tessom {

std::vector<std::string> export_map(const Map& map, const std::filesystem::path& path) {
  const std::string format = extension_of(path);
  std::vector<std::string> notes;
  if (format == ".cod" || format == ".wts") require_features(map, "a " + format + " file");
  if (format == ".nc") {
    write_netcdf(map, path);
    return notes;
  }
  Output output(path, FileKind::results);
  if (format == ".csv" || format.empty()) {
    write_prototypes_csv(map, output);
  } else if (format == ".npy") {
    const Matrix<double> values = in_data_units(map);
    write_npy_header(values.rows(), values.columns(), output);
    output.write(std::as_bytes(values.values()));
  } else if (format == ".cod") {
    notes = write_cod(map, output);
  } else if (format == ".wts") {
    notes = write_wts(map, output);
  } else if (format == ".geojson") {
    write_geojson(map, output);
  } else if (format == ".umx") {
    write_umx(map.lattice, umatrix(map), output);
  } else {
    fail("cannot export a map as {}; choose .csv, .npy, .nc, .cod, .wts, .umx or .geojson",
         quote(format));
  }
  output.commit();
  return notes;
}

}  // namespace tessom
