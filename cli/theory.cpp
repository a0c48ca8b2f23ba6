#include "tessom/api/theory.h"

#include "command.h"
#include "inputs.h"
#include "print.h"
#include "progress_bar.h"

namespace tessom::cli {
namespace {

class Theory final : public Command {
 public:
  About about() const override {
    return {"theory", "Run an experiment on the mathematics of the online rule",
            "  tessom theory ordering --units 10 --rate 0.1 -o ordering.svg\n"
            "  tessom theory quantize --units 8 --density normal --json\n\n"
            "The first line printed gives the options that were chosen."};
  }

  std::vector<Group> groups() override {
    const Names all = experiment_names();
    const Option experiment = {"EXPERIMENT", Type::choice, joined({all.begin(), all.end()}), "",
                               [this](const Value& value) { experiment_ = value.text; }};
    return {{"Options",
             {required(experiment),
              path_option("output", "An .svg figure, or - to print only that", output_),
              json_option(json_)}},
            experiment_group(options_)};
  }

  void run() override {
    if (!output_.empty()) check_figure_output(output_, {}, json_);
    const ExperimentResult result = [&] {
      ProgressBar bar("running");
      return run_experiment(experiment_, options_, bar.callback());
    }();
    print_notes(result.notes);
    if (!output_.empty()) write_figure(output_, result.svg);
    if (output_ != "-") print_result(styled(json_ ? result.json + "\n" : result.text, as_flag));
  }

 private:
  std::string experiment_;
  ExperimentOptions options_;
  std::filesystem::path output_;
  bool json_ = false;
};

const Listed<Theory> theory_command(67);

}  // namespace
}  // namespace tessom::cli
