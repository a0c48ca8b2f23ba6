// Training, at once or a batch of rows at a time.
#include "bindings.h"
#include "tessom/api/fit_more.h"
#include "tessom/api/fit_shares.h"
#include "tessom/table/subset.h"

namespace tessom::python {
namespace {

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

Fit fitted(const Table& table, Job job, nb::handle show) {
  job.options.progress = progress_to(show);
  return without_gil([&] {
    Fit fit = fit_within(table, job.options, job.resources);
    supply_winners(table, job.options, fit);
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
                      const Table& table, Job job, nb::handle show) {
  const Digest earlier = {to_matrix(means), std::move(weights)};
  job.options.progress = progress_to(show);
  FitMore more = without_gil([&] { return fit_more(map, earlier, table, job.options); });
  return nb::make_tuple(std::move(more.fit), as_arrays(std::move(more.digest)));
}

}  // namespace

void bind_fitting(nb::module_& module) {
  nb::class_<Fit>(module, "Fit")
      .def_prop_ro("notes", [](const Fit& fit) { return in_python_terms(fit.notes); })
      .def("map", [](const Fit& fit) { return fit.map; })
      .def("winners", [](const Fit& fit) { return to_indices(fit.winners); })
      .def("hits", [](const Fit& fit) { return to_array(fit.hits); })
      .def("errors", [](const Fit& fit) {
        const Errors& errors = fit.errors;
        return nb::make_tuple(errors.mse, errors.quantization_error, errors.topographic_error);
      });
  module.def("fit", fitted, nb::arg(), nb::arg(), nb::arg().none());
  module.def("digest", digested);
  module.def("digest_of_hits", digested_hits);
  module.def("fit_more", fitted_more, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
}

}  // namespace tessom::python
