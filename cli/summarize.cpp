#include <cmath>

#include "command.h"
#include "grouping_input.h"
#include "json_output.h"
#include "print.h"
#include "tessom/api/within_memory.h"
#include "tessom/cluster/names.h"
#include "tessom/cluster/summary.h"
#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/table/write.h"

namespace tessom::cli {
namespace {

// An object for each row.
JsonObject records_of(const Table& table) {
  JsonObject records = JsonObject::array();
  for_each_row(*table.numbers, 0, table.rows, [&](std::size_t row, std::span<const double> all) {
    JsonObject& record = records.emplace_back(JsonObject::object());
    // The names differ, so no search for each is needed.
    auto& cells = record.get_ref<JsonObject::object_t&>();
    for (const Column& column : table.columns) {
      const double value = column.slot ? all[*column.slot] : missing_value;
      JsonObject cell;
      if (!column.text[row].empty()) cell = column.text[row];
      if (!std::isnan(value)) cell = value;
      if (value == std::round(value) && std::abs(value) < 1e15) cell = std::llround(value);
      cells.emplace_back(column.name, std::move(cell));
    }
  });
  return records;
}

JsonObject json_of(const ClusterSummary& summary, std::size_t rows) {
  JsonObject json = {{"rows", rows}, {"summary", records_of(summary.table)}};
  for (std::size_t from = 0; from < summary.transitions.rows(); ++from) {
    const auto counts = summary.transitions.row(from);
    json["transitions"].push_back(std::vector(counts.begin(), counts.end()));
  }
  if (summary.moves) json["moves"] = records_of(*summary.moves);
  return json;
}

void run_summarize(const Parse& parse) {
  ModelInput model;
  DataInput data;
  std::filesystem::path output = "-";
  std::filesystem::path moves;
  SummaryOptions options;
  ClusterInput clusters;
  std::vector<std::string> names;
  bool as_json = false;
  parse(
      {{"Options",
        {model.argument(), data.arguments(),
         path_option("output", ".csv, .xlsx or .parquet. Default: CSV on standard output", output),
         by_option(options.grouping, "A column that groups the rows"),
         time_option(options.grouping,
                     "A column that orders the rows, to count the moves from each to the next"),
         subject_option(options.grouping),
         path_option("moves", "With ⟦time⟧: a file for the subjects that changed cluster", moves),
         flag("units", "A row for each unit, and not for each cluster", options.of_units),
         cluster_names_option(names),
         clusters_option(clusters.count, "the model's, or auto if it has none"),
         min_cluster_option(clusters.least_rows), json_option(as_json),
         threads_option(data.options.threads)}},
       reading_group(data.options)});

  const bool writes_table = output != "-" || !as_json;
  std::vector<std::filesystem::path> inputs = data.paths();
  inputs.push_back(model.path);
  if (writes_table) check_output(output, FileKind::results, inputs, as_json);
  if (!moves.empty()) {
    if (options.grouping.time.empty()) fail("--moves needs --time");
    if (moves == "-" || is_same_output(moves, output)) fail("--moves needs a file of its own");
    check_output(moves, FileKind::results, inputs, false);
  }
  options.threads = data.options.threads;
  Map map = model.read();
  const Table table = read_grouped(data, map, options.grouping);
  if (clusters.is_given() || (map.clusters.empty() && !options.of_units)) {
    const std::optional<Table> sample = subsample(map, table, data.memory());
    print_notes(clusters.find(map, sample ? *sample : table, table.rows, options.threads));
    if (!clusters.is_given()) {
      print_notes({"the model has no clusters, so they are from these rows"});
    }
  }
  name_clusters(map, names);
  const ClusterSummary summary = summarize(map, table, options);
  print_notes(summary.notes);
  if (!moves.empty()) {
    if (!summary.moves) fail("--moves needs clusters, and subjects, which --id gives");
    print_notes(write_table(*summary.moves, moves, FileKind::results));
    print_written(moves, false);
  }
  if (writes_table) {
    print_notes(write_table(summary.table, output, FileKind::results));
    print_written(output, false);
  }
  if (!as_json) return;
  JsonObject json = json_of(summary, table.rows);
  if (writes_table) json["output"] = utf8_of(output);
  print_json(json);
}

}  // namespace

const Command summarize_command = {
    "summarize", "Give each cluster's size and profile, by group, and the moves over time",
    "  tessom summarize countries.som countries.csv --by region -o regions.csv\n"
    "  tessom summarize countries.som 2000.csv 2019.csv --time file --moves moved.csv",
    run_summarize};

}  // namespace tessom::cli
