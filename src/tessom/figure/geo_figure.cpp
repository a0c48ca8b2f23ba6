#include "tessom/figure/geo_figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <set>
#include <span>
#include <utility>

#include "tessom/core/text.h"
#include "tessom/figure/axes.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/replay.h"
#include "tessom/figure/sheet.h"
#include "tessom/geo/barriers.h"
#include "tessom/geometry/geometry.h"
#include "tessom/geometry/places.h"
#include "tessom/model/imputation.h"

namespace tessom {
namespace {

constexpr Pixel ground_corner = {72, 84};
constexpr Pixel ground_room = {820, 760};
constexpr std::size_t most_row_dots = 20'000;

// The middle of the widest stretch of longitudes with no place in it.
double emptiest_meridian(std::span<const Place> places) {
  std::vector<double> longitudes;
  for (const Place place : places) longitudes.push_back(std::remainder(place.x, 360));
  std::ranges::sort(longitudes);
  double before = longitudes.back() - 360;
  double widest = 0;
  double middle = -180;
  for (const double longitude : longitudes) {
    if (longitude - before > widest) {
      widest = longitude - before;
      middle = before + widest / 2;
    }
    before = longitude;
  }
  return middle;
}

std::string degrees_text(double value, char positive, char negative) {
  const bool has_side = value != 0 && std::abs(value) != 180;
  return fmt::format("{:.8g}°{}", std::abs(value),
                     std::string(has_side ? 1 : 0, value > 0 ? positive : negative));
}

// A window on the plane or the globe, north up. Longitudes are narrowed by the cosine of the middle
// latitude, and run on past ±180° where the places lie on both sides of it.
class GroundView {
 public:
  // Shows all of `places`, from `corner` and within `room`.
  GroundView(std::span<const Place> places, Coordinates coordinates, Pixel corner, Pixel room)
      : is_round_(coordinates == Coordinates::lonlat), corner_(corner) {
    if (is_round_) cut_ = emptiest_meridian(places);

    Box box;
    for (const Place place : places) box.add(unwrapped(place));
    least_ = box.least;
    greatest_ = box.greatest;
    const double extent = std::max(greatest_.x - least_.x, greatest_.y - least_.y);
    const double farthest = std::max({std::abs(least_.x), std::abs(least_.y), 1e-3});
    const double border = extent > 1e-9 * farthest ? 0.08 * extent : 1e-3 * farthest;
    least_ = {least_.x - border, least_.y - border};
    greatest_ = {greatest_.x + border, greatest_.y + border};
    double narrowing = 1;
    if (is_round_) {
      least_ = {std::max(least_.x, cut_), std::max(least_.y, -90.0)};
      greatest_ = {std::min(greatest_.x, cut_ + 360), std::min(greatest_.y, 90.0)};
      narrowing = std::max(std::cos((least_.y + greatest_.y) * std::numbers::pi / 360), 0.1);
    }
    const double scale = std::min(room[0] / (narrowing * (greatest_.x - least_.x)),
                                  room[1] / (greatest_.y - least_.y));
    scale_ = {narrowing * scale, scale};
  }

  Pixel size() const {
    return {(greatest_.x - least_.x) * scale_[0], (greatest_.y - least_.y) * scale_[1]};
  }

  Pixel pixel(Place place) const { return projected(unwrapped(place)); }

  void draw_regions(Svg& svg, const Barriers& barriers, const Paint& paint) const {
    for (const Polygon& polygon : barriers.polygons_in(least_, greatest_)) {
      std::vector<std::vector<Pixel>> rings;
      for (const Ring& ring : polygon) {
        std::vector<Pixel>& pixels = rings.emplace_back();
        for (const Place place : ring) {
          // Detail finer than a third of a pixel would only make the file large.
          const Pixel at = projected(place);
          if (pixels.empty() ||
              std::hypot(at[0] - pixels.back()[0], at[1] - pixels.back()[1]) > 0.3) {
            pixels.push_back(at);
          }
        }
      }
      svg.area(rings, paint);
    }
  }

  void add_path(std::span<const Place> places, Strokes& lines) const {
    std::vector<Pixel> line;
    for (const Place place : places) {
      const Pixel at = pixel(place);
      const bool crosses_cut =
          is_round_ && !line.empty() && std::abs(at[0] - line.back()[0]) > 180 * scale_[0];
      if (crosses_cut) lines.push_back(std::exchange(line, {}));
      line.push_back(at);
    }
    lines.push_back(std::move(line));
  }

