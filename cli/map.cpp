#include "command.h"
#include "inputs.h"
#include "json_output.h"
#include "print.h"
#include "tessom/api/within_memory.h"
#include "tessom/core/fail.h"
#include "tessom/model/imputation.h"
#include "tessom/table/names.h"

namespace tessom::cli {
namespace {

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
  json["cluster"] = std::move(clusters);
  json["misfit"] =
      placement.misfits.empty() ? std::vector(table.rows, missing_value) : placement.misfits;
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

class MapRows final : public Command {
 public:
  About about() const override {
    return {"map", "Find each row's unit and cluster on a map, and how unusual the row is",
            "  tessom map countries.som countries.csv -o units.csv\n"
            "  tessom map countries.som countries.csv --impute -o filled.csv"};
  }

  std::vector<Group> groups() override {
    return {{"Options",
             {model_.argument(), data_.arguments(),
              path_option("output", "A CSV file, or ESOM's .bm. Default: standard output", output_),
              columns_option("label", "Further columns to carry into the output", labels_),
              flag("impute",
                   "Add the features, with each missing value filled from the best-matching unit",
                   impute_),
              clusters_option(clusters_, "the model's. Others are found from these rows"),
              json_option(json_), threads_option(data_.options.threads),
              memory_option(data_.memory_given)}},
            reading_group(data_.options)};
  }

  void run() override {
    const bool prints_rows = output_ == "-" && json_;
    std::vector<std::filesystem::path> inputs = data_.paths();
    inputs.push_back(model_.path);
    if (!prints_rows) check_output(output_, FileKind::results, inputs, json_);
    Map map = model_.read();
    data_.options.spelled = labels_;
    const Table table = data_.read_for(map);
    for (const std::size_t column : ColumnFinder(table).find_all(labels_, "--label")) {
      map.preparation.labels.push_back(table.columns[column].name);
    }
    const std::size_t threads = data_.options.threads;
    const std::optional<Table> sample =
        clusters_ || !map.usual ? subsample(map, table, data_.memory()) : std::nullopt;
    const Table& rows = sample ? *sample : table;
    if (clusters_) print_notes(set_clusters(map, rows, *clusters_, threads));
    map.preparation.weights.reset();  // They have no bearing on a row's unit.
    if (extension_of(output_) != ".bm") print_notes(supply_outlier_baseline(map, rows, threads));
    if (prints_rows) return print_rows(map, table);
    print_notes(place_and_export(map, table, output_, {impute_, threads, data_.memory()}));
    print_written(output_, json_);
  }

 private:
  void print_rows(const Map& map, const Table& table) const {
    constexpr double json_bytes_per_cell = 64;
    const std::size_t cells =
        4 + (impute_ ? table.columns.size() : 0) + carried_columns(map.preparation, table).size();
    if (!can_hold(map, table, data_.memory(), json_bytes_per_cell * static_cast<double>(cells))) {
      fail("--json holds every row at once, and these do not fit in --memory; CSV is streamed");
    }
    const Placement placement =
        place(map, table, {.runners_up = false, .threads = data_.options.threads, .misfits = true});
    print_notes(placement.notes);
    JsonObject json = json_of(map, table, placement);
    if (impute_) json["imputed"] = imputed_json(map, table, placement);
    print_json(json);
  }

  ModelInput model_;
  DataInput data_;
  std::filesystem::path output_ = "-";
  std::vector<std::string> labels_;
  std::optional<ClusterCount> clusters_;
  bool impute_ = false;
  bool json_ = false;
};

const Listed<MapRows> map_command(30);

}  // namespace
}  // namespace tessom::cli
