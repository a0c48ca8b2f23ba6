#include "tessom/api/export.h"

#include "command.h"
#include "inputs.h"
#include "print.h"

namespace tessom::cli {
namespace {

void run_export(const Parse& parse) {
  ModelInput model;
  std::filesystem::path output = "-";
  bool as_json = false;
  parse({{"Options",
          {model.argument(),
           path_option("output",
                       ".csv, .npy, .nc (for fields), .geojson, SOM_PAK's .cod, or ESOM's .wts or "
                       ".umx (the U-matrix). "
                       "Default: CSV on standard output",
                       output),
           json_option(as_json)}}});

  check_output(output, FileKind::results, {model.path}, as_json);
  print_notes(export_map(model.read(), output));
  print_written(output, as_json);
}

}  // namespace

const Command export_command = {"export", "Write a map's prototypes, in the data's own units",
                                "  tessom export countries.som -o prototypes.csv", run_export};

}  // namespace tessom::cli
