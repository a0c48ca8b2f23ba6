// Comparisons, routes and experiments.
#include "bindings.h"
#include "tessom/api/compare.h"
#include "tessom/figure/tradeoff_figure.h"
#include "tessom/geo/path.h"
#include "tessom/options/compare_arguments.h"
#include "tessom/theory/experiments.h"
#include "tessom/train/forbidden.h"

namespace tessom::python {
namespace {

// The JSON of `tessom compare`, its figure, and the settings that it recommends.
nb::tuple compared(const Table& table, const Settings& settings, nb::handle show) {
  options::CompareArguments arguments;
  arguments.options.progress = progress_to(show);
  std::vector<options::Group> groups = arguments.groups();
  groups.push_back({"", {options::threads_option(arguments.options.scoring.threads)}});
  take(settings, groups);
  const Comparison comparison =
      without_gil([&] { return compare(table, arguments.candidates(), arguments.options); });
  warn(comparison.notes);
  nb::list recommended;
  for (const Setting& each : comparison.recommended.settings) {
    recommended.append(nb::make_tuple(each.option, each.value));
  }
  return nb::make_tuple(comparison_json(comparison, ""), tradeoff_svg(comparison), recommended);
}

nb::object routed(std::array<double, 2> start, std::array<double, 2> end,
                  const Settings& settings) {
  RegionFiles files;
  take(settings, {options::region_group(files, "")});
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
  ExperimentOptions given;
  take(settings, {options::experiment_group(given)});
  const Progress progress = progress_to(show);
  const ExperimentResult result =
      without_gil([&] { return run_experiment(experiment, given, progress); });
  warn(result.notes);
  return nb::make_tuple(in_python_terms(result.json), in_python_terms(result.text), result.svg);
}

}  // namespace

void bind_studies(nb::module_& module) {
  module.def("compare", compared, nb::arg(), nb::arg(), nb::arg().none());
  module.def("theory", experimented, nb::arg(), nb::arg(), nb::arg().none());
  module.def("route", routed);
}

}  // namespace tessom::python
