#include <fmt/core.h>

#include "command.h"
#include "grouping_input.h"
#include "json_output.h"
#include "print.h"
#include "process_group.h"
#include "progress_bar.h"
#include "report_output.h"
#include "tessom/api/fit_shares.h"
#include "tessom/api/within_memory.h"
#include "tessom/cluster/terms.h"
#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/geometry/geometry.h"
#include "tessom/model/model_file.h"
#include "tessom/model/typical_rows.h"
#include "tessom/options/fit_arguments.h"
#include "tessom/preprocess/channels.h"
#include "tessom/preprocess/field_scaling.h"
#include "tessom/preprocess/layers.h"
#include "tessom/report/target_section.h"
#include "tessom/table/fields.h"

namespace tessom::cli {
namespace {

void say(std::string_view subject, std::string_view text) {
  if (!text.empty()) print_message(summary_line(subject, text));
}

// As the options that would repeat it.
std::string training_text(const Map& map) {
  const Training& training = map.training;
  std::string text = fmt::format("--rule {} --{} {} --sigma {}", name_of(training.rule.value()),
                                 training.steps ? "steps" : "epochs",
                                 training.steps ? *training.steps : training.epochs.value(),
                                 schedule_text(training.sigma.value()));
  if (training.rule != Rule::batch) text += " --rate " + schedule_text(training.rate.value());
  if (training.refine == true) text += " --refine on";
  if (training.refine == false && training.quick == true) text += " --refine off";
  if (training.quick == true) text += " --quick on";
  if (training.spread) text += " --spread " + format_number(*training.spread);
  if (training.order == Order::given) text += " --order given";
  if (training.decay == Decay::linear_residual) {
    text += " --ordering-share " + format_number(training.ordering_share);
  }
  return text + fmt::format(" --decay {} --kernel {} --init {} --metric {} --seed {}",
                            name_of(training.decay.value()), name_of(training.kernel),
                            name_of(training.init),
                            map.preparation.is_relational() ? map.geometry->name()
                                                            : name_of(training.metric),
                            training.seed);
}

std::string target_text(const Target& target) {
  const std::string names = abridged(target.columns());
  if (target.type() == TargetType::numbers) return names + ", as numbers";
  return fmt::format("{}, with {} classes", names, target.preparation.features.size());
}

void say_terms(const Fit& fit, const Table& table) {
  constexpr std::size_t most_clusters = 40;
  const auto terms = top_terms(fit.map, table, fit.winners);
  for (std::size_t i = 0; i < std::min(terms.size(), most_clusters); ++i) {
    say(fmt::format("  {}", i), abridged(terms[i]));
  }
}

void say_choices(const Fit& fit, const Table& table) {
  const Preparation& preparation = fit.map.preparation;
  const std::string names = abridged(preparation.feature_names(), 5);
  if (preparation.is_relational()) {
    say("matrix", fmt::format("the dissimilarities among {}", names));
  } else {
    say("features", fmt::format("{}, scale {}: {}", preparation.features.size(),
                                name_of(preparation.scaling), names));
  }
  for (const auto& [subject, text] : channel_steps(preparation, table)) say(subject, text);
  if (preparation.fields) say("cells", describe_cells(preparation));
  say("layers", describe(preparation.layers));
  if (fit.map.target) {
    say("target", target_text(*fit.map.target));
    say("heaviest", heaviest_columns(preparation));
  }
  say("softened", abridged(preparation.softened_columns(), 40));
  if (fit.map.categories) say("method", name_of(fit.map.categories->method));
  say("ids", abridged(preparation.ids));
  say("labels", abridged(preparation.labels));
  say("weights", printable(preparation.weights.value_or("")));
  say("regions", fit.map.geometry->summary());
  say("map", describe(fit.map.lattice.shape()));
  say("typical", abridged(typical_row_names(fit.map), 12));
  say("training", training_text(fit.map));
  if (!fit.map.clusters.empty()) say("clusters", std::to_string(cluster_count(fit.map.clusters)));
  if (!fit.map.clusters.empty() && table.is_sparse()) say_terms(fit, table);
  if (fit.map.target && fit.map.target->held_out) {
    say("predicts", describe(*fit.map.target->held_out, *fit.map.target));
  }
  say("time", fmt::format("{:.3f} s", fit.train_seconds));
}

std::string read_text(const Table& table) {
  std::size_t missing = 0;
  for (const Column& column : table.columns) {
    missing += column.kind == ColumnKind::number ? column.missing : 0;
  }
  return fmt::format("{}: {}, {}{}", table.source, counted(table.rows, "row"),
                     counted(table.columns.size(), "column"),
                     missing == 0 ? "" : ", " + counted(missing, "missing number"));
}

// A line for each unit that has columns or categories.
std::string item_lines(const Map& map) {
  std::map<Unit, std::vector<std::string>> names;
  for (const Item& item : items_of(map)) names[item.unit].push_back(item.name);
  std::string lines;
  for (const auto& [unit, own] : names) {
    lines += fmt::format("unit {:<15}{}\n", unit, abridged(own, 30));
  }
  return lines;
}

JsonObject json_of(const Table& table, const Fit& fit) {
  const Shape& shape = fit.map.lattice.shape();
  JsonObject json = {{"rows", table.rows},
                     {"features", fit.map.preparation.feature_names()},
                     {"units", fit.map.lattice.units()},
                     {"lattice", name_of(shape.kind)},
                     {"size", size_text(shape)}};
  json["softened"] = fit.map.preparation.softened_columns();
  for (const auto& [subject, text] : channel_steps(fit.map.preparation, table)) {
    json["channels"][subject] = text;
  }
  add_errors(fit.errors, json);
  json["train_seconds"] = fit.train_seconds;
  json["clusters"] = cluster_count(fit.map.clusters);
  if (fit.map.target && fit.map.target->held_out) {
    const HeldOut& held_out = *fit.map.target->held_out;
    const bool has_classes = fit.map.target->type() == TargetType::classes;
    json["held_out"] = {{"rows", held_out.rows},
                        {has_classes ? "accuracy" : "r_squared", held_out.score}};
  }
  if (!fit.map.clusters.empty() && table.is_sparse()) {
    json["top_terms"] = top_terms(fit.map, table, fit.winners);
  }
  if (fit.moved_rows) json["moved_rows"] = *fit.moved_rows;
  if (fit.map.preparation.is_relational()) json["typical_rows"] = typical_row_names(fit.map);
  for (const auto& [kind, name, unit] : fit.items) {
    json["items"].push_back({{"kind", name_of(kind)},
                             {"name", name},
                             {"unit", unit == no_unit ? JsonObject() : JsonObject(unit)}});
  }
  return json;
}

// The files that it writes. Each may be empty.
struct Outputs {
  std::filesystem::path model;
  std::filesystem::path report;
  std::filesystem::path checkpoint;
};

void check_outputs(const Outputs& outputs, const std::vector<std::filesystem::path>& inputs,
                   bool as_json) {
  if (outputs.model == "-") fail("a model is not text, so -o must name a file");
  if (outputs.report == "-") fail("the errors take standard output, so --report must name a file");
  if (!outputs.report.empty()) {
    check_report_path(outputs.report);
    check_output(outputs.report, FileKind::report, inputs, as_json);
  }
  if (is_same_output(outputs.model, outputs.report)) fail("-o and --report name the same file");
  if (!outputs.model.empty()) check_output(outputs.model, FileKind::model, inputs, as_json);
}

// Refuses what it can before the data is read.
void check_job(const FitOptions& options, const Outputs& outputs,
               const std::vector<std::filesystem::path>& inputs) {
  const auto& [model, report, checkpoint] = outputs;
  if (!report.empty()) check_report_size(options.units_asked_for());
  if (process_group()) {
    require_tallies(options, "be split among ranks");
    if (!report.empty()) fail("tessom-mpi writes no --report; give its model to `tessom report`");
  }
  if (checkpoint.empty()) return;
  require_tallies(options, "keep a --checkpoint");
  if (checkpoint == "-") fail("--checkpoint must name a file");
  if (is_same_output(checkpoint, model) || is_same_output(checkpoint, report)) {
    fail("--checkpoint needs a file of its own, but {} is also an output", utf8_of(checkpoint));
  }
  check_output(checkpoint, FileKind::checkpoint, inputs, false);
}

// Of all the rows, or of a sample if they do not fit.
Report report_on(const Fit& fit, Table& table, const DataInput& data, const Grouping& grouping,
                 const std::filesystem::path& path, std::vector<Polygon> coast) {
  name_files(table, data, grouping);
  std::vector<std::string> notes = fit.notes;
  const std::optional<Table> sample = subsample(fit.map, table, data.memory());
  if (sample && !grouping.time.empty()) fail("--time needs all the rows, which exceed --memory");
  if (sample) {
    notes.push_back(
        fmt::format("the report {} a sample of {} of the {} rows, to fit in --memory",
                    table.fields ? "has the types of all rows, but otherwise is of" : "is of",
                    sample->rows, table.rows));
    print_notes({notes.back()});
  }
  ReportOptions options = report_options(notes, data.options.threads, grouping);
  options.coast = std::move(coast);
  options.all_rows = &table;
  return write_report(fit.map, sample ? *sample : table, path, options);
}

void run_train(const Parse& parse) {
  DataInput data;
  FitArguments arguments;
  Outputs outputs;
  ClusterOptions clusters;
  Grouping grouping;
  std::vector<Polygon> coast;
  bool as_json = false;
  std::vector<Group> all = {
      {"Options",
       {data.arguments(), path_option("output", "The model", outputs.model),
        path_option("report", "An HTML page that explains the map", outputs.report),
        by_option(grouping, "For the report: a column that groups the rows, and is no feature"),
        time_option(grouping, "For the report: a column that orders the rows, and is no feature"),
        coast_option(coast), clusters_option(clusters.count, "auto"),
        min_cluster_option(clusters.least_rows), json_option(as_json),
        threads_option(data.options.threads), memory_option(data.memory_given),
        checkpoint_option(outputs.checkpoint)}}};
  for (const Group& each : arguments.groups()) all.push_back(each);
  all.push_back(reading_group(data.options));
  parse(all);

  std::vector<std::filesystem::path> inputs = arguments.files();
  for (const std::filesystem::path& path : data.paths()) inputs.push_back(path);
  check_outputs(outputs, inputs, as_json);
  FitOptions options = arguments.options();
  check_job(options, outputs, inputs);
  data.share_cores();
  options.training.threads = data.options.threads;
  options.clusters = clusters.count;
  options.min_cluster = clusters.least_rows;

  data.options.spelled = options.columns.spelled(!outputs.report.empty());
  // A report and the methods for categories show columns that are no features.
  const bool shows_others =
      !outputs.report.empty() || !grouping.by.empty() || !grouping.time.empty();
  if (!shows_others && !options.method) data.options.in_use = options.columns.in_use();
  const Resources resources = {data.memory(), outputs.checkpoint};
  Table own = data.read();
  add_calendar_column(own, grouping.by);
  if (!coast.empty() && (!own.fields || outputs.report.empty())) {
    fail("--coast is for the --report of a map of fields");
  }
  const auto& group = process_group();
  const auto shares =
      group ? group->shares(own, {group->rank(), resources.memory, data.options.threads}) : nullptr;
  // In a process group, a table with no cells describes the rows of all.
  const Table schema = shares ? schema_of(*shares) : Table();
  const Table& table = shares ? schema : own;
  set_aside(grouping, table, options.columns);
  print_notes(schema.notes);
  say("read", read_text(table));
  say("as", guesses_text(table));
  const Fit fit = [&] {
    ProgressBar bar("training");
    options.progress = bar.callback();
    return shares ? fit_shares(*shares, options, resources) : fit_within(own, options, resources);
  }();
  if (!leads()) return;
  if (!outputs.model.empty()) save(fit.map, outputs.model);
  say_choices(fit, table);
  print_notes(fit.notes);
  say("model",
      outputs.model.empty() ? "not saved; give -o FILE to keep it" : utf8_of(outputs.model));
  JsonObject json = json_of(table, fit);
  if (!outputs.report.empty()) {
    const Report made = report_on(fit, own, data, grouping, outputs.report, std::move(coast));
    announce(made, outputs.report);
    if (!grouping.time.empty()) print_notes(made.notes);
    add_stability(made, json);
  }
  as_json ? print_json(json) : print_result(error_lines(fit.errors) + item_lines(fit.map));
}

}  // namespace

const Command train_command = {
    "train", "Train a map on a table",
    "  tessom train countries.csv --report countries.html\n"
    "  tessom train countries.csv -o countries.som\n"
    "  tessom train 2000.csv 2019.csv --time file --report moved.html\n"
    "  tessom train samples/*.fcs --report cells.html\n"
    "  tessom train survey.csv --method kdisj --report survey.html\n"
    "  tessom train countries.csv --log gdp --lattice cairo --size 12x8 -o cairo.som",
    run_train};

}  // namespace tessom::cli
