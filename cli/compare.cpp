#include "tessom/api/compare.h"

#include "command.h"
#include "compare_lists.h"
#include "compare_output.h"
#include "inputs.h"
#include "print.h"
#include "progress_bar.h"
#include "score_options.h"
#include "tessom/core/fail.h"
#include "tessom/figure/tradeoff_figure.h"

namespace tessom::cli {
namespace {

class Compare final : public Command {
 public:
  About about() const override {
    return {"compare", "Cross-validate lattices and options, and say which to use",
            "  tessom compare penguins.csv -o tradeoff.svg\n"
            "  tessom compare penguins.csv --lattice square,cairo --size 6x6,10x10\n"
            "  tessom compare penguins.csv --lattice hexagonal --tune"};
  }

  std::vector<Group> groups() override {
    std::vector<Group> all = {
        {"Options",
         {data_.argument(),
          path_option("-o,--output", "An SVG figure of error against topology", output_),
          count_option("--folds", "Default: 10", options_.folds),
          count_option("--repeats",
                       "Times to deal the folds. Default: 1 with --folds, and otherwise enough for "
                       "a difference to show",
                       options_.repeats),
          json_option(json_), data_.threads_option()}},
        {"Tuning",
         {flag("--tune", "Search for a better --sigma and --rate inside each fold", tunes_),
          choice_option<TuningGoal>("--tune-for",
                                    "Default: order, a lower MSE at no worse a topographic error. "
                                    "The MSE alone turns a map into k-means",
                                    goal_),
          count_option("--evaluations", "Trainings in each search. Default: 20 for each value",
                       evaluations_)}},
        measures_group(options_.scoring)};
    for (const Group& group : lists_.groups()) all.push_back(group);
    all.push_back(lists_.recorded(data_.reading_group()));
    return all;
  }

  void run() override {
    if (evaluations_ && !tunes_ && !goal_) fail("--evaluations needs --tune");
    std::vector<Candidate> candidates = lists_.candidates();
    for (Candidate& candidate : candidates) {
      if (tunes_ || goal_) candidate.tuning = {goal_.value_or(TuningGoal::order), evaluations_};
    }
    if (!output_.empty()) check_figure_path();
    options_.scoring.threads = data_.options.threads;
    options_.scoring.seed = candidates[0].options.training.seed;
    const std::vector<std::string>& labels = candidates[0].options.columns.labels;
    if (!labels.empty()) options_.scoring.label = labels[0];

    data_.options.spelled = candidates[0].options.columns.spelled();
    const Table table = data_.read();
    const Comparison comparison = [&] {
      ProgressBar bar("comparing");
      options_.progress = bar.callback();
      return compare(table, std::move(candidates), options_);
    }();
    print_notes(comparison.notes);
    if (!output_.empty()) {
      write_figure(output_, tradeoff_svg(comparison.results, comparison.advice.choice));
    }
    const std::string command = train_command_for(data_.path, comparison.recommended.settings);
    json_ ? print_result(comparison_json(comparison, command))
          : print_comparison(comparison, command);
  }

 private:
  void check_figure_path() const {
    if (output_ == "-") fail("the comparison takes standard output, so -o must name a file");
    std::vector<std::filesystem::path> inputs = lists_.files();
    inputs.push_back(data_.path);
    check_figure_output(output_, inputs, json_);
  }

  DataInput data_;
  ListedArguments lists_;
  CompareOptions options_;
  std::filesystem::path output_;
  bool tunes_ = false;
  std::optional<TuningGoal> goal_;
  std::optional<std::size_t> evaluations_;
  bool json_ = false;
};

const Listed<Compare> compare_command(45);

}  // namespace
}  // namespace tessom::cli
