#include "command.h"
#include "grouping_input.h"
#include "print.h"
#include "tessom/api/figures.h"
#include "tessom/cluster/names.h"
#include "tessom/core/fail.h"
#include "tessom/figure/figure_file.h"
#include "tessom/table/names.h"

namespace tessom::cli {
namespace {

void run_plot(const Parse& parse) {
  FigureOptions options;
  ModelInput model;
  DataInput data;
  std::filesystem::path output;
  ClusterInput clusters;
  std::vector<std::string> names;
  bool as_json = false;
  Option rows = data.arguments();
  rows.help =
      "Rows to show. hits, labels, embedding, trajectories, training and animation need them";
  rows.required = false;
  parse({{"Options",
          {required(choice_option<Figure>("KIND", "The figure to draw", options.kind)),
           model.argument(), rows,
           required(path_option(
               "output", "An .svg, .png or .pdf file, or - for SVG on standard output", output)),
           title_option(options.title), cluster_names_option(names),
           columns_option("features",
                          "For components, profiles, codes, tree and fields: the features to draw",
                          options.features, "all, or the first or most telling of many"),
           column_option("label", "For labels and embedding: the column to show", options.label),
           time_option(options.grouping, "For trajectories: a column that orders the rows"),
           subject_option(options.grouping),
           columns_option("subjects", "For trajectories: the values of ⟦id⟧ to follow",
                          options.subjects, "all"),
           flag("anomaly", "For fields: draw the difference from the mean of all", options.anomaly),
           coast_option(options.coast),
           clusters_option(clusters.count, "the model's. Others are found from DATA"),
           min_cluster_option(clusters.least_rows), json_option(as_json),
           threads_option(data.options.threads)}},
         reading_group(data.options)});

  options.threads = data.options.threads;
  check(options, !data.path.empty());
  if (data.path.empty() && clusters.is_given()) {
    fail("{} needs DATA, after the model", clusters.count ? "--clusters" : "--min-cluster");
  }
  if (options.needs_clusters() && clusters.count && *clusters.count == no_clusters) {
    fail("--clusters none leaves no clusters to draw");
  }
  std::vector<std::filesystem::path> inputs = data.paths();
  inputs.push_back(model.path);
  check_figure_output(output, inputs, as_json);
  Map map = model.read();
  if (!options.label.empty()) data.options.spelled = {options.label};
  const std::optional<Table> table =
      data.path.empty() ? std::nullopt : std::optional(read_grouped(data, map, options.grouping));
  if (table && (clusters.is_given() || (options.needs_clusters() && map.clusters.empty()))) {
    print_notes(clusters.find(map, *table, table->rows, options.threads));
  }
  name_clusters(map, names);
  if (const auto column = table ? ColumnFinder(*table).find(options.label) : std::nullopt) {
    map.preparation.labels.push_back(table->columns[*column].name);
  }
  if (data.is_several() && options.kind == Figure::trajectories && options.grouping.time.empty()) {
    fail("with several files, trajectories needs --time; `--time file` takes them in their order");
  }
  std::vector<std::string> notes;
  const std::string svg = figure_svg(map, table ? &*table : nullptr, options, notes);
  print_notes(notes);
  print_notes(save_figure(svg, output));
  print_written(output, as_json);
}

}  // namespace

const Command plot_command = {
    "plot", "Draw a map as an SVG, PNG or PDF picture",
    "  tessom plot umatrix countries.som countries.csv -o umatrix.svg\n"
    "  tessom plot profiles countries.som countries.csv --cluster-names 0=Rich,1=Poor -o p.png\n"
    "  tessom plot components countries.som --features gini,fertility -o two.svg\n"
    "  tessom plot fields types.som pressure.nc --anomaly --coast land.geojson -o types.pdf\n"
    "  tessom plot embedding countries.som countries.csv --label region -o rows.svg",
    run_plot};

}  // namespace tessom::cli
