#include "tessom/theory/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/core/text.h"
#include "tessom/figure/chart.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/voronoi.h"
#include "tessom/lattice/grid.h"

namespace tessom::theory {
namespace {

using chart::Curve;
using chart::curve_of;
using chart::Mark;
using chart::Panel;
using chart::Series;

constexpr const char* blue_ink = "#0072b2";
constexpr const char* red_ink = "#d55e00";
constexpr const char* grey_ink = "#999";

std::string ink_of(std::size_t index) {
  constexpr std::array<std::size_t, 6> order = {6, 4, 1, 2, 0, 3};  // Yellow is too faint a line.
  return std::string(class_colours.at(order.at(index % order.size())));
}

// The share of the runs whose time has come, by the steps.
Curve share_done(std::vector<double> times, std::size_t runs) {
  constexpr std::size_t most_spots = 500;
  std::ranges::sort(times);
  Curve curve = {{0, 0}};
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (i % (times.size() / most_spots + 1) != 0 && i + 1 < times.size()) continue;
    curve.push_back({times[i], curve.back()[1]});
    curve.push_back({times[i], static_cast<double>(i + 1) / static_cast<double>(runs)});
  }
  return curve;
}

template <class Number>
Curve spots_of(const Matrix<Number>& points) {
  Curve spots;
  for (std::size_t i = 0; i < points.rows(); ++i) spots.push_back({points(i, 0), points(i, 1)});
  return spots;
}

// Where the density is worth drawing, widened to hold these points.
Interval window_on(Density density, std::span<const double> points) {
  if (support(density).to == 1) return support(density);
  const auto [least, greatest] = std::ranges::minmax(points);
  const double to = std::max({quantile(density, 0.995), greatest + 0.3, 0.3 - least});
  return {std::max(support(density).from, -to), to};
}

template <class Function>
Curve graph_over(Interval window, const Function& function) {
  constexpr int pieces = 200;
  Curve curve;
  for (int i = 0; i <= pieces; ++i) {
    const double x = std::lerp(window.from, window.to, static_cast<double>(i) / pieces);
    curve.push_back({x, function(x)});
  }
  return curve;
}

Panel cells_on_line(std::string title, Density density, const std::vector<double>& points) {
  const auto f = [&](double x) { return density_at(density, x); };
  const std::vector<double> borders = cell_borders(density, points);
  Series walls = {"cell borders", grey_ink, Mark::thin_line};
  for (std::size_t i = 1; i < points.size(); ++i) {
    walls.curves.push_back({{borders[i], 0}, {borders[i], f(borders[i])}});
  }
  const std::vector<double> zeros(points.size());
  return {std::move(title),
          {"x"},
          {"density"},
          {walls,
           {"inputs", blue_ink, Mark::line, {graph_over(window_on(density, points), f)}},
           {"weights", red_ink, Mark::dots, {curve_of(points, zeros)}}}};
}

Panel trace_panel(const Trace& trace) {
  Panel panel = {"One run: each unit's weight", {"step"}, {"weight"}};
  const std::size_t units = trace.weights[0].size();
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (std::size_t unit = 0; unit < units; ++unit) {
    Curve curve;
    for (std::size_t i = 0; i < trace.steps.size(); ++i) {
      curve.push_back({trace.steps[i], trace.weights[i][unit]});
      least = std::min(least, curve.back()[1]);
      greatest = std::max(greatest, curve.back()[1]);
    }
    const double along = static_cast<double>(unit) / static_cast<double>(units - 1);
    const bool is_end = unit == 0 || unit + 1 == units;
    panel.series.push_back(
        {is_end ? fmt::format("unit {}", unit) : "", heat(0.2 + 0.8 * along), Mark::line, {curve}});
  }
  if (trace.ordered_at) {
    const auto at = static_cast<double>(*trace.ordered_at);
    panel.series.push_back({"ordered", red_ink, Mark::thin_line, {{{at, least}, {at, greatest}}}});
  }
  return panel;
}

Panel grid_panel(const Prototypes& weights, std::size_t side, double rate) {
  const Curve spots = spots_of(weights);
  Series net = {"", blue_ink, Mark::line_and_dots};
  for (const Link& link : square(side, side).links()) {
    net.curves.push_back({spots[link[0]], spots[link[1]]});
  }
  Panel panel = {"A grid that stayed in order", {"x"}, {"y"}, {net}};
  if (const std::optional<Link> link = reversed_link(weights, side)) {
    panel.title = fmt::format("A grid as it leaves its order, at rate {}", rate);
    panel.series.push_back({(*link)[1] == (*link)[0] + 1 ? "x no longer rises along this row"
                                                         : "y no longer rises along this column",
                            red_ink,
                            Mark::line_and_dots,
                            {{spots[(*link)[0]], spots[(*link)[1]]}}});
  }
  return panel;
}

Panel exits_panel(const OrderingFindings& found) {
  Panel panel = {fmt::format("A {0}x{0} grid from an ordered start", found.grid_side.units),
                 {"step", true},
                 {"share of runs that have left the order", false, {{-0.05, 1.05}}}};
  for (const ExitsAtRate& exits : found.exits) {
    Curve curve = share_done(exits.grid.times, exits.trials.runs);
    curve.front() = {1, 0};
    curve.push_back({static_cast<double>(exits.trials.steps), curve.back()[1]});
    panel.series.push_back({fmt::format("rate {}", exits.trials.rate),
                            ink_of(panel.series.size()),
                            Mark::line,
                            {curve}});
  }
  return panel;
}

std::vector<Panel> simulation_panels(const EquilibriumFindings& found) {
  Panel constant = {"Constant gains", {"step", true}, {"mean of ‖m − m*‖²", true}};
  Panel falling = {"Robbins-Monro gains", constant.x, constant.y};
  for (const Approach& each : found.approaches) {
    std::vector<Series>& series = (each.gain.falls ? falling : constant).series;
    series.push_back({gain_text(each.gain),
                      ink_of(series.size()),
                      Mark::line,
                      {curve_of(each.steps, each.errors)}});
  }
  const Descent& descent = found.descent;
  Curve stages;
  for (const DescentStage& stage : descent.stages) {
    stages.push_back({static_cast<double>(stage.steps), stage.distortion});
  }
  const chart::Spot end = {descent.weights[descent.moved_unit], stages.back()[1]};
  return {constant,
          falling,
          {"The descent on " + counted(descent.rows.size(), "row"),
           {"step", true},
           {"distortion"},
           {{"", blue_ink, Mark::line_and_dots, {stages}}}},
          {"One weight moved, and the others kept",
           {fmt::format("weight of unit {}", descent.moved_unit)},
           {"distortion"},
           {{"breaks where a winner changes", blue_ink, Mark::line, descent.slice},
            {"where the rule ended", red_ink, Mark::dots, {{end}}}}}};
}

Panel strip_panel(const Strip::Folding& folding) {
  return {fmt::format("H = {:.3g}", folding.height),
          {"x", false, {{0, 1}}},
          {"y", false, {{0, folding.height}}},
          {{"", blue_ink, Mark::line_and_dots, {spots_of(folding.example)}}},
          std::clamp(folding.height, 0.1, 1.2)};
}

Panel distribution_panel(const Spread& spread) {
  const Density density = spread.chain.density;
  const Interval window = window_on(density, spread.weights);
  const auto stairs = [&](const std::vector<double>& masses) {
    Curve curve = {{window.from, 0}};
    for (std::size_t i = 0; i < masses.size(); ++i) {
      curve.push_back({spread.weights[i], curve.back()[1]});
      curve.push_back({spread.weights[i], curve.back()[1] + masses[i]});
    }
    curve.push_back({window.to, 1});
    return curve;
  };
  const std::size_t units = spread.chain.units;
  const Curve inputs = graph_over(window, [&](double x) { return cumulative(density, x); });
  return {
      fmt::format("{} points, k = {}", units, spread.chain.neighbours),
      {"x"},
      {"share below x"},
      {{"inputs", grey_ink, Mark::line, {inputs}},
       {"weighted", blue_ink, Mark::line, {stairs(cell_probabilities(density, spread.weights))}},
       {"unweighted",
        red_ink,
        Mark::line,
        {stairs(std::vector(units, 1 / static_cast<double>(units)))}}}};
}

Panel cells_in_space(Density density, const Quantizer& quantizer) {
  const std::size_t dimensions = quantizer.points.columns();
  const auto values = quantizer.points.values();
  if (dimensions == 1) {
    return cells_on_line("The points and their cells", density, {values.begin(), values.end()});
  }
  const Interval window = window_on(density, values);
  const std::array range = {window.from, window.to};
  Panel panel = {dimensions == 2 ? "The points and their cells" : "The first two coordinates",
                 {"x0", false, range},
                 {"x1", false, range},
                 {},
                 1};
  Series points = {"area in proportion to probability", red_ink, Mark::dots};
  points.curves.push_back(spots_of(quantizer.points));
  const double most = std::ranges::max(quantizer.probabilities);
  const double largest = std::min(7.0, 60 / std::sqrt(quantizer.points.rows()));
  for (const double probability : quantizer.probabilities) {
    points.radii.push_back(std::max(largest * std::sqrt(probability / most), 0.6));
  }
  if (dimensions == 2) {
    std::vector<Place> sites;
    for (const chart::Spot& spot : points.curves[0]) sites.push_back({spot[0], spot[1]});
    Series walls = {"", grey_ink, Mark::thin_line};
    for (const auto& edge : voronoi_edges(sites, {range[0], range[0]}, {range[1], range[1]})) {
      Curve& curve = walls.curves.emplace_back();
      for (const Place place : edge) curve.push_back({place.x, place.y});
    }
    panel.series.push_back(walls);
  }
  panel.series.push_back(points);
  return panel;
}

Curve by_size(const std::vector<Quantizer>& quantizers, const std::vector<double>& values) {
  Curve curve;
  for (std::size_t i = 0; i < values.size(); ++i) {
    curve.push_back({static_cast<double>(quantizers[i].points.rows()), values[i]});
  }
  return curve;
}

// The power law through the curve's last spot.
Series power_law(const Curve& curve, std::size_t dimensions) {
  const double power = -2 / static_cast<double>(dimensions);
  const auto [x, y] = curve.back();
  return {fmt::format("slope {:.3g}", power),
          grey_ink,
          Mark::thin_line,
          {{{curve[0][0], y * std::pow(curve[0][0] / x, power)}, {x, y}}}};
}

}  // namespace

