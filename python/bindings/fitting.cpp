// Training, at once or a batch of rows at a time.
#include "bindings.h"
#include "fit_options.h"
#include "tessom/api/fit_more.h"
#include "tessom/api/fit_shares.h"
#include "tessom/core/memory.h"
#include "tessom/table/slice.h"

namespace tessom::python {
namespace {

FitOptions options_from(const Settings& settings) {
  cli::FitArguments arguments;
  ClusterCount clusters;
  std::size_t threads = 0;
  std::vector<cli::Group> groups = arguments.groups();
  groups.push_back(
      {"", {cli::clusters_option("", clusters), cli::count_option("--threads", "", threads)}});
  take(settings, groups);
  FitOptions options = without_gil([&] { return arguments.options(); });
  options.clusters = clusters;
  options.training.threads = threads;
  check(options.training);
  return options;
}

// Training that streams its rows keeps no winners, so those are then found a slice at a time.
void supply_winners(const Table& table, const FitOptions& options, Fit& fit) {
  const std::size_t step = 16 * rows_in_block(fit.map.prototypes.columns());
  while (fit.winners.size() < table.rows) {
    report(options.progress, 1);
    const std::size_t first = fit.winners.size();
    const Placement placement =
        place(fit.map, slice(table, first, std::min(step, table.rows - first)),
              {.runners_up = false, .threads = options.training.threads});
    fit.winners.insert(fit.winners.end(), placement.winners.begin(), placement.winners.end());
  }
}

Fit fitted(const Table& table, FitOptions options, const Settings& limits, nb::handle show) {
  const Resources resources = resources_from(limits);
  options.progress = progress_to(show);
  return without_gil([&] {
    Fit fit = fit_within(table, options, resources);
    supply_winners(table, options, fit);
    return fit;
  });
}

nb::tuple as_arrays(Digest digest) {
  return nb::make_tuple(to_array(std::move(digest.means)), to_array(std::move(digest.weights)));
}

nb::tuple digested(const Map& map, const Table& table, std::size_t threads) {
  return as_arrays(without_gil([&] { return digest_of(map, table, threads); }));
}

nb::tuple digested_hits(const Map& map, std::vector<double> hits, std::size_t threads) {
  return as_arrays(without_gil([&] { return digest_of(map, std::move(hits), threads); }));
}

nb::tuple fitted_more(const Map& map, const Rows<float>& means, std::vector<double> weights,
                      const Table& table, FitOptions options, nb::handle show) {
  const Digest earlier = {to_matrix(means), std::move(weights)};
  options.progress = progress_to(show);
  FitMore more = without_gil([&] { return fit_more(map, earlier, table, options); });
  return nb::make_tuple(std::move(more.fit), as_arrays(std::move(more.digest)),
                        to_indices(more.unit_remap));
}

}  // namespace

Resources resources_from(const Settings& limits) {
  Resources resources;
  const auto take_memory = [&](const std::string& text) { resources.memory = parse_memory(text); };
  take(limits, {{"",
                 {{"--memory", "", "", take_memory},
                  cli::path_option("--checkpoint", "", resources.checkpoint)}}});
  return resources;
}

void bind_fitting(nb::module_& module) {
  nb::class_<FitOptions>(module, "FitOptions").def(nb::new_(&options_from));
  nb::class_<Fit>(module, "Fit")
      .def_ro("notes", &Fit::notes)
      .def("map", [](const Fit& fit) { return fit.map; })
      .def("winners", [](const Fit& fit) { return to_indices(fit.winners); })
      .def("hits", [](const Fit& fit) { return to_array(fit.hits); })
      .def("errors", [](const Fit& fit) {
        const Errors& errors = fit.errors;
        return nb::make_tuple(errors.mse, errors.quantization_error, errors.topographic_error);
      });
  module.def("fit", fitted, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("digest", digested);
  module.def("digest_of_hits", digested_hits);
  module.def("fit_more", fitted_more, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
}

}  // namespace tessom::python
