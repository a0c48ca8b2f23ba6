// Figures, the report, and the outlines that Matplotlib draws.
#include "tessom/api/figures.h"
#include "bindings.h"
#include "tessom/api/report.h"
#include "tessom/core/output.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/lattice_view.h"

namespace tessom::python {
namespace {

std::string figure_of(std::string_view kind, const Map& map, const Table* table,
                      std::vector<std::string> features, std::string label, std::size_t threads) {
  const FigureOptions options = {choice_named<Figure>(kind, "kind"), std::move(features),
                                 std::move(label), threads};
  std::vector<std::string> notes;
  std::string svg = without_gil([&] { return figure_svg(map, table, options, notes); });
  warn(notes);
  return svg;
}

nb::tuple report_of(const Map& map, const Table& table, std::size_t threads) {
  const Report made = without_gil(
      [&] { return make_report(map, table, {.threads = threads, .style = as_parameter}); });
  warn(made.notes);
  return nb::make_tuple(made.html, made.headline, made.stable_clusters, made.agreement,
                        made.labels);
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

template <FileKind kind>
void write_text(const std::filesystem::path& path, std::string_view text) {
  write_file(path, kind, text);
}

}  // namespace

void bind_figures(nb::module_& module) {
  module.def("figure", figure_of, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("report", report_of);
  module.def("check_report_path", check_report_path);
  module.def("outlines", outlines_of);
  module.def("group_colour", group_colour);
  module.def("write_figure", write_text<FileKind::figure>);
  module.def("write_report", write_text<FileKind::report>);
}

}  // namespace tessom::python