std::string ordering_svg(const OrderingFindings& found) {
  const Panel times = {"From a random start",
                       {"step"},
                       {"share of runs in order", false, {{-0.05, 1.05}}},
                       {{"", blue_ink, Mark::line, {share_done(found.times, found.trials.runs)}}}};
  const ExitsAtRate& gentlest =
      *std::find_if(found.exits.begin(), found.exits.end() - 1,
                    [](const ExitsAtRate& exits) { return !exits.grid.times.empty(); });
  return chart::panels_svg(
      fmt::format("Ordering of a chain of {} units, at the rate {}", found.chain.units,
                  found.trials.rate),
      "A chain on a line falls into order and stays there. A grid in the plane can always leave.",
      {trace_panel(found.trace), times,
       grid_panel(gentlest.grid.example, found.grid_side.units, gentlest.trials.rate),
       exits_panel(found)});
}

std::string gain_text(Gain gain) {
  return gain.falls ? fmt::format("{}/({} + t)", gain.size, 2 * gain.size)
                    : fmt::format("{:.6g}", gain.size);
}

std::string equilibrium_svg(const EquilibriumFindings& found) {
  Curve spectrum;
  double highest = 0;
  for (const std::complex<double> value : found.eigenvalues) {
    spectrum.push_back({value.real(), value.imag()});
    highest = std::max({highest, value.imag(), -value.real() / 4});
  }
  std::vector<Panel> panels = {
      cells_on_line("The equilibrium m*", found.chain.density, found.weights),
      {"The Jacobian's eigenvalues",
       {"real part"},
       {"imaginary part"},
       {{"stable to the left", grey_ink, Mark::thin_line, {{{0, -highest}, {0, highest}}}},
        {"", red_ink, Mark::dots, {spectrum}}}}};
  if (!found.approaches.empty()) {
    for (const Panel& panel : simulation_panels(found)) panels.push_back(panel);
  }
  return chart::panels_svg(
      fmt::format("Equilibrium of a chain of {}, k = {}, {} density",
                  counted(found.chain.units, "unit"), found.chain.neighbours,
                  name_of(found.chain.density)),
      "Each weight rests at the mean of the inputs in the cells of its neighbourhood.", panels);
}

