// The option schema, from which the estimators' parameters are made.
#include "bindings.h"
#include "tessom/core/fail.h"
#include "tessom/lattice/graph.h"
#include "tessom/options/fit_arguments.h"

namespace tessom::python {
namespace {

std::string parameter_for(std::string_view id) {
  if (id == "seed") return "random_state";
  if (id == "threads") return "n_jobs";
  if (id == "tune-for") return "tune";
  std::string name(id);
  std::ranges::replace(name, '-', '_');
  return name;
}

struct JobArguments {
  options::FitArguments fit;
  ClusterOptions clusters;
  std::size_t threads = 0;
  Resources resources;

  std::vector<options::Group> groups() {
    std::vector<options::Group> all = fit.groups();
    all.push_back({"",
                   {options::clusters_option(clusters.count, "auto"),
                    options::min_cluster_option(clusters.least_rows),
                    options::threads_option(threads), options::memory_option(resources.memory),
                    options::checkpoint_option(resources.checkpoint)}});
    return all;
  }
};

Job job_from(const Settings& settings) {
  JobArguments arguments;
  take(settings, arguments.groups());
  Job job = {without_gil([&] { return arguments.fit.options(); }), arguments.resources};
  job.options.clusters = arguments.clusters.count;
  job.options.min_cluster = arguments.clusters.least_rows;
  job.options.training.threads = arguments.threads;
  return job;
}

// For an estimator, whose user scores it on rows of their own choice.
void supervise(Job& job, std::vector<std::string> classes, std::optional<double> smoothing) {
  job.options.columns.classes = std::move(classes);
  job.options.target_smoothing = smoothing;
  job.options.holds_out = false;
}

// Each option's parameter, id, type and description.
nb::list training_schema() {
  JobArguments arguments;
  nb::list schema;
  for (const options::Group& group : arguments.groups()) {
    for (const options::Option& option : group.options) {
      schema.append(nb::make_tuple(parameter_for(option.id), option.id, name_of(option.type),
                                   in_python_terms(option.description())));
    }
  }
  return schema;
}

}  // namespace

std::string as_parameter(std::string_view id, std::string_view value) {
  if (id == "data") return "the rows, as `X`";
  if (id == "inspect") return "printing the result of read_table";
  if (id == "missing" && value.empty()) return "NaN (or `missing` in read_table)";
  if (id == "missing") {
    return fmt::format("NaN in its place (or `missing='{}'` in read_table)", value);
  }
  if (id == "no-header") return "`header=False`";
  if (value.empty()) return fmt::format("`{}`", parameter_for(id));
  return fmt::format("`{0}={1}{2}{1}`", parameter_for(id), parse_number(value) ? "" : "'", value);
}

void take(const Settings& settings, const std::vector<options::Group>& groups) {
  options::Values values;
  for (const auto& [id, text, object] : settings) {
    values.push_back({id, {text, object ? std::make_shared<options::Object>(*object) : nullptr}});
  }
  options::take(values, groups);
}

void bind_options(nb::module_& module) {
  using options::Object;
  nb::class_<Object>(module, "Object")
      .def_static("graph", [](const std::string& json) { return Object(parse_graph(json)); })
      .def_static("polygons", [](std::string_view json) { return Object(parse_region_file(json)); })
      .def_static("map", [](const Map& map) { return Object(Start(map)); })
      .def_static(
          "table", [](const Table& table) { return Object(Start(table)); }, nb::keep_alive<0, 1>());
  nb::class_<Job>(module, "Job")
      .def(nb::new_(&job_from))
      .def("supervise", supervise, nb::arg(), nb::arg().none());
  module.def("training_schema", training_schema);
}

}  // namespace tessom::python
