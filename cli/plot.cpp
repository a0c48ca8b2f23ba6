#include "command.h"
#include "inputs.h"
#include "print.h"
#include "tessom/api/figures.h"
#include "tessom/core/fail.h"
#include "tessom/core/output.h"
#include "tessom/table/names.h"

namespace tessom::cli {
namespace {

void run_plot(const Parse& parse) {
  Figure figure = Figure::umatrix;
  ModelInput model;
  DataInput data;
  std::filesystem::path output;
  std::vector<std::string> features;
  std::string label;
  ClusterInput clusters;
  bool as_json = false;
  parse({{"Options",
          {required(choice_option<Figure>("KIND", "The figure to draw", figure)), model.argument(),
           path_option("DATA",
                       "Rows to show. hits, labels, embedding, training and animation need them",
                       data.path),
           required(path_option("output", "An .svg file, or - for standard output", output)),
           columns_option("features", "For components: the features to draw", features,
                          "all, up to 64"),
           column_option("label", "For labels and embedding: the column to show", label),
           clusters_option(clusters.count, "the model's. Others are found from DATA"),
           min_cluster_option(clusters.least_rows), json_option(as_json),
           threads_option(data.options.threads)}},
         reading_group(data.options)});

  check({figure, features, label}, !data.path.empty());
  if (data.path.empty() && clusters.is_given()) {
    fail("{} needs DATA, after the model", clusters.count ? "--clusters" : "--min-cluster");
  }
  if (figure == Figure::clusters && clusters.count && *clusters.count == no_clusters) {
    fail("--clusters none leaves no clusters to draw");
  }
  check_figure_output(output, {model.path, data.path}, as_json);
  Map map = model.read();
  if (!label.empty()) data.options.spelled = {label};
  const std::optional<Table> table =
      data.path.empty() ? std::nullopt : std::optional(data.read_for(map));
  if (table && (clusters.is_given() || (figure == Figure::clusters && map.clusters.empty()))) {
    print_notes(clusters.find(map, *table, table->rows, data.options.threads));
  }
  if (const auto column = table ? ColumnFinder(*table).find(label) : std::nullopt) {
    map.preparation.labels.push_back(table->columns[*column].name);
  }
  std::vector<std::string> notes;
  write_file(output, FileKind::figure,
             figure_svg(map, table ? &*table : nullptr,
                        {figure, features, label, data.options.threads}, notes));
  print_notes(notes);
  print_written(output, as_json);
}

}  // namespace

const Command plot_command = {
    "plot", "Draw a map as an SVG picture",
    "  tessom plot umatrix countries.som countries.csv -o umatrix.svg\n"
    "  tessom plot components countries.som --features gini,fertility -o two.svg\n"
    "  tessom plot embedding countries.som countries.csv --label region -o rows.svg",
    run_plot};

}  // namespace tessom::cli