std::string stability_svg(std::size_t units, double threshold,
                          const std::vector<Strip::Folding>& foldings) {
  Curve growths;
  Curve bends;
  for (const Strip::Folding& folding : foldings) {
    growths.push_back({folding.height, folding.growth});
    bends.push_back({folding.height, folding.bend.mean});
  }
  const auto height_of = [](const chart::Spot& spot) { return spot[1]; };
  const auto marked = [&](std::string title, std::string name, const Curve& curve) {
    const auto extremes = std::ranges::minmax(curve, {}, height_of);
    const Curve upright = {{threshold, std::min(extremes.min[1], 0.0)},
                           {threshold, std::max(extremes.max[1], 0.0)}};
    const Curve level = {{curve.front()[0], 0}, {curve.back()[0], 0}};
    return Panel{std::move(title),
                 {"height H"},
                 {std::move(name)},
                 {{"", grey_ink, Mark::thin_line, {level}},
                  {fmt::format("threshold {:.4g}", threshold), red_ink, Mark::thin_line, {upright}},
                  {"", blue_ink, Mark::line_and_dots, {curve}}}};
  };
  std::vector<Panel> panels = {marked("The mean ODE", "growth of a small bend", growths),
                               marked("The online rule", "bend, as a share of H", bends),
                               strip_panel(foldings.front())};
  if (foldings.size() > 1) panels.push_back(strip_panel(foldings.back()));
  return chart::panels_svg(fmt::format("A chain of {} units in the strip [0, 1] x [0, H]", units),
                           "It lies straight in a thin strip, and folds to fill a thick one.",
                           panels);
}

