#include "command.h"
#include "inputs.h"
#include "print.h"
#include "tessom/table/names.h"
#include "tessom/table/write.h"

namespace tessom::cli {
namespace {

void run_convert(const Parse& parse) {
  DataInput data;
  std::filesystem::path output = "-";
  bool as_json = false;
  parse(
      {{"Options",
        {data.argument(),
         path_option("output",
                     ".csv, .xlsx, .parquet, .npy, SOM_PAK's .dat or ESOM's .lrn. Default: CSV on "
                     "standard output",
                     output),
         columns_option("label", "Numeric columns that are labels, and keep their spelling",
                        data.options.spelled),
         json_option(as_json), threads_option(data.options.threads)}},
       reading_group(data.options)});

  check_output(output, FileKind::table, {data.path}, as_json);
  Table table = data.read();
  for (const std::size_t column : ColumnFinder(table).find_all(data.options.spelled, "--label")) {
    table.columns[column].role = Role::label;
  }
  print_notes(write_table(table, output));
  print_written(output, as_json);
}

}  // namespace

const Command convert_command = {"convert", "Write a table as clean CSV, or for another tool",
                                 "  tessom convert countries.csv -o countries.lrn", run_convert};

}  // namespace tessom::cli
