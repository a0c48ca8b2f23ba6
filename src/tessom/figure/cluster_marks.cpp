#include "tessom/figure/cluster_marks.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>
#include <string>
#include <tuple>

#include "tessom/cluster/names.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/taken_space.h"

namespace tessom {
namespace {

// How many links lie between each unit and the edge of its cluster or of the map.
std::vector<double> depths_in_clusters(const Map& map) {
  const Lattice& lattice = map.lattice;
  std::size_t fullest = 0;
  for (Unit unit = 0; unit < lattice.units(); ++unit) {
    fullest = std::max(fullest, lattice.neighbours(unit).size());
  }
  std::vector<std::size_t> edge;
  for (Unit unit = 0; unit < lattice.units(); ++unit) {
    const auto is_own = [&](Unit other) { return map.clusters[other] == map.clusters[unit]; };
    const auto own = std::ranges::count_if(lattice.neighbours(unit), is_own);
    if (static_cast<std::size_t>(own) < fullest) edge.push_back(unit);
  }
  return lattice.links_from(edge);
}

// Greedy colouring. The first five colours are far apart. A later cluster takes, among the least
// used colours that no neighbour has, the one that is least like its neighbours'.
std::vector<std::size_t> cluster_hues(const Map& map) {
  constexpr std::size_t distinct_hues = 5;
  std::vector<std::set<Cluster>> earlier(cluster_count(map.clusters));
  for (const auto& [a, b] :
       earlier.size() > distinct_hues ? map.lattice.links() : std::vector<Link>()) {
    const auto [first, second] = std::minmax(map.clusters[a], map.clusters[b]);
    if (first != second) earlier[second].insert(first);
  }
  std::vector<std::size_t> hues;
  std::array<int, group_colour_count> uses = {};
  for (std::size_t cluster = 0; cluster < earlier.size(); ++cluster) {
    const auto merit = [&](std::size_t hue) {
      int nearest = INT_MAX;
      for (const Cluster other : earlier[cluster]) {
        nearest = std::min(nearest, colour_difference(hue, hues[other]));
      }
      return std::tuple(nearest > 0, -uses.at(hue), nearest);
    };
    std::size_t best = cluster < distinct_hues ? cluster : 0;
    for (std::size_t hue = 1; cluster >= distinct_hues && hue < group_colour_count; ++hue) {
      if (merit(hue) > merit(best)) best = hue;
    }
    hues.push_back(best);
    ++uses.at(best);
  }
  return hues;
}

double radius_of_numbers(const LatticeView& view, std::size_t clusters, double largest) {
  return clusters > 20 ? std::min(std::clamp(view.radius(), 7.0, 12.0), largest) : largest;
}

// On the home's tile, or on a neighbour in its cluster.
Pixel clearest_place(const LatticeView& view, const Map& map, Unit home,
                     const std::function<double(Unit, Pixel)>& hidden) {
  std::vector<Unit> units = {home};
  for (const Unit other : map.lattice.neighbours(home)) {
    if (map.clusters[other] == map.clusters[home]) units.push_back(other);
  }
  Pixel best = view.centre(home);
  double least = HUGE_VAL;
  const auto consider = [&](Unit unit, Pixel at) {
    if (const double cost = least > 0 ? hidden(unit, at) : least; cost < least) {
      least = cost;
      best = at;
    }
  };
  for (const Unit unit : units) consider(unit, view.centre(unit));
  for (const Unit unit : units) {
    const auto [x, y] = view.centre(unit);
    for (const Pixel& corner : view.corners(unit)) {
      consider(unit, {std::lerp(x, corner[0], 0.65), std::lerp(y, corner[1], 0.65)});
    }
  }
  return best;
}

}  // namespace

std::vector<std::string> cluster_colours(const Map& map, double paleness) {
  std::vector<std::string> colours;
  for (const std::size_t hue : cluster_hues(map)) colours.push_back(pale_colour(hue, paleness));
  return colours;
}

void fill_cluster_tiles(Svg& svg, const LatticeView& view, const Map& map, double paleness,
                        const std::vector<std::string>& tips) {
  const std::vector<std::string> colours = cluster_colours(map, paleness);
  view.draw_ground(svg);
  for (std::size_t unit = 0; unit < map.lattice.units(); ++unit) {
    view.draw_tile(svg, unit,
                   {.fill = colours.empty() ? shade(0.12) : colours[map.clusters[unit]],
                    .tip = tips.empty() ? "" : tips[unit]});
  }
}

void draw_cluster_tiles(Svg& svg, const LatticeView& view, const Map& map, double paleness,
                        const std::vector<std::string>& tips) {
  fill_cluster_tiles(svg, view, map, paleness, tips);
  if (!map.clusters.empty()) view.draw_borders(svg, map.clusters);
}

std::vector<Unit> cluster_homes(const Map& map) {
  if (map.clusters.empty()) return {};
  const std::vector<double> depths = depths_in_clusters(map);
  std::vector<std::vector<Unit>> deepest(cluster_count(map.clusters));
  for (Unit unit = 0; unit < map.clusters.size(); ++unit) {
    std::vector<Unit>& own = deepest[map.clusters[unit]];
    if (!own.empty() && depths[unit] > depths[own[0]]) own.clear();
    if (own.empty() || depths[unit] == depths[own[0]]) own.push_back(unit);
  }
  std::vector<Unit> homes(deepest.size());
  std::ranges::transform(deepest, homes.begin(), [](auto& own) { return own[own.size() / 2]; });
  return homes;
}

void draw_cluster_number(Svg& svg, Pixel at, std::size_t cluster, double radius) {
  svg.circle(at, radius, {"#1c2330", "#fff", radius / 9});
  svg.text({at[0], at[1] + 0.38 * radius}, std::to_string(cluster),
           {.size = 1.05 * radius, .anchor = "middle", .bold = true, .colour = "#fff"});
}

void draw_cluster_numbers(Svg& svg, const LatticeView& view, const Map& map,
                          double largest_radius) {
  const std::vector<Unit> homes = cluster_homes(map);
  const double radius = radius_of_numbers(view, homes.size(), largest_radius);
  for (std::size_t cluster = 0; cluster < homes.size(); ++cluster) {
    draw_cluster_number(svg, view.centre(homes[cluster]), cluster, radius);
  }
}

std::vector<Pixel> draw_cluster_numbers_aside(Svg& svg, const LatticeView& view, const Map& map,
                                              double largest_radius,
                                              const std::function<double(Unit, Pixel)>& hidden) {
  const std::vector<Unit> homes = cluster_homes(map);
  const double radius = radius_of_numbers(view, homes.size(), largest_radius);
  std::vector<Pixel> places(homes.size());
  for (std::size_t cluster = 0; cluster < homes.size(); ++cluster) {
    places[cluster] = clearest_place(view, map, homes[cluster], hidden);
    draw_cluster_number(svg, places[cluster], cluster, radius);
  }
  return places;
}

void draw_cluster_names(Svg& svg, const LatticeView& view, const Map& map, Pixel corner) {
  constexpr std::size_t most_named = 8;
  constexpr Lettering lettering = {.size = 12, .anchor = "middle", .bold = true};
  const std::vector<Unit> homes = cluster_homes(map);
  if (homes.size() < 2 || homes.size() > most_named) return;
  TakenSpace taken({corner[0] - 18, corner[1] - 18}, {view.size()[0] + 36, view.size()[1] + 36});
  for (const Unit home : homes) taken.take(view.centre(home), {14, 14});
  const std::vector<std::string> names = names_of_clusters(map);
  for (std::size_t cluster = 0; cluster < homes.size(); ++cluster) {
    const double width = std::clamp(text_width(names[cluster], lettering) - 1, 130.0, 215.0);
    const std::vector<std::string> lines = wrapped_names(names[cluster], width, lettering);
    Pixel half = {0, 3 + line_spacing * lettering.size * static_cast<double>(lines.size()) / 2};
    for (const std::string& line : lines) {
      half[0] = std::max(half[0], 4 + text_width(line, lettering) / 2);
    }
    for (const double side : {1.0, -1.0}) {
      const Pixel home = view.centre(homes[cluster]);
      const Pixel at = taken.within({home[0], home[1] + side * (16 + half[1])}, half);
      if (!taken.take(at, half)) continue;
      svg.rectangle({at[0] - half[0], at[1] - half[1]}, {2 * half[0], 2 * half[1]},
                    {"#fff", "#1c2330", 0.6});
      svg.text_lines({at[0], at[1] - half[1] + 14}, lines, lettering);
      break;
    }
  }
}

}  // namespace tessom