  void draw_frame(Svg& svg) const {
    const Paint ink = {.stroke = "#555"};
    svg.rectangle(corner_, size(), ink);
    for (const double x : round_marks(least_.x, greatest_.x, size()[0])) {
      const Pixel at = projected({x, least_.y});
      svg.polyline(std::array{at, Pixel{at[0], at[1] + 4}}, ink);
      svg.text({at[0], at[1] + 17},
               is_round_ ? degrees_text(std::remainder(x, 360), 'E', 'W')
                         : fmt::format("{:.10g}", x + 0),
               {11, "middle"});
    }
    for (const double y : round_marks(least_.y, greatest_.y, size()[1])) {
      const Pixel at = projected({least_.x, y});
      svg.polyline(std::array{at, Pixel{at[0] - 4, at[1]}}, ink);
      svg.text({at[0] - 7, at[1] + 4},
               is_round_ ? degrees_text(y, 'N', 'S') : fmt::format("{:.10g}", y + 0), {11, "end"});
    }
  }

 private:
  Place unwrapped(Place place) const {
    if (is_round_) place.x -= 360 * std::floor((place.x - cut_) / 360);
    return place;
  }

  Pixel projected(Place place) const {
    return {corner_[0] + (place.x - least_.x) * scale_[0],
            corner_[1] + (greatest_.y - place.y) * scale_[1]};
  }

