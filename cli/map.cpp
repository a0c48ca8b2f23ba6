#include "command.h"
#include "grouping_input.h"
#include "json_output.h"
#include "print.h"
#include "tessom/api/within_memory.h"
#include "tessom/cluster/names.h"
#include "tessom/core/fail.h"
#include "tessom/model/imputation.h"
#include "tessom/table/fcs/fcs_table.h"
#include "tessom/table/names.h"

namespace tessom::cli {
namespace {

void add_predictions(const Target& target, const Placement& placement, JsonObject& json) {
  const std::vector<std::string> names = target.predicted_names();
  for (std::size_t k = 0; k < names.size(); ++k) {
    JsonObject& cells = json[names[k]] = JsonObject::array();
    for (const Unit unit : placement.winners) {
      if (unit == no_unit) {
        cells.push_back(nullptr);
      } else if (target.type() == TargetType::classes) {
        cells.push_back(target.class_name(target.class_of(unit)));
      } else {
        cells.push_back(target.predicted(unit)[k]);
      }
    }
  }
}

JsonObject json_of(const Map& map, const Table& table, const Placement& placement) {
  JsonObject json = {{"rows", table.rows}, {"labels", JsonObject::object()}};
  for (const Column* column : carried_columns(map.preparation, table)) {
    const Texts cells = text_of(table, *column);
    JsonObject& labels = json["labels"][column->name];
    for (std::size_t row = 0; row < table.rows; ++row) labels.push_back(cells[row]);
  }
  JsonObject units = JsonObject::array();
  JsonObject clusters = JsonObject::array();
  for (const Unit unit : placement.winners) {
    units.push_back(unit == no_unit ? JsonObject() : JsonObject(unit));
    const bool has_cluster = unit != no_unit && !map.clusters.empty();
    clusters.push_back(has_cluster ? JsonObject(map.clusters[unit]) : JsonObject());
  }
  json["unit"] = std::move(units);
  json["distance"] = placement.distances;
  for (std::size_t row = 0; !map.cluster_names.empty() && row < table.rows; ++row) {
    const JsonObject& own = clusters[row];
    json["cluster_name"].push_back(own.is_null() ? own : JsonObject(map.cluster_names[own]));
  }
  json["cluster"] = std::move(clusters);
  json["misfit"] =
      placement.misfits.empty() ? std::vector(table.rows, missing_value) : placement.misfits;
  const std::vector<std::string> axes = place_columns(map.lattice);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    JsonObject& values = json[axes[axis]] = JsonObject::array();
    for (std::size_t row = 0; row < table.rows; ++row) {
      values.push_back(placement.places[row * axes.size() + axis]);
    }
  }
  if (map.target) add_predictions(*map.target, placement, json);
  return json;
}

JsonObject imputed_json(const Map& map, const Table& table, const Placement& placement) {
  Imputation imputation(map, table);
  std::vector<JsonObject> columns(imputation.columns().size(), JsonObject::array());
  for (std::size_t row = 0; row < table.rows; ++row) {
    auto column = columns.begin();
    for (const Imputation::Cell& cell : imputation.filled(row, placement.winners[row])) {
      std::visit([&](auto value) { column++->push_back(value); }, cell);
    }
  }
  JsonObject json;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    json[imputation.columns()[i].name] = std::move(columns[i]);
  }
  return json;
}

void print_rows(const Map& map, const Table& table, const DataInput& data, bool impute) {
  constexpr double json_bytes_per_cell = 64;
  const std::size_t cells = 4 + map.lattice.axes() + (impute ? table.columns.size() : 0) +
                            carried_columns(map.preparation, table).size();
  if (!can_hold(map, table, data.memory(), json_bytes_per_cell * static_cast<double>(cells))) {
    fail("--json holds every row at once, and these do not fit in --memory; CSV is streamed");
  }
  const Placement placement = place(
      map, table,
      {.runners_up = false, .threads = data.options.threads, .misfits = true, .places = true});
  print_notes(placement.notes);
  JsonObject json = json_of(map, table, placement);
  if (impute) json["imputed"] = imputed_json(map, table, placement);
  print_json(json);
}

// An .fcs file, or a folder of them. A new name with no extension is a folder.
bool is_fcs_output(const std::filesystem::path& output, const DataInput& data) {
  std::error_code missing;
  if (extension_of(output) == ".fcs") return true;
  if (output == "-" || !std::filesystem::is_regular_file(data.path, missing) ||
      !is_fcs(File::open(data.path))) {
    return false;
  }
  if (std::filesystem::exists(output, missing)) {
    return std::filesystem::is_directory(output, missing);
  }
  return !output.has_extension();
}

void run_map(const Parse& parse) {
  ModelInput model;
  DataInput data;
  std::filesystem::path output = "-";
  std::vector<std::string> labels;
  ClusterInput clusters;
  std::vector<std::string> names;
  bool impute = false;
  bool as_json = false;
  parse({{"Options",
          {model.argument(), data.arguments(),
           path_option("output",
                       ".csv, .xlsx, .parquet, or ESOM's .bm; for FCS files also .fcs, or a folder "
                       "for a labelled copy of each. Default: CSV on standard output",
                       output),
           columns_option("label", "Further columns to carry into the output", labels),
           flag("impute",
                "Add the features, with each missing value filled from the best-matching unit",
                impute),
           cluster_names_option(names),
           clusters_option(clusters.count, "the model's. Others are found from these rows"),
           min_cluster_option(clusters.least_rows), json_option(as_json),
           threads_option(data.options.threads), memory_option(data.memory_given)}},
         reading_group(data.options)});

  const bool prints_rows = output == "-" && as_json;
  std::vector<std::filesystem::path> inputs = data.paths();
  inputs.push_back(model.path);
  const bool writes_fcs = is_fcs_output(output, data);
  if (!prints_rows && !writes_fcs) check_output(output, FileKind::results, inputs, as_json);
  Map map = model.read();
  data.options.spelled = labels;
  data.options.in_use = columns_to_place(map.preparation);
  const Table table = writes_fcs ? data.read_for(map) : read_grouped(data, map);
  for (const std::size_t column : ColumnFinder(table).find_all(labels, "--label")) {
    map.preparation.labels.push_back(table.columns[column].name);
  }
  const std::size_t threads = data.options.threads;
  const std::optional<Table> sample =
      clusters.is_given() || !map.usual ? subsample(map, table, data.memory()) : std::nullopt;
  const Table& rows = sample ? *sample : table;
  if (clusters.is_given()) print_notes(clusters.find(map, rows, table.rows, threads));
  name_clusters(map, names);
  map.preparation.weights.reset();  // They have no bearing on a row's unit.
  if (writes_fcs) {
    if (!names.empty() || !labels.empty()) {
      print_notes(
          {"an FCS file holds only numbers, so its copy has no cluster names and no labels"});
    }
    print_notes(place_into_fcs(map, table, output, {impute, threads, data.memory()}));
    return print_written(output, as_json);
  }
  if (extension_of(output) != ".bm") print_notes(supply_outlier_baseline(map, rows, threads));
  if (prints_rows) return print_rows(map, table, data, impute);
  print_notes(place_and_export(map, table, output, {impute, threads, data.memory()}));
  print_written(output, as_json);
}

}  // namespace

const Command map_command = {
    "map", "Find each row's unit, place and cluster on a map, and how unusual the row is",
    "  tessom map countries.som countries.csv -o units.csv\n"
    "  tessom map countries.som countries.csv --impute -o filled.xlsx\n"
    "  tessom map cells.som samples/*.fcs -o labelled/",
    run_map};

}  // namespace tessom::cli
