#include "tessom/options/fit_arguments.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/fit/lattice_choice.h"
#include "tessom/geometry/relational.h"
#include "tessom/lattice/graph.h"
#include "tessom/options/groups.h"

namespace tessom::options {
namespace {

// The enum's last value stands for a file or an object, and that goes to `other`.
template <class Enum, class Field>
Option choice_or_file(const std::string& id, const std::string& help, Field& field,
                      std::optional<Value>& other, const std::string& by_default) {
  const Names all = names(Enum{}).first(names(Enum{}).size() - 1);
  const std::string listed = joined({all.begin(), all.end()});
  const auto take = [=, &field, &other](const Value& value) {
    std::error_code missing;
    other.reset();
    if (std::ranges::count(all, folded(value.text)) > 0) {
      field = choice_named<Enum>(value.text, option_name(id));
    } else if (value.object || std::filesystem::exists(path_from_utf8(value.text), missing)) {
      other = value;
    } else {
      fail("⟦{}⟧ cannot be {}, which is not a file, nor one of {}", id, quote(value.text), listed);
    }
  };
  return {id, Type::choice, listed + ", or " + help, by_default, take};
}

Option schedule_option(const std::string& id, const std::string& help,
                       std::optional<Schedule>& field) {
  return {id, Type::schedule, help, "", [id, &field](const Value& value) {
            field = parse_schedule(value.text, option_name(id));
          }};
}

enum class Switch : std::uint8_t { on, off };
TESSOM_NAMES(Switch, "on", "off")

Option switch_option(const std::string& id, const std::string& help, std::optional<bool>& field,
                     const std::string& by_default) {
  return {id, Type::choice, help + ": on, off", by_default, [id, &field](const Value& value) {
            field = choice_named<Switch>(value.text, option_name(id)) == Switch::on;
          }};
}

// "precomputed" is no formula, but a geometry of its own.
Option metric_option(FitOptions& options) {
  std::vector<std::string_view> all(metric_names.begin(), metric_names.end());
  all.push_back(precomputed_name);
  const auto take = [all, &options](const Value& value) {
    const std::size_t index = index_of_choice(all, value.text, "⟦metric⟧");
    options.is_precomputed = all[index] == precomputed_name;
    options.training.metric =
        options.is_precomputed ? Training().metric : static_cast<Metric>(index);
  };
  return {"metric", Type::choice,
          "The distance between rows: " + joined({all.begin(), all.end()}) +
              " (the data is a square table of dissimilarities)",
          std::string(name_of(Training().metric)), take};
}

}  // namespace

std::vector<Group> FitArguments::groups() {
  return {columns_group(), lattice_group(), training_group(),
          region_group(regions_, "lonlat if the columns are named as longitude and latitude")};
}

std::vector<std::filesystem::path> FitArguments::files() const {
  std::vector<std::filesystem::path> paths = regions_.paths();
  for (const std::optional<Value>& each : {graph_, start_}) {
    if (each && !each->object) paths.push_back(path_from_utf8(each->text));
  }
  return paths;
}

Group FitArguments::columns_group() {
  Selection& columns = options_.columns;
  Option weights = columns_option(
      "column-weights", "NAME=WEIGHT,...: multiplies each scaled column", columns.column_weights);
  weights.type = Type::column_weights;
  return {
      "Columns",
      {columns_option("columns", "The features", columns.features,
                      "the numeric columns, but for ids and a class"),
       columns_option("categorical",
                      "Further features whose values are categories, one-hot encoded",
                      columns.categorical),
       columns_option("ignore", "Columns to leave out", columns.ignore),
       columns_option("label", "Carried into the output, as text columns are", columns.labels),
       columns_option("id", "Carried into the output, as a running index is", columns.ids),
       column_option("weights", "The column of each row's weight", columns.weights),
       columns_option("log", "Columns to put on a log scale first", columns.log),
       columns_option("asinh", "The same for columns with negative values: asinh(x / cofactor)",
                      columns.asinh),
       number_option("cofactor", "For ⟦asinh⟧, which is nearly linear within it", columns.cofactor,
                     "1, or for FCS files as suits the instrument"),
       columns_option("logicle", "Columns to put on the logicle scale of cytometry first",
                      columns.logicle),
       number_option("logicle-width", "The decades of that scale that are nearly linear",
                     columns.logicle_width, "0.5"),
       choice_option<MarkerScale>(
           "marker-scale", "For FCS files: the scale of the markers that those options do not name",
           columns.marker_scale, "asinh"),
       switch_option("compensate",
                     "For FCS files: whether to undo the spillover, by each file's own matrix",
                     columns.compensate, "on"),
       choice_option<Scaling>(
           "scale", "How the features are scaled", columns.scaling,
           "auto, which is standard after softening wild values and heavy tails"),
       weights,
       {"layer", Type::layer,
        "NAME=COLUMN,...[:METRIC[:WEIGHT]]: a group of features with its own metric and weight. "
        "It may be repeated, and the layers are brought to a like size",
        "", [&columns](const Value& value) { columns.layers.push_back(parse_layer(value.text)); }},
       columns_option("target",
                      "A column to predict. It shapes the map, and new rows need not have it",
                      columns.target),
       choice_option<TargetType>("target-type", "What the target holds", columns.target_type,
                                 "classes for text, and for a few whole numbers")}};
}

Group FitArguments::lattice_group() {
  return {
      "Lattice",
      {choice_or_file<LatticeKind>("lattice", "a graph file", request_.kind, graph_, "hexagonal"),
       {"size", Type::size, "13x9 (columns x rows), 6x6x6, or 100 units in all", "from the data",
        [this](const Value& value) { request_.size = parse_size(value.text); }},
       choice_option<Wrap>("wrap", "Which edges are joined", request_.wrap, "none")}};
}

Group FitArguments::training_group() {
  Training& training = options_.training;
  const Training usual;
  const auto named = [](auto choice) { return std::string(name_of(choice)); };
  return {
      "Training",
      {choice_option<Method>("method", "For a table of counts (korresp) or a survey (the others)",
                             options_.method),
       choice_option<Rule>("rule", "The training algorithm", training.rule, "batch"),
       count_option("epochs", "Passes over the rows", training.epochs),
       count_option("steps", "Single online steps, in place of ⟦epochs⟧", training.steps),
       choice_option<Order>("order", "The order of the rows, for the online rule", training.order,
                            named(usual.order)),
       schedule_option("sigma",
                       "The neighbourhood's width in links, or one constant. 0 is the winner "
                       "alone. A lower end fits the rows better and orders the map less well",
                       training.sigma),
       switch_option(
           "refine",
           "Whether the last epochs lower the quantization and topographic errors directly. Among "
           "regions, whether the map spreads to sparse rows",
           training.refine, "on, unless ⟦sigma⟧ is given"),
       switch_option("quick",
                     "Whether an epoch sees only as many rows as it needs, and training stops once "
                     "nothing is gained",
                     training.quick, "on with ⟦refine⟧, unless ⟦epochs⟧ or ⟦sigma⟧ is given"),
       schedule_option("rate", "The online rule's learning rate, from 0 to 1", training.rate),
       choice_option<Decay>(
           "decay", "How ⟦sigma⟧ and ⟦rate⟧ fall (linear-residual takes START:END:RESIDUAL)",
           training.decay),
       number_option("ordering-share",
                     "The share of training after which linear-residual reaches END",
                     training.ordering_share, format_number(usual.ordering_share)),
       choice_option<Kernel>("kernel", "The neighbourhood function", training.kernel,
                             named(usual.kernel)),
       choice_or_file<Init>("init", "a model or a CSV with a row for each unit", training.init,
                            start_, named(usual.init)),
       metric_option(options_),
       number_option("spread", "How readily a growing map adds units, between 0 and 1",
                     training.spread, "0.2"),
       seed_option(training.seed)}};
}

FitOptions FitArguments::options() const {
  FitOptions options = options_;
  check(options.training);
  options.lattice = request_;
  options.regions = regions_;
  if (graph_) {
    if (!request_.size.empty() || request_.wrap.value_or(Wrap::none) != Wrap::none) {
      fail("a graph sets the size and the links, so it takes no ⟦size⟧ or ⟦wrap⟧");
    }
    options.lattice = graph_->object ? std::get<Lattice>(*graph_->object)
                                     : read_graph(path_from_utf8(graph_->text));
  } else if (request_.size.size() > 1) {
    std::vector<std::string> no_notes;
    options.lattice = requested_lattice(request_, no_notes);
  }
  if (start_) {
    options.start = start_->object ? std::get<Start>(*start_->object)
                                   : read_start(path_from_utf8(start_->text));
  }
  return options;
}

}  // namespace tessom::options
