#include "inputs.h"

#include <algorithm>
#include <map>

#include "print.h"
#include "process_group.h"
#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/machine.h"
#include "tessom/core/output.h"
#include "tessom/core/text.h"
#include "tessom/dataset/footprint.h"
#include "tessom/figure/figure_file.h"
#include "tessom/model/model_file.h"
#include "tessom/table/fields.h"
#include "tessom/table/several.h"

namespace tessom::cli {
namespace {

// As after `a.csv *.csv`.
void note_repeated_files(const std::vector<std::filesystem::path>& paths) {
  std::map<std::filesystem::path, std::size_t> times;
  std::vector<std::string> repeated;
  for (const std::filesystem::path& path : paths) {
    std::error_code missing;
    const std::filesystem::path file = std::filesystem::canonical(path, missing);
    if (!missing && ++times[file] == 2) repeated.push_back(utf8_of(path));
  }
  if (repeated.empty()) return;
  print_notes({"given more than once, so its rows count as often: " + abridged(repeated)});
}

}  // namespace

Option DataInput::argument() {
  return required(path_option(
      "DATA",
      "A table: delimited text (gzipped or not), .xlsx, .ods, .parquet, .feather, .npy, .arff, "
      ".dat, .lrn, .fcs, .nc, or sparse .mtx or .svm. - is standard input",
      path));
}

Option DataInput::arguments() {
  Option option = argument();
  option.help += ". Several files with the same columns are one table";
  option.takes_list = true;
  option.take = [this](const Value& value) {
    if (value.text.empty()) fail("DATA is empty, but must name a file");
    (path.empty() ? path : more_paths.emplace_back()) = path_from_utf8(value.text);
  };
  return option;
}

std::vector<std::filesystem::path> DataInput::paths() const {
  std::vector<std::filesystem::path> all = {path};
  all.insert(all.end(), more_paths.begin(), more_paths.end());
  return all;
}

std::size_t DataInput::memory() const {
  if (memory_given > 0) return memory_given;
  return default_memory() / (process_group() ? process_group()->size_on_this_machine() : 1);
}

void DataInput::share_cores() {
  if (!process_group() || options.threads > 0) return;
  const std::size_t each = allowed_cores() / process_group()->size_on_this_machine();
  options.threads = std::clamp<std::size_t>(each, 1, usable_cores());
}

Table DataInput::read() const {
  ReadOptions reading = options;
  reading.memory = reading_memory(memory());
  note_repeated_files(paths());
  if (process_group()) {
    const auto gather = [](const std::string& own) { return process_group()->gather(own); };
    return read_tables(paths(), reading,
                       {process_group()->rank(), process_group()->size(), gather});
  }
  Table table = read_tables(paths(), reading);
  print_notes(table.notes);
  return table;
}

Table DataInput::read_for(const Map& map) const {
  DataInput input = *this;
  for (const std::string& name : map.preparation.spelled()) input.options.spelled.push_back(name);
  if (map.preparation.fields && options.variables.empty()) {
    input.options.variables = map.preparation.fields->names();
  }
  return input.read();
}

Option ModelInput::argument() {
  return required(path_option("MODEL", "A map from `tessom train -o`, or a .cod or .wts", path));
}

Map ModelInput::read() const {
  std::vector<std::string> notes;
  Map map = load(File::open(path), notes);
  print_notes(notes);
  return map;
}

std::vector<std::string> ClusterInput::find(Map& map, const Table& table, std::size_t rows,
                                            std::size_t threads) const {
  const ClusterOptions options =
      ClusterOptions{count.value_or(ClusterCount()), least_rows}.for_sample(table.rows, rows);
  return set_clusters(map, table, options.count, threads, options.least_rows);
}

void check_output(const std::filesystem::path& output, FileKind kind,
                  const std::vector<std::filesystem::path>& inputs, bool json) {
  if (output == "-" && json) fail("--json takes standard output, so -o must name a file");
  if (!leads()) return;
  require_separate(output, inputs);
  // Opening a pipe twice would end it for its reader.
  std::error_code missing;
  if (!std::filesystem::is_fifo(output, missing)) const Output trial(output, kind);
}

void check_figure_output(const std::filesystem::path& output,
                         const std::vector<std::filesystem::path>& inputs, bool json) {
  check_figure_path(output);
  check_output(output, FileKind::figure, inputs, json);
}

bool is_same_output(const std::filesystem::path& a, const std::filesystem::path& b) {
  const auto resolved = [](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  return !a.empty() && !b.empty() && resolved(a) == resolved(b);
}

}  // namespace tessom::cli
