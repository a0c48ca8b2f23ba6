#include "command.h"
#include "grouping_input.h"
#include "print.h"
#include "report_output.h"
#include "tessom/cluster/names.h"
#include "tessom/core/file.h"

namespace tessom::cli {
namespace {

void run_report(const Parse& parse) {
  ModelInput model;
  DataInput data;
  std::filesystem::path output;
  ClusterInput clusters;
  Grouping grouping;
  std::optional<std::string> title;
  std::vector<std::string> names;
  std::vector<Polygon> coast;
  bool as_json = false;
  parse({{"Options",
          {model.argument(), data.arguments(),
           required(path_option("output", "An .html file, or - for standard output", output)),
           by_option(grouping, "A column that groups the rows"),
           time_option(grouping, "A column that orders the rows, to show who moved"),
           subject_option(grouping), title_option(title), cluster_names_option(names),
           coast_option(coast),
           clusters_option(clusters.count, "the model's, or auto if it has none"),
           min_cluster_option(clusters.least_rows), json_option(as_json),
           threads_option(data.options.threads)}},
         reading_group(data.options)});

  check_report_path(output);
  std::vector<std::filesystem::path> inputs = data.paths();
  inputs.push_back(model.path);
  check_output(output, FileKind::report, inputs, as_json);
  Map map = model.read();
  check_report_size(map.lattice.units());
  const Table table = read_grouped(data, map, grouping);
  std::vector<std::string> notes;
  if (clusters.is_given() || map.clusters.empty()) {
    notes = clusters.find(map, table, table.rows, data.options.threads);
    if (!clusters.is_given()) {
      notes.emplace_back("the model has no clusters, so they are from these rows");
    }
  }
  print_notes(notes);
  name_clusters(map, names);
  ReportOptions options = report_options(notes, data.options.threads, grouping);
  options.title = title;
  options.coast = std::move(coast);
  const Report made = write_report(map, table, output, options);
  announce(made, output);
  print_notes(made.notes);
  if (!as_json) return;
  JsonObject json = {{"output", utf8_of(output)}, {"clusters", cluster_count(map.clusters)}};
  add_stability(made, json);
  print_json(json);
}

}  // namespace

const Command report_command = {
    "report", "Explain a table's rows on a map, in one HTML file",
    "  tessom report countries_2000.som countries_2019.csv -o countries_2019.html\n"
    "  tessom report countries.som 2000.csv 2019.csv --time file --by region -o moved.html",
    run_report};

ReportOptions report_options(std::vector<std::string> notes, std::size_t threads,
                             const Grouping& grouping) {
  ReportOptions options = {typed_arguments, std::move(notes), threads, as_flag, grouping};
  options.command.insert(options.command.begin(), "tessom");
  return options;
}

void announce(const Report& made, const std::filesystem::path& path) {
  print_message(summary_line("finding", made.headline));
  if (!made.movement.empty()) print_message(summary_line("movement", made.movement));
  const std::string holds =
      (made.has_features ? "holds the features" : "holds the rows' names") +
      (made.labels.empty() ? " and no other column" : " and " + abridged(made.labels, 40));
  print_message(summary_line("report", path == "-" ? holds : utf8_of(path) + "; " + holds));
}

void add_stability(const Report& made, JsonObject& json) {
  json["stable_clusters"] = made.stable_clusters;
  json["resample_agreement"] = made.agreement;
}

}  // namespace tessom::cli
