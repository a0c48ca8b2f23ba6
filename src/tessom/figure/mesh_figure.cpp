#include "tessom/figure/mesh_figure.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "tessom/cluster/row_sample.h"
#include "tessom/core/fail.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/text.h"
#include "tessom/figure/axes.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/geo_figure.h"
#include "tessom/figure/replay.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/voronoi.h"
#include "tessom/geo/regions.h"
#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

constexpr std::size_t most_mesh_rows = 5000;
constexpr std::size_t most_frames = 30;
constexpr std::size_t most_animated_units = 10'000;
constexpr const char* mesh_row_colour = "#9aa3b2";
constexpr const char* mesh_cell_colour = "#c9c9c9";
constexpr const char* mesh_link_colour = "#333";
constexpr const char* mesh_unit_colour = "#d55e00";

// The plane in which a map and its rows are drawn: its two features, or else the first two
// principal axes of its prototypes. One feature is drawn against the place on the lattice.
class DataPlane {
 public:
  // Borrows the map.
  explicit DataPlane(const Map& map) : map_(&map), prototypes_(coordinates_of(map)) {
    if (is_projected()) principal_ = principal_axes(Samples(prototypes_), 2);
  }

  bool is_projected() const {
    return prototypes_.columns() > 2 || map_->preparation.is_relational();
  }

  // Whether nothing is lost, so that the nearest prototype in the plane is the winner.
  bool is_whole() const { return prototypes_.columns() == 2 && !is_projected(); }

  // A missing value takes the value of the unit's prototype.
  Place place(std::span<const float> values, Unit unit) const {
    const auto known = [&](std::size_t k) -> double {
      return std::isnan(values[k]) ? prototypes_(unit, k) : values[k];
    };
    if (values.size() == 1 && !is_projected()) return {known(0), map_->lattice.position(unit)[0]};
    if (is_whole()) return {known(0), known(1)};
    std::array<double, 2> along = {};
    for (std::size_t i = 0; i < principal_.deviations.size(); ++i) {
      for (std::size_t k = 0; k < values.size(); ++k) {
        along.at(i) += (known(k) - principal_.mean[k]) * principal_.directions(i, k);
      }
    }
    return {along[0], along[1]};
  }

  std::vector<Place> places(const Map& map) const {
    const Matrix<float> prototypes = coordinates_of(map);
    std::vector<Place> all(prototypes.rows());
    for (Unit unit = 0; unit < all.size(); ++unit) all[unit] = place(prototypes.row(unit), unit);
    return all;
  }

  // Holds all of `places`, with a border.
  std::array<Axis, 2> axes_around(std::span<const Place> places) const {
    std::array<Axis, 2> axes = {axis(0), axis(1)};
    for (const std::size_t i : {0U, 1U}) {
      const auto coordinate = i == 0 ? &Place::x : &Place::y;
      const auto [low, high] = std::ranges::minmax(places, {}, coordinate);
      const double width = high.*coordinate - low.*coordinate;
      const double border = width > 0 ? 0.05 * width : 0.5 + 1e-6 * std::abs(low.*coordinate);
      axes.at(i).least = low.*coordinate - border;
      axes.at(i).greatest = high.*coordinate + border;
    }
    return axes;
  }

 private:
  static Matrix<float> coordinates_of(const Map& map) {
    return map.geometry->cloud(map.points(), {}, {}, 1).prototypes;
  }

  Axis axis(std::size_t index) const {
    if (is_projected()) return {index == 0 ? "first principal axis" : "second principal axis"};
    if (index == prototypes_.columns()) return {"grid_x"};
    std::vector<Feature> varying = map_->preparation.features;
    std::erase_if(varying, [](const Feature& each) { return each.is_constant; });
    const Feature feature = varying[index];
    const bool is_root = map_->preparation.scaling == Scaling::hellinger;
    const auto to_marks = [feature](double position) {
      return feature.value(feature.unprepared(position));
    };
    const auto from_marks = [feature](double mark) {
      return (feature.measure(mark) - feature.centre) / feature.divisor * feature.weight;
    };
    return {.name = (is_root ? "root of the share of " : "") + printable(feature.name()),
            .to_marks = to_marks,
            .from_marks = from_marks,
            .is_logarithmic = feature.is_curved()};
  }

  const Map* map_;
  Matrix<float> prototypes_;
  PrincipalAxes principal_;
};

struct MeshRows {
  std::vector<Place> places = {};
  std::size_t all = 0;
};

MeshRows mesh_rows(const Map& map, const DataPlane& plane, const Table& table,
                   std::size_t threads) {
  const auto [rows, placement] =
      prepare_and_place(map, table, {.runners_up = false, .threads = threads});
  MeshRows shown = {.all = placement.counted_rows()};
  for (const std::size_t row : sampled_rows(placement, most_mesh_rows)) {
    shown.places.push_back(plane.place(rows.dense_row(row), placement.winners[row]));
  }
  return shown;
}

// Both axes have one scale where they can, so that distances and cells look as they are.
Axes mesh_axes(Sheet& sheet, const std::array<Axis, 2>& axes) {
  const Pixel spans = {axes[0].greatest - axes[0].least, axes[1].greatest - axes[1].least};
  const double scale = std::min(Sheet::room[0] / spans[0], 620 / spans[1]);
  const Pixel size = {std::max(scale * spans[0], 300.0), std::max(scale * spans[1], 240.0)};
  sheet.picture_takes({Axes::before[0] + size[0], size[1] + Axes::after[1] + 8});
  return {axes[0], axes[1], {Sheet::corner[0] + Axes::before[0], Sheet::corner[1] + 8}, size};
}

