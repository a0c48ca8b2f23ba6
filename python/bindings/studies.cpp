// Comparisons, routes and experiments.
#include "bindings.h"
#include "compare_lists.h"
#include "compare_output.h"
#include "fit_options.h"
#include "score_options.h"
#include "tessom/api/theory.h"
#include "tessom/figure/tradeoff_figure.h"
#include "tessom/geo/path.h"
#include "tessom/train/forbidden.h"

namespace tessom::python {
namespace {

// The JSON of `tessom compare`, its figure, and the settings that it recommends.
nb::tuple compared(const Table& table, const Settings& settings, nb::handle show) {
  cli::ListedArguments lists;
  CompareOptions options = {.progress = progress_to(show)};
  std::optional<TuningGoal> goal;
  std::optional<std::size_t> evaluations;
  std::vector<cli::Group> groups = lists.groups();
  groups.push_back(cli::measures_group(options.scoring));
  groups.push_back({"",
                    {cli::count_option("--folds", "", options.folds),
                     cli::count_option("--repeats", "", options.repeats),
                     cli::count_option("--evaluations", "", evaluations),
                     cli::count_option("--threads", "", options.scoring.threads),
                     cli::choice_option<TuningGoal>("--tune", "", goal)}});
  take(settings, groups);
  const Comparison comparison = without_gil([&] {
    std::vector<Candidate> candidates = lists.candidates();
    for (Candidate& candidate : candidates) {
      if (goal) candidate.tuning = {*goal, evaluations};
    }
    options.scoring.seed = candidates[0].options.training.seed;
    return compare(table, std::move(candidates), options);
  });
  warn(comparison.notes);
  Settings recommended;
  for (const Setting& each : comparison.recommended.settings) {
    recommended.emplace_back(each.option, each.value);
  }
  return nb::make_tuple(cli::comparison_json(comparison, ""),
                        tradeoff_svg(comparison.results, comparison.advice.choice), recommended);
}

nb::object routed(std::array<double, 2> start, std::array<double, 2> end,
                  const Settings& settings) {
  RegionFiles files;
  take(settings, {cli::region_group(files, "")});
  const std::optional<Path> path = without_gil([&] {
    const Barriers barriers(read_regions(files));
    const Place from = {start[0], start[1]};
    const Place to = {end[0], end[1]};
    check(from, barriers.coordinates(), "the start");
    check(to, barriers.coordinates(), "the end");
    return Router(barriers).route(from, to);
  });
  if (!path) return nb::none();
  return nb::make_tuple(path->length, to_array(as_matrix(path->places)));
}

nb::tuple experimented(std::string_view experiment, const Settings& settings, nb::handle show) {
  ExperimentOptions options;
  for (const auto& setting : settings) options[setting.first.substr(2)] = setting.second;
  const Progress progress = progress_to(show);
  const ExperimentResult result =
      without_gil([&] { return run_experiment(experiment, options, progress); });
  warn(result.notes);
  return nb::make_tuple(result.json, result.text, result.svg);
}

}  // namespace

void bind_studies(nb::module_& module) {
  module.def("compare", compared, nb::arg(), nb::arg(), nb::arg().none());
  module.def("theory", experimented, nb::arg(), nb::arg(), nb::arg().none());
  module.def("route", routed);
}

}  // namespace tessom::python
