#include "tessom/api/export.h"

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/measure/umatrix.h"
#include "tessom/model/ground_mesh.h"
#include "tessom/model/other_tools.h"
#include "tessom/model/prototype_table.h"
#include "tessom/table/formats/npy.h"

namespace tessom {

std::vector<std::string> export_map(const Map& map, const std::filesystem::path& path) {
  const std::string format = extension_of(path);
  std::vector<std::string> notes;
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
    fail("cannot export a map as {}; choose .csv, .npy, .cod, .wts, .umx or .geojson",
         quote(format));
  }
  output.commit();
  return notes;
}

bool is_bm_path(const std::filesystem::path& path, bool impute) {
  const std::string format = extension_of(path);
  if (is_known_extension(format) && format != ".csv" && format != ".txt" && format != ".bm") {
    fail("cannot write the rows' units as {}; choose .csv or .bm", quote(format));
  }
  if (format == ".bm" && impute) {
    fail("a .bm file holds only winners, so ⟦impute⟧ needs a CSV file");
  }
  return format == ".bm";
}

void export_placement(const Map& map, const Table& table, const Placement& placement,
                      const std::filesystem::path& path, bool impute) {
  const bool is_bm = is_bm_path(path, impute);
  Output output(path, FileKind::results);
  if (is_bm) {
    write_bm(map.lattice, table, placement.winners, output);
  } else {
    write_placement_csv(map, table, placement, output, impute);
  }
  output.commit();
}

}  // namespace tessom
