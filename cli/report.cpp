
#include "command.h"
#include "inputs.h"
#include "print.h"
#include "report_output.h"

namespace tessom::cli {
namespace {

void run_report(const Parse& parse) {
  ModelInput model;
  DataInput data;
  std::filesystem::path output;
  ClusterInput clusters;
  bool as_json = false;
  parse({{"Options",
          {model.argument(), data.argument(),
           required(path_option("output", "An .html file, or - for standard output", output)),
           clusters_option(clusters.count, "the model's, or auto if it has none"),
           min_cluster_option(clusters.least_rows), json_option(as_json),
           threads_option(data.options.threads)}},
         reading_group(data.options)});

  check_report_path(output);
  check_output(output, FileKind::report, {model.path, data.path}, as_json);
  Map map = model.read();
  check_report_size(map.lattice.units());
  const Table table = data.read_for(map);
  std::vector<std::string> notes;
  if (clusters.is_given() || map.clusters.empty()) {
    notes = clusters.find(map, table, table.rows, data.options.threads);
    if (!clusters.is_given()) {
      notes.emplace_back("the model has no clusters, so they are from these rows");
    }
  }
  print_notes(notes);
  const Report made = write_report(map, table, output, report_options(notes, data.options.threads));
  announce(made, output);
  print_notes(made.notes);
  if (!as_json) return;
  JsonObject json = {{"output", output.string()}, {"clusters", cluster_count(map.clusters)}};
  add_stability(made, json);
  print_json(json);
}

}  // namespace

const Command report_command = {
    "report", "Explain a table's rows on a map, in one HTML file",
    "  tessom report countries_2000.som countries_2019.csv -o countries_2019.html", run_report};

ReportOptions report_options(std::vector<std::string> notes, std::size_t threads) {
  ReportOptions options = {typed_arguments, std::move(notes), threads, as_flag};
  options.command.insert(options.command.begin(), "tessom");
  return options;
}

void announce(const Report& made, const std::filesystem::path& path) {
  print_message(summary_line("finding", made.headline));
  const std::string holds =
      "holds the features" +
      (made.labels.empty() ? " and no other column" : " and " + abridged(made.labels, 40));
  print_message(summary_line("report", path == "-" ? holds : path.string() + "; " + holds));
}

void add_stability(const Report& made, JsonObject& json) {
  json["stable_clusters"] = made.stable_clusters;
  json["resample_agreement"] = made.agreement;
}

}  // namespace tessom::cli
