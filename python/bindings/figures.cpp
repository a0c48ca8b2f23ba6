// Figures, the report, the summary, and the outlines that Matplotlib draws.
#include "tessom/api/figures.h"
#include "bindings.h"
#include "tessom/api/report.h"
#include "tessom/cluster/names.h"
#include "tessom/cluster/summary.h"
#include "tessom/core/output.h"
#include "tessom/core/text.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/figure_file.h"
#include "tessom/figure/lattice_view.h"

namespace tessom::python {
namespace {

// The columns of `by`, `time` and `id`. Each may be empty.
using GroupingNames = std::array<std::vector<std::string>, 3>;

Grouping grouping_of(const GroupingNames& names) {
  return {joined(names[0], ","), names[1], names[2]};
}

std::string figure_of(std::string_view kind, const Map& map, const Table* table,
                      std::vector<std::string> features, std::string label,
                      std::optional<std::string> title, const GroupingNames& grouping,
                      std::vector<std::string> subjects, bool anomaly, const Settings& coast,
                      std::size_t threads) {
  FigureOptions options = {choice_named<Figure>(kind, "kind"),
                           std::move(features),
                           std::move(label),
                           threads,
                           std::move(title),
                           grouping_of(grouping),
                           std::move(subjects),
                           anomaly};
  take(coast, {{"", {options::coast_option(options.coast)}}});
  std::vector<std::string> notes;
  std::string svg = without_gil([&] { return figure_svg(map, table, options, notes); });
  warn(notes);
  return svg;
}

nb::tuple report_of(const Map& map, const Table& table, std::optional<std::string> title,
                    const GroupingNames& grouping, const Settings& coast, std::size_t threads) {
  ReportOptions options = {.threads = threads,
                           .style = as_parameter,
                           .grouping = grouping_of(grouping),
                           .title = std::move(title)};
  take(coast, {{"", {options::coast_option(options.coast)}}});
  const Report made = without_gil([&] { return make_report(map, table, options); });
  warn(made.notes);
  return nb::make_tuple(made.html, made.headline, made.stable_clusters, made.agreement,
                        made.labels);
}

// With the places of its columns of whole numbers.
nb::tuple typed_table(const Table& table) {
  std::vector<std::size_t> whole;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].whole) whole.push_back(i);
  }
  return nb::make_tuple(table, whole);
}

nb::tuple summary_tables(const Map& map, const Table& table, const GroupingNames& grouping,
                         bool of_units, std::size_t threads) {
  const ClusterSummary summary = without_gil([&] {
    return summarize(map, table, {grouping_of(grouping), of_units, threads});
  });
  warn(summary.notes);
  return nb::make_tuple(typed_table(summary.table),
                        summary.moves ? nb::object(typed_table(*summary.moves)) : nb::none());
}

// With `are_single`, each list names one cluster, whatever commas its name has.
Map with_cluster_names(Map map, std::vector<std::string> lists, bool are_single) {
  constexpr std::string_view kept_comma = "\uF8FE";  // For private use, so no text has it.
  for (std::string& list : lists) {
    if (are_single) replace_all(list, ",", kept_comma);
  }
  name_clusters(map, lists);
  for (std::string& name : map.cluster_names) replace_all(name, kept_comma, ",");
  return map;
}

// Each unit's centre and corners, and the radius of a graph's discs. The centres are the units'
// positions, wherever those lie in a plane.
nb::tuple outlines_of(const Map& map) {
  const LatticeView view = LatticeView::at_positions(map.lattice);
  const std::size_t units = map.lattice.units();
  Matrix<double> centres(units, 2);
  Matrix<double> corners(units, 2 * view.corners(0).size());
  for (std::size_t unit = 0; unit < units; ++unit) {
    std::ranges::copy(view.centre(unit), centres.row(unit).begin());
    double* next = corners.row(unit).data();
    for (const Pixel& corner : view.corners(unit)) next = std::ranges::copy(corner, next).out;
  }
  return nb::make_tuple(to_array(std::move(centres)), to_array(std::move(corners)), view.radius());
}

void write_figure(const std::filesystem::path& path, std::string_view svg) {
  warn(without_gil([&] { return save_figure(svg, path); }));
}

void write_page(const std::filesystem::path& path, std::string_view html) {
  write_file(path, FileKind::report, html);
}

}  // namespace

void bind_figures(nb::module_& module) {
  module.def("figure", figure_of, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  module.def("report", report_of, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("summarize", summary_tables);
  module.def("with_cluster_names", with_cluster_names);
  module.def("cluster_names", names_of_clusters);
  module.def("with_title", with_title);
  module.def("check_report_path", check_report_path);
  module.def("outlines", outlines_of);
  module.def("cluster_colours", [](const Map& map) { return cluster_colours(map); });
  module.def("write_figure", write_figure);
  module.def("write_report", write_page);
}

}  // namespace tessom::python
