#include "tessom/figure/mesh_figure.h"

#include <algorithm>

#include "tessom/cluster/row_sample.h"
#include "tessom/core/fail.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/data_plane.h"
#include "tessom/figure/geo_figure.h"
#include "tessom/figure/replay.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/voronoi.h"

namespace tessom {
namespace {

constexpr std::size_t most_mesh_rows = 5000;
constexpr std::size_t most_frames = 30;
constexpr std::size_t most_animated_units = 10'000;
constexpr std::string_view mesh_row_colour = "#9aa3b2";
constexpr std::string_view mesh_cell_colour = "#c9c9c9";
constexpr std::string_view mesh_link_colour = "#333";
constexpr std::string_view mesh_unit_colour = "#d55e00";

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
    shown.places.push_back(plane.place(rows.values.row(row), placement.winners[row]));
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
              {.stroke = std::string(mesh_row_colour),
               .stroke_width = rows.places.size() > 1000 ? 3.0 : 5.0});
  std::vector<Swatch> swatches = {{std::string(mesh_link_colour), "link", true}};
  if (rows.all == 0) return swatches;
  const std::string some =
      rows.places.size() < rows.all ? fmt::format("{} of ", rows.places.size()) : "";
  swatches.push_back({std::string(mesh_row_colour), some + counted_in_full(rows.all, "row")});
  return swatches;
}

}  // namespace

std::string mesh_svg(const Map& map, const Table* table, std::size_t threads) {
  if (has_coast(map)) return geo_svg(map, table);
  const DataPlane plane(map);
  const MeshRows rows = table ? mesh_rows(map, plane, *table, threads) : MeshRows();
  const std::vector<Place> units = plane.places(map.prototypes);
  std::vector<Place> shown = rows.places;
  shown.insert(shown.end(), units.begin(), units.end());
  const std::array<Axis, 2> sides = plane.axes_around(shown);

  Sheet sheet("The " + describe(map.lattice.shape()) + " in the space of its data",
              map.prototypes.columns() > 2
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
    svg.strokes({cells}, {.stroke = std::string(mesh_cell_colour)});
    swatches.push_back({std::string(mesh_cell_colour), "edge of a Voronoi cell", true});
  }
  const std::vector<Pixel> pixels = pixels_on(axes, units);
  svg.strokes({links_through(map.lattice, pixels)},
              {.stroke = std::string(mesh_link_colour), .stroke_width = 0.8});
  for (std::size_t unit = 0; unit < pixels.size(); ++unit) {
    const bool has_cluster = !map.clusters.empty();
    svg.circle(pixels[unit], prototype_radius(pixels.size()),
               {has_cluster ? group_colour(map.clusters[unit]) : std::string(mesh_unit_colour),
                std::string(mesh_link_colour), 0.6, fmt::format("unit {}", unit)});
  }
  if (map.clusters.empty()) swatches.push_back({std::string(mesh_unit_colour), "prototype"});
  for (std::size_t i = 0; i < std::min<std::size_t>(cluster_count(map.clusters), 24); ++i) {
    swatches.push_back({group_colour(i), fmt::format("prototype in cluster {}", i)});
  }
  axes.draw(svg);
  sheet.add_swatches("", swatches);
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
    frames.push_back(plane.places(so_far.prototypes));
    shown.insert(shown.end(), frames.back().begin(), frames.back().end());
  };
  replay(map, table, most_frames, keep, threads);

  Sheet sheet("The " + describe(map.lattice.shape()) + " unfolding",
              "From the start of its training to the end. It plays in a web browser.");
  const Axes axes = mesh_axes(sheet, plane.axes_around(shown));
  std::vector<Swatch> swatches = draw_mesh_rows(sheet.svg(), axes, rows);
  std::vector<Strokes> links;
  std::vector<Strokes> dots;
  for (const std::vector<Place>& frame : frames) {
    links.push_back(links_through(map.lattice, pixels_on(axes, frame)));
    dots.push_back(as_dots(pixels_on(axes, frame)));
  }
  sheet.svg().strokes(links, {.stroke = std::string(mesh_link_colour), .stroke_width = 0.8});
  sheet.svg().strokes(dots, {.stroke = std::string(mesh_unit_colour),
                             .stroke_width = 1.6 * prototype_radius(map.lattice.units())});
  axes.draw(sheet.svg());
  swatches.push_back({std::string(mesh_unit_colour), "prototype"});
  sheet.add_swatches("", swatches);
  return sheet.document();
}

}  // namespace tessom
