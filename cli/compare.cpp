#include "tessom/api/compare.h"

#include "command.h"
#include "compare_output.h"
#include "inputs.h"
#include "print.h"
#include "progress_bar.h"
#include "tessom/core/fail.h"
#include "tessom/figure/tradeoff_figure.h"
#include "tessom/options/compare_arguments.h"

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
          path_option("output", "An SVG figure of error against topology", output_),
          json_option(json_), threads_option(data_.options.threads)}}};
    for (const Group& group : arguments_.groups()) all.push_back(group);
    all.push_back(arguments_.recorded(reading_group(data_.options)));
    return all;
  }

  void run() override {
    std::vector<Candidate> candidates = arguments_.candidates();
    if (!output_.empty()) check_figure_path();
    CompareOptions options = arguments_.options;
    options.scoring.threads = data_.options.threads;
    const std::vector<std::string>& labels = candidates[0].options.columns.labels;
    if (!labels.empty()) options.scoring.label = labels[0];

    data_.options.spelled = candidates[0].options.columns.spelled();
    const Table table = data_.read();
    const Comparison comparison = [&] {
      ProgressBar bar("comparing");
      options.progress = bar.callback();
      return compare(table, std::move(candidates), options);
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
    std::vector<std::filesystem::path> inputs = arguments_.files();
    inputs.push_back(data_.path);
    check_figure_output(output_, inputs, json_);
  }

  DataInput data_;
  CompareArguments arguments_;
  std::filesystem::path output_;
  bool json_ = false;
};

const Listed<Compare> compare_command(45);

}  // namespace
}  // namespace tessom::cli
