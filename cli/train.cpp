#include <fmt/core.h>

#include "command.h"
#include "inputs.h"
#include "json_output.h"
#include "print.h"
#include "process_group.h"
#include "progress_bar.h"
#include "report_output.h"
#include "tessom/core/fail.h"
#include "tessom/geometry/geometry.h"
#include "tessom/model/model_file.h"
#include "tessom/options/fit_arguments.h"
#include "training_job.h"

namespace tessom::cli {
namespace {

void say(std::string_view subject, std::string_view text) {
  if (!text.empty()) print_message(summary_line(subject, text));
}

// As the options that would repeat it.
std::string training_text(const Training& training) {
  std::string text = fmt::format("--rule {} --{} {} --sigma {}", name_of(training.rule.value()),
                                 training.steps ? "steps" : "epochs",
                                 training.steps ? *training.steps : training.epochs.value(),
                                 schedule_text(training.sigma.value()));
  if (training.rule != Rule::batch) text += " --rate " + schedule_text(training.rate.value());
  if (training.spread) text += " --spread " + format_number(*training.spread);
  if (training.order == Order::given) text += " --order given";
  if (training.decay == Decay::linear_residual) {
    text += " --ordering-share " + format_number(training.ordering_share);
  }
  return text + fmt::format(" --decay {} --kernel {} --init {} --metric {} --seed {}",
                            name_of(training.decay.value()), name_of(training.kernel),
                            name_of(training.init), name_of(training.metric), training.seed);
}

void say_choices(const Fit& fit) {
  const Preparation& preparation = fit.map.preparation;
  say("features",
      fmt::format("{}, scale {}: {}", preparation.features.size(), name_of(preparation.scaling),
                  abridged(preparation.feature_names(), 5)));
  say("softened", abridged(preparation.softened_columns(), 40));
  if (fit.map.categories) say("method", name_of(fit.map.categories->method));
  say("ids", abridged(preparation.ids));
  say("labels", abridged(preparation.labels));
  say("weights", printable(preparation.weights.value_or("")));
  say("regions", fit.map.geometry->summary());
  say("map", describe(fit.map.lattice.shape()));
  say("training", training_text(fit.map.training));
  if (!fit.map.clusters.empty()) say("clusters", std::to_string(cluster_count(fit.map.clusters)));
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

class Train final : public Command {
 public:
  About about() const override {
    return {"train", "Train a map on a table",
            "  tessom train countries.csv --report countries.html\n"
            "  tessom train countries.csv -o countries.som\n"
            "  tessom train survey.csv --method kdisj --report survey.html\n"
            "  tessom train countries.csv --log gdp --lattice cairo --size 12x8 -o cairo.som"};
  }

  std::vector<Group> groups() override {
    std::vector<Group> all = {
        {"Options",
         {data_.arguments(), path_option("output", "The model", output_),
          path_option("report", "An HTML page that explains the map", report_),
          clusters_option(clusters_, "auto"), json_option(json_),
          threads_option(data_.options.threads), memory_option(data_.memory_given),
          job_.checkpoint_option()}}};
    for (const Group& group : fit_.groups()) all.push_back(group);
    all.push_back(reading_group(data_.options));
    return all;
  }

  void run() override {
    if (output_ == "-") fail("a model is not text, so -o must name a file");
    std::vector<std::filesystem::path> inputs = fit_.files();
    for (const std::filesystem::path& path : data_.paths()) inputs.push_back(path);
    if (!report_.empty()) check_report(inputs);
    if (!output_.empty()) check_output(output_, FileKind::model, inputs, json_);
    FitOptions options = fit_.options();
    if (!report_.empty()) check_report_size(options.units_asked_for());
    job_.check(options, inputs, output_, report_);
    data_.share_cores();
    options.training.threads = data_.options.threads;
    options.clusters = clusters_;

    data_.options.spelled = options.columns.spelled(!report_.empty());
    const Table& table = job_.read(data_);
    say("read", read_text(table));
    say("as", guesses_text(table));
    Fit fit = [&] {
      ProgressBar bar("training");
      options.progress = bar.callback();
      return job_.fit(options);
    }();
    if (!leads()) return;
    if (!output_.empty()) save(fit.map, output_);
    say_choices(fit);
    print_notes(fit.notes);
    say("model", output_.empty() ? "not saved; give -o FILE to keep it" : output_.string());
    JsonObject json = json_of(table, fit);
    if (!report_.empty()) {
      const Table& rows = job_.rows_to_report(fit.map, fit.notes);
      const Report made =
          write_report(fit.map, rows, report_, report_options(fit.notes, data_.options.threads));
      announce(made, report_);
      add_stability(made, json);
    }
    json_ ? print_json(json) : print_result(error_lines(fit.errors) + item_lines(fit.map));
  }

 private:
  void check_report(const std::vector<std::filesystem::path>& inputs) const {
    if (report_ == "-") fail("the errors take standard output, so --report must name a file");
    check_report_path(report_);
    check_output(report_, FileKind::report, inputs, json_);
    if (is_same_output(output_, report_)) fail("-o and --report name the same file");
  }

  static JsonObject json_of(const Table& table, const Fit& fit) {
    const Shape& shape = fit.map.lattice.shape();
    JsonObject json = {{"rows", table.rows},
                       {"features", fit.map.preparation.feature_names()},
                       {"units", fit.map.lattice.units()},
                       {"lattice", name_of(shape.kind)},
                       {"size", size_text(shape)}};
    json["softened"] = fit.map.preparation.softened_columns();
    add_errors(fit.errors, json);
    json["train_seconds"] = fit.train_seconds;
    json["clusters"] = cluster_count(fit.map.clusters);
    if (fit.moved_rows) json["moved_rows"] = *fit.moved_rows;
    for (const auto& [kind, name, unit] : fit.items) {
      json["items"].push_back({{"kind", name_of(kind)},
                               {"name", name},
                               {"unit", unit == no_unit ? JsonObject() : JsonObject(unit)}});
    }
    return json;
  }

  DataInput data_;
  FitArguments fit_;
  TrainingJob job_;
  std::filesystem::path output_;
  std::filesystem::path report_;
  ClusterCount clusters_;
  bool json_ = false;
};

const Listed<Train> train_command(10);

}  // namespace
}  // namespace tessom::cli