std::vector<Pixel> pixels_on(const Axes& axes, const std::vector<Place>& places) {
  std::vector<Pixel> pixels(places.size());
  std::ranges::transform(places, pixels.begin(), [&](Place at) { return axes.pixel(at.x, at.y); });
  return pixels;
}

Strokes links_through(const Lattice& lattice, const std::vector<Pixel>& units) {
  Strokes lines;
  for (const auto& [a, b] : lattice.links()) lines.push_back({units[a], units[b]});
  return lines;
}

// Returns the swatches of the legend.
std::vector<Swatch> draw_mesh_rows(Svg& svg, const Axes& axes, const MeshRows& rows) {
  svg.strokes({as_dots(pixels_on(axes, rows.places))},
              {.stroke = mesh_row_colour, .stroke_width = rows.places.size() > 1000 ? 3.0 : 5.0});
  std::vector<Swatch> swatches = {{mesh_link_colour, "link", true}};
  if (rows.all == 0) return swatches;
  const std::string some =
      rows.places.size() < rows.all ? fmt::format("{} of ", rows.places.size()) : "";
  swatches.push_back({mesh_row_colour, some + counted_in_full(rows.all, "row")});
  return swatches;
}

}  // namespace

std::string mesh_svg(const Map& map, const Table* table, std::size_t threads) {
  if (has_coast(map)) return geo_svg(map, table);
  const DataPlane plane(map);
  const MeshRows rows = table ? mesh_rows(map, plane, *table, threads) : MeshRows();
  const std::vector<Place> units = plane.places(map);
  std::vector<Place> shown = rows.places;
  shown.insert(shown.end(), units.begin(), units.end());
  const std::array<Axis, 2> sides = plane.axes_around(shown);

  Sheet sheet("How the map lies in the data",
              plane.is_projected()
                  ? "Seen along the directions in which it spreads most, so it may seem to fold."
                  : "Each prototype is linked to its neighbours on the lattice.");
  Svg& svg = sheet.svg();
  const Axes axes = mesh_axes(sheet, sides);
  std::vector<Swatch> swatches = draw_mesh_rows(svg, axes, rows);
  if (plane.is_whole() && map.training.metric == Metric::euclidean) {
    Strokes cells;
    for (const std::vector<Place>& edge : voronoi_edges(units, {sides[0].least, sides[1].least},
                                                        {sides[0].greatest, sides[1].greatest})) {
      cells.push_back(pixels_on(axes, edge));
    }
    svg.strokes({cells}, {.stroke = mesh_cell_colour});
    swatches.push_back({mesh_cell_colour, "edge of a Voronoi cell", true});
  }
  const std::vector<Pixel> pixels = pixels_on(axes, units);
  svg.strokes({links_through(map.lattice, pixels)},
              {.stroke = mesh_link_colour, .stroke_width = 0.8});
  const std::vector<std::string> colours = cluster_colours(map);
  for (std::size_t unit = 0; unit < pixels.size(); ++unit) {
    const bool has_cluster = !map.clusters.empty();
    svg.circle(pixels[unit], prototype_radius(pixels.size()),
               {has_cluster ? colours[map.clusters[unit]] : mesh_unit_colour, mesh_link_colour, 0.6,
                fmt::format("unit {}", unit)});
  }
  if (map.clusters.empty()) swatches.push_back({mesh_unit_colour, "prototype"});
  axes.draw(svg);
  sheet.add_swatches("", swatches);
  sheet.add_clusters(map, 0);
  return sheet.document();
}

std::string animation_svg(const Map& map, const Table& table, std::size_t threads) {
  if (map.lattice.units() > most_animated_units) {
    fail("the limit for an animation is {} units", most_animated_units);
  }
  if (has_coast(map)) return geo_animation_svg(map, table, most_frames, threads);
  const DataPlane plane(map);
  const MeshRows rows = mesh_rows(map, plane, table, threads);
  std::vector<Place> shown = rows.places;
  std::vector<std::vector<Place>> frames;
  const auto keep = [&](double /*time*/, const Map& so_far) {
    frames.push_back(plane.places(so_far));
    shown.insert(shown.end(), frames.back().begin(), frames.back().end());
  };
  replay(map, table, most_frames, keep, threads);

  Sheet sheet("How the map unfolded",
              "A still picture shows the end of its training. As SVG, a browser plays all of it.");
  const Axes axes = mesh_axes(sheet, plane.axes_around(shown));
  std::vector<Swatch> swatches = draw_mesh_rows(sheet.svg(), axes, rows);
  std::vector<Strokes> links;
  std::vector<Strokes> dots;
  for (const std::vector<Place>& frame : frames) {
    links.push_back(links_through(map.lattice, pixels_on(axes, frame)));
    dots.push_back(as_dots(pixels_on(axes, frame)));
  }
  sheet.svg().strokes(links, {.stroke = mesh_link_colour, .stroke_width = 0.8});
  sheet.svg().strokes(dots, {.stroke = mesh_unit_colour,
                             .stroke_width = 1.6 * prototype_radius(map.lattice.units())});
  axes.draw(sheet.svg());
  swatches.push_back({mesh_unit_colour, "prototype"});
  sheet.add_swatches("", swatches);
  return sheet.document();
}

}  // namespace tessom
