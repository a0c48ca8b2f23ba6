#include "command.h"
#include "inputs.h"
#include "print.h"
#include "tessom/core/file.h"
#include "tessom/core/text.h"
#include "tessom/dataset/footprint.h"
#include "tessom/table/names.h"
#include "tessom/table/table_writer.h"
#include "tessom/table/write.h"

namespace tessom::cli {
namespace {

// Only a first reading of text tells which numbers are ids, so their spelling takes a second.
void spell_ids(const DataInput& data, Table& table) {
  ReadOptions options = data.options;
  options.memory = reading_memory(data.memory());
  for (const Column& column : table.columns) {
    if (column.role == Role::id && column.text.empty()) options.spelled.push_back(column.name);
  }
  std::error_code missing;
  const bool can_read_again = data.path != "-" && data.path != "/dev/stdin" &&
                              std::filesystem::is_regular_file(data.path, missing);
  const bool is_from_text = !table.signs.columns.empty();
  if (!can_read_again || !is_from_text || options.spelled == data.options.spelled) return;
  table = {};
  table = read_table(data.path, options);
}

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
  if (is_typed_format(extension_of(output))) spell_ids(data, table);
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