  bool is_round_;
  double cut_ = -180;  // Longitudes run from here for 360°.
  Place least_;
  Place greatest_;
  Pixel corner_;
  Pixel scale_ = {};
};

struct GroundPaints {
  Paint region = {"#e3dcc8", "#a39a7e", 0.6};
  Paint row = {"#9fb0c4"};
  Paint link = {"none", "#333", 0.8};
  Paint prototype = {"#d55e00", "#fff", 0.8};
};

std::vector<Place> rows_on_ground(const Map& map, const GroundMesh& mesh, const Table& table) {
  Preparation unscaled = without_scaling(map.preparation);
  if (mesh.is_swapped) std::swap(unscaled.features[0], unscaled.features[1]);
  std::vector<Place> rows = places_of(table, unscaled, mesh.coordinates);
  std::erase_if(rows, has_missing);
  return rows;
}

// One dot stands for all the rows under it, on a grid that grows until the dots are few enough.
void draw_row_dots(Svg& svg, const GroundView& view, const std::vector<Place>& rows,
                   const Paint& paint) {
  std::vector<Pixel> dots;
  for (int cell = 1; cell == 1 || dots.size() > most_row_dots; cell *= 2) {
    std::set<Pixel> taken;
    dots.clear();
    for (const Place row : rows) {
      const Pixel at = view.pixel(row);
      if (taken.insert({std::floor(at[0] / cell), std::floor(at[1] / cell)}).second) {
        dots.push_back(at);
      }
    }
  }
  for (const Pixel& dot : dots) svg.circle(dot, 1.6, paint);
}

// Returns where it ends.
double draw_ground_legend(Svg& svg, const GroundPaints& paints, bool has_regions,
                          std::size_t rows) {
  constexpr double y = 60;
  double x = ground_corner[0];
  const auto name = [&](const std::string& text) {
    svg.text({x + 20, y + 4}, text, {12});
    x += 36 + text_width(text, {12});
  };
  svg.circle({x + 7, y}, 4, paints.prototype);
  name("prototype");
  svg.polyline(std::array{Pixel{x, y}, Pixel{x + 14, y}}, paints.link);
  name(has_regions ? "link, by its shortest path" : "link");
  if (rows > 0) {
    svg.circle({x + 7, y}, 2.5, paints.row);
    name(counted_in_full(rows, "row"));
  }
  if (has_regions) {
    svg.rectangle({x, y - 6}, {14, 12}, paints.region);
    name("forbidden");
  }
  return x;
}

Strokes links_on_ground(const GroundView& view, const GroundMesh& mesh) {
  Strokes lines;
  for (const GroundMesh::Way& way : mesh.ways) view.add_path(way.path.places, lines);
  return lines;
}

// Returns the picture's size. `mark_unit` draws each prototype of a single frame.
Pixel draw_ground_scene(Svg& svg, const Map& map, const Table* table,
                        const std::vector<GroundMesh>& frames,
                        const std::function<void(Pixel, Unit, Paint)>& mark_unit) {
  const GroundMesh& last = frames.back();
  const std::vector<Place> rows = table ? rows_on_ground(map, last, *table) : std::vector<Place>();
  std::vector<Place> shown = rows;
  for (const GroundMesh& mesh : frames) {
    shown.insert(shown.end(), mesh.prototypes.begin(), mesh.prototypes.end());
  }
  for (const GroundMesh::Way& way : last.ways) {
    shown.insert(shown.end(), way.path.places.begin(), way.path.places.end());
  }
  const GroundView view(shown, last.coordinates, ground_corner, ground_room);

  GroundPaints paints;
  if (has_coast(map)) view.draw_regions(svg, *map.geometry->coast(), paints.region);
  draw_row_dots(svg, view, rows, paints.row);
  std::vector<Strokes> links;
  std::vector<Strokes> dots;
  for (const GroundMesh& mesh : frames) {
    links.push_back(links_on_ground(view, mesh));
    Strokes& own = dots.emplace_back();
    for (const Place place : mesh.prototypes) own.push_back({view.pixel(place)});
  }
  svg.strokes(links, paints.link, Motion::jumps);
  if (frames.size() > 1) {
    svg.strokes(dots,
                {"none", paints.prototype.fill, 1.6 * prototype_radius(last.prototypes.size())},
                Motion::jumps);
  } else {
    const std::vector<std::string> colours = cluster_colours(map);
    if (colours.size() > 1) paints.prototype = {"#fff", "#222", 0.8};
    for (Unit unit = 0; unit < last.prototypes.size(); ++unit) {
      Paint paint = paints.prototype;
      if (colours.size() > 1) paint.fill = colours[map.clusters[unit]];
      mark_unit(dots[0][unit][0], unit, paint);
    }
    const std::vector<Unit> homes = cluster_homes(map);
    for (std::size_t i = 0; homes.size() > 1 && i < homes.size(); ++i) {
      const Pixel at = dots[0][homes[i]][0];
      draw_cluster_number(svg, {at[0] + 11, at[1] - 11}, i, 9);
    }
  }
  view.draw_frame(svg);
  const double legend_end = draw_ground_legend(svg, paints, has_coast(map), rows.size());
  return {std::max(ground_corner[0] + view.size()[0], legend_end) + 32,
          ground_corner[1] + view.size()[1] + 40};
}

std::string ground_document(const Map& map, const Table* table,
                            const std::vector<GroundMesh>& frames) {
  const std::vector<std::string> names = map.preparation.feature_names();
  const bool is_still = frames.size() == 1;
  Sheet sheet(fmt::format("How the map {} in {} and {}", is_still ? "lies" : "unfolded",
                          printable(names[0]), printable(names[1])),
              "");
  const auto mark_unit = [&](Pixel at, Unit unit, Paint paint) {
    const Place place = frames[0].prototypes[unit];
    paint.tip = fmt::format("unit {}: {:.7g}, {:.7g}", unit, place.x, place.y);
    sheet.svg().circle(at, 1.15 * prototype_radius(map.lattice.units()), paint);
  };
  const Pixel size = draw_ground_scene(sheet.svg(), map, table, frames, mark_unit);
  sheet.picture_takes({size[0] - Sheet::corner[0] - 24, size[1] - Sheet::corner[1] - 16});
  if (is_still && cluster_count(map.clusters) > 1) sheet.add_clusters(map, 0);
  return sheet.document();
}

}  // namespace

double prototype_radius(std::size_t units) {
  return std::clamp(50 / std::sqrt(static_cast<double>(units)), 1.5, 4.5);
}

std::string geo_svg(const Map& map, const Table* table) {
  return ground_document(map, table, {ground_mesh(map, "a picture of the ground")});
}

bool has_coast(const Map& map) {
  return map.geometry->coast() != nullptr;
}

std::string geo_animation_svg(const Map& map, const Table& table, std::size_t stages,
                              std::size_t threads) {
  std::vector<GroundMesh> frames;
  const auto keep = [&](double time, const Map& so_far) {
    if (time == 0) frames.clear();
    frames.push_back(ground_mesh(so_far, "an animation on the ground"));
  };
  replay(map, table, stages, keep, threads);
  return ground_document(map, &table, frames);
}

std::string geo_element(const Map& map, const Table& table) {
  Svg svg;
  const auto mark_unit = [&](Pixel at, Unit unit, const Paint& paint) {
    svg.circle(at, 1.7 * prototype_radius(map.lattice.units()),
               {.fill = paint.fill, .stroke = "#222", .stroke_width = 0.8, .unit = unit});
  };
  const Pixel size = draw_ground_scene(svg, map, &table, {ground_mesh(map, "a report")}, mark_unit);
  return svg.element(size);
}

}  // namespace tessom