std::string magnification_svg(const std::vector<std::vector<Spread>>& spreads) {
  const Chain& longest = spreads[0].back().chain;
  Panel law = {fmt::format("The middle of a chain of {} units", longest.units),
               {"density of the inputs", true},
               {"density of the points", true}};
  Panel exponents = {"The exponent, by the chain's length", {"units", true}, {"exponent"}};
  Panel distances = {
      "Distance from the inputs' distribution", {"units", true}, {"Kolmogorov distance", true}};
  Series claims = {"claimed", grey_ink, Mark::thin_line};
  for (const std::vector<Spread>& list : spreads) {
    const std::size_t neighbours = list[0].chain.neighbours;
    const std::string name = fmt::format("k = {}", neighbours);
    const std::string ink = ink_of(law.series.size());
    const auto by_units = [&](double Spread::*value) {
      Curve curve;
      for (const Spread& each : list) {
        curve.push_back({static_cast<double>(each.chain.units), each.*value});
      }
      return curve;
    };
    const Spacing spacing = spacing_of(longest.density, list.back().weights);
    law.series.push_back(
        {name, ink, Mark::dots, {curve_of(spacing.input_density, spacing.point_density)}});
    const Curve measured = by_units(&Spread::exponent);
    exponents.series.push_back({name, ink, Mark::line_and_dots, {measured}});
    claims.curves.push_back({{measured.front()[0], claimed_exponent(neighbours)},
                             {measured.back()[0], claimed_exponent(neighbours)}});
    distances.series.push_back(
        {name + ", weighted", ink, Mark::line_and_dots, {by_units(&Spread::weighted_distance)}});
    distances.series.push_back(
        {name + ", unweighted", ink, Mark::thin_line, {by_units(&Spread::unweighted_distance)}});
  }
  exponents.series.push_back(claims);
  return chart::panels_svg(
      fmt::format("Magnification, {} density", name_of(longest.density)),
      "The points follow a power of the inputs' density. Weighted, they follow the density itself.",
      {law, exponents, distribution_panel(spreads[0][0]), distances});
}

std::string quantizer_svg(Density density, const std::vector<Quantizer>& quantizers) {
  const Matrix<double>& points = quantizers.back().points;
  std::vector<double> distortions(quantizers.size());
  std::ranges::transform(quantizers, distortions.begin(), &Quantizer::distortion);
  const Curve falling = by_size(quantizers, distortions);
  const Panel cells = cells_in_space(density, quantizers.back());
  return chart::panels_svg(
      fmt::format("{} for the {} density in {}", counted(points.rows(), "point"), name_of(density),
                  counted(points.columns(), "dimension")),
      "Each point is the mean of its cell. The distortion falls as the points to the power −2/d.",
      {cells,
       {"Quantizers of other sizes",
        {"points", true},
        {"distortion", true},
        {power_law(falling, points.columns()), {"", blue_ink, Mark::line_and_dots, {falling}}},
        cells.aspect}});
}

std::string integration_svg(const Integral& wanted, const std::vector<Quantizer>& quantizers,
                            const std::vector<double>& errors,
                            const std::vector<double>& monte_carlo_errors) {
  const Curve quantized = by_size(quantizers, errors);
  const Panel cells = cells_in_space(wanted.density, quantizers.back());
  return chart::panels_svg(
      fmt::format("The mean of {} under the {} density in {}", quote(name_of(wanted.integrand)),
                  name_of(wanted.density), counted(wanted.dimensions, "dimension")),
      "For a smooth function the error falls as n^(−2/d), and Monte Carlo's as n^(−1/2).",
      {{"The error",
        {"points", true},
        {"error", true},
        {power_law(quantized, wanted.dimensions),
         {"quantization", blue_ink, Mark::line_and_dots, {quantized}},
         {"Monte Carlo", red_ink, Mark::line_and_dots, {by_size(quantizers, monte_carlo_errors)}}},
        cells.aspect},
       cells});
}

}  // namespace tessom::theory
