#include "tessom/theory/experiments.h"

#include "command.h"
#include "inputs.h"
#include "print.h"
#include "progress_bar.h"

namespace tessom::cli {
namespace {

void run_theory(const Parse& parse) {
  std::string experiment;
  ExperimentOptions options;
  std::filesystem::path output;
  bool as_json = false;
  const Names all = experiment_names();
  const Option argument = {"EXPERIMENT", Type::choice, joined({all.begin(), all.end()}), "",
                           [&](const Value& value) { experiment = value.text; }};
  parse(
      {{"Options",
        {required(argument),
         path_option("output", "An .svg, .png or .pdf figure, or - to print only its SVG", output),
         json_option(as_json)}},
       experiment_group(options)});

  if (!output.empty()) check_figure_output(output, {}, as_json);
  const ExperimentResult result = [&] {
    ProgressBar bar("running");
    return run_experiment(experiment, options, bar.callback());
  }();
  print_notes(result.notes);
  if (!output.empty()) write_figure(output, result.svg);
  if (output != "-") print_result(styled(as_json ? result.json + "\n" : result.text, as_flag));
}

}  // namespace

const Command theory_command = {"theory", "Run an experiment on the mathematics of the online rule",
                                "  tessom theory ordering --units 10 --rate 0.1 -o ordering.svg\n"
                                "  tessom theory quantize --units 8 --density normal --json\n\n"
                                "The first line printed gives the options that were chosen.",
                                run_theory};

}  // namespace tessom::cli
