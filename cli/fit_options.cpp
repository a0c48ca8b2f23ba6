#include "fit_options.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/fit/lattice_choice.h"
#include "tessom/lattice/graph.h"

namespace tessom::cli {
namespace {

// One of the choices before the last, which stands for a file and is given as the file's path.
template <class Enum, class Target>
Option choice_or_file(const std::string& name, const std::string& help, Target& target,
                      std::filesystem::path& file) {
  const Names all = names(Enum{}).first(names(Enum{}).size() - 1);
  const std::string listed = joined({all.begin(), all.end()});
  return {name, "NAME", listed + ", or " + help, [=, &target, &file](const std::string& text) {
            std::error_code missing;
            file.clear();
            if (std::ranges::count(all, folded(text)) > 0) {
              target = choice_named<Enum>(text, name);
            } else if (std::filesystem::exists(text, missing)) {
              file = text;
            } else {
              fail("{} cannot be {}, which is not a file, nor one of {}", name, quote(text),
                   listed);
            }
          }};
}

Option schedule_option(const std::string& name, const std::string& help,
                       std::optional<Schedule>& target) {
  return {name, "START:END", help,
          [name, &target](auto& text) { target = parse_schedule(text, name); }};
}

}  // namespace

Group region_group(RegionFiles& files, const std::string& default_coordinates) {
  return {"Forbidden regions",
          {{"--forbid", "FILE", "Polygons to stay out of: GeoJSON, WKT or a shapefile",
            [&files](auto& text) { files.forbid.emplace_back(text); }},
           {"--within", "FILE", "Polygons to stay inside",
            [&files](auto& text) { files.within.emplace_back(text); }},
           choice_option<Coordinates>("--coordinates",
                                      "lonlat measures in kilometres. " + default_coordinates,
                                      files.coordinates)}};
}

std::vector<std::filesystem::path> region_paths(const RegionFiles& files) {
  return files.paths();
}

std::vector<Group> FitArguments::groups() {
  return {
      columns_group(), lattice_group(), training_group(),
      region_group(regions_, "Default: lonlat if the columns are named as longitude and latitude")};
}

std::vector<std::filesystem::path> FitArguments::files() const {
  std::vector<std::filesystem::path> paths = region_paths(regions_);
  paths.insert(paths.end(), {graph_, start_});
  return paths;
}

Group FitArguments::columns_group() {
  Selection& columns = options_.columns;
  Option weights = list_option("--column-weights", "NAME=WEIGHT,...: multiplies each scaled column",
                               columns.column_weights);
  weights.value = "LIST";
  return {"Columns",
          {list_option("--columns", "The features. Default: the numeric columns", columns.features),
           list_option("--categorical", "Further features, whose values are categories",
                       columns.categorical),
           list_option("--ignore", "Columns to leave out", columns.ignore),
           list_option("--label", "Carried into the output, as text columns are", columns.labels),
           list_option("--id", "Carried into the output, as a running index is", columns.ids),
           {"--weights", "NAME", "The column of each row's weight",
            [&columns](auto& text) { columns.weights = text; }},
           list_option("--log", "Columns to put on a log scale first", columns.log),
           list_option("--asinh", "The same for columns with negative values: asinh(x / cofactor)",
                       columns.asinh),
           {"--cofactor", "X", "For --asinh, which is nearly linear within it. Default: 1",
            [&columns](auto& text) { columns.cofactor = number_for("--cofactor", text); }},
           choice_option<Scaling>(
               "--scale",
               "Default: auto, which is standard after softening wild values and heavy tails",
               columns.scaling),
           weights}};
}

Group FitArguments::lattice_group() {
  return {"Lattice",
          {choice_or_file<LatticeKind>("--lattice", "a graph file. Default: hexagonal",
                                       request_.kind, graph_),
           {"--size", "SIZE",
            "13x9 (columns x rows), 6x6x6, or 100 units in all. Default: from the data",
            [this](auto& text) { request_.size = parse_size(text); }},
           choice_option<Wrap>("--wrap", "A cylinder joins left to right", request_.wrap)}};
}

Group FitArguments::training_group() {
  Training& training = options_.training;
  return {"Training",
          {choice_option<Method>("--method",
                                 "korresp maps the rows and columns of a table of counts, and the "
                                 "others a survey's people and categories",
                                 options_.method),
           choice_option<Rule>("--rule", "Default: batch", training.rule),
           count_option("--epochs", "Passes over the rows", training.epochs),
           count_option("--steps", "Single online steps, in place of --epochs", training.steps),
           choice_option<Order>("--order", "Of the rows, for the online rule", training.order),
           schedule_option("--sigma",
                           "The neighbourhood's width in links, or one constant. 0 is the winner "
                           "alone. A lower end fits the rows better and orders the map less well",
                           training.sigma),
           schedule_option("--rate", "The online rule's learning rate, from 0 to 1", training.rate),
           choice_option<Decay>("--decay", "linear-residual also takes START:END:RESIDUAL",
                                training.decay),
           {"--ordering-share", "X", "When linear-residual reaches END. Default: 0.5",
            [&training](auto& text) {
              training.ordering_share = number_for("--ordering-share", text);
            }},
           choice_option<Kernel>("--kernel", "Default: gaussian", training.kernel),
           choice_or_file<Init>("--init", "a model or a CSV with a row for each unit. Default: pca",
                                training.init, start_),
           choice_option<Metric>("--metric", "Default: euclidean", training.metric),
           {"--spread", "X", "How readily a growing map adds units, between 0 and 1. Default: 0.2",
            [&training](auto& text) { training.spread = number_for("--spread", text); }},
           count_option("--seed", "Default: 1", training.seed)}};
}

FitOptions FitArguments::options() const {
  FitOptions options = options_;
  check(options.training);
  options.lattice = request_;
  options.regions = regions_;
  if (!graph_.empty()) {
    if (!request_.size.empty() || request_.wrap.value_or(Wrap::none) != Wrap::none) {
      fail("a graph file sets the size and the links, so it takes no --size or --wrap");
    }
    options.lattice = read_graph(graph_);
  } else if (request_.size.size() > 1) {
    std::vector<std::string> no_notes;
    options.lattice = requested_lattice(request_, no_notes);
  }
  if (!start_.empty()) options.start = read_start(start_);
  return options;
}

}  // namespace tessom::cli
