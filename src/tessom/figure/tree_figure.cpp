#include "tessom/figure/tree_figure.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "tessom/cluster/medians.h"
#include "tessom/cluster/names.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/figure/chosen_features.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/feature_scale.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/spanning_tree.h"
#include "tessom/figure/tree_layout.h"
#include "tessom/geometry/geometry.h"
#include "tessom/preprocess/channels.h"

namespace tessom {
namespace {

// A page has room for so many stars, so a larger map is pooled to the size that FlowSOM uses.
constexpr std::size_t most_stars = 225;
constexpr std::size_t pooled_stars = 100;
constexpr std::size_t most_rays = 24;

struct Stars {
  SpanningTree tree;
  std::vector<std::size_t> features = {};
  std::vector<std::size_t> rows = {};  // Empty without rows.
  std::vector<std::size_t> units = {};
  Matrix<double> reach = {};  // From 0 to 1, for each feature and node.
  std::vector<Pixel> centres = {};
  std::vector<double> radii = {};
};

void measure_stars(const Map& map, const Table* table, const Placement* placement,
                   std::size_t threads, Stars& stars) {
  const SpanningTree& tree = stars.tree;
  const std::size_t nodes = tree.units.size();
  stars.units.resize(nodes);
  for (const std::size_t node : tree.node_of_unit) ++stars.units[node];
  Matrix<double> medians(nodes, map.preparation.features.size(), missing_value);
  if (table != nullptr) {
    stars.rows.resize(nodes);
    std::vector<std::size_t> node_of_row(table->rows, nodes);
    for (std::size_t row = 0; row < table->rows; ++row) {
      if (placement->counts(row)) {
        ++stars.rows[node_of_row[row] = tree.node_of_unit[placement->winners[row]]];
      }
    }
    medians = medians_of_sets(map, *table, *placement, node_of_row, nodes, threads);
  }
  const Matrix<double> prototypes = in_data_units(map);
  stars.reach = Matrix<double>(stars.features.size(), nodes);
  for (std::size_t i = 0; const std::size_t k : stars.features) {
    std::vector<double> values(nodes);
    for (std::size_t node = 0; node < nodes; ++node) {
      values[node] =
          std::isnan(medians(node, k)) ? prototypes(tree.units[node], k) : medians(node, k);
    }
    std::ranges::copy(shares_along_scale(map.preparation.features[k], values),
                      stars.reach.row(i++).begin());
  }
}

// Returns the picture's size.
Pixel place_stars(Stars& stars) {
  constexpr Pixel room = {1100, 900};
  constexpr double least_radius = 0.62;  // Of the largest, so that a rare population can be read.
  const SpanningTree& tree = stars.tree;
  stars.radii.assign(tree.units.size(), 1);
  const auto most = static_cast<double>(stars.rows.empty() ? 0 : std::ranges::max(stars.rows));
  for (std::size_t node = 0; node < stars.rows.size(); ++node) {
    const double share = share_along(static_cast<double>(stars.rows[node]), 0, most);
    stars.radii[node] = std::lerp(least_radius, 1, std::sqrt(share));
  }
  std::vector<double> lengths = tree.lengths;
  const double longest = std::ranges::max(lengths);
  for (std::size_t node = 0; node < lengths.size(); ++node) {
    const double gap = 0.1 + 0.8 * std::pow(share_along(lengths[node], 0, longest), 3);
    lengths[node] = stars.radii[node] + stars.radii[tree.parents[node]] + gap;
  }
  stars.centres = tree_layout(tree.parents, lengths, stars.radii);
  Pixel least = {};
  Pixel size = {};
  for (const std::size_t axis : {0U, 1U}) {
    const auto [low, high] =
        std::ranges::minmax(stars.centres, {}, [&](Pixel at) { return at[axis]; });
    least[axis] = low[axis] - 2;
    size[axis] = high[axis] + 2 - least[axis];
  }
  const double scale = std::clamp(std::min(room[0] / size[0], room[1] / size[1]), 19.0, 44.0);
  for (Pixel& at : stars.centres) {
    at = {Sheet::corner[0] + scale * (at[0] - least[0]),
          Sheet::corner[1] + scale * (at[1] - least[1])};
  }
  for (double& radius : stars.radii) radius *= scale;
  return {scale * size[0], scale * size[1]};
}

// Clockwise from the top.
Pixel on_star(Pixel centre, double radius, double turn) {
  const double angle = 2 * std::numbers::pi * turn;
  return {centre[0] + radius * std::sin(angle), centre[1] - radius * std::cos(angle)};
}

void draw_ray(Svg& svg, Pixel centre, double radius, std::size_t ray, std::size_t rays) {
  const std::size_t steps = 24 / rays + 1;
  std::vector<Pixel> corners = {centre};
  for (std::size_t step = 0; step <= steps; ++step) {
    const double turn = static_cast<double>(ray * steps + step) / static_cast<double>(rays * steps);
    corners.push_back(on_star(centre, radius, turn));
  }
  svg.polygon(corners, {group_colour(ray)});
}

std::string star_tip(const Map& map, const Stars& stars, std::size_t node, std::string_view noun) {
  const Unit unit = stars.tree.units[node];
  std::string tip = fmt::format("unit {}", unit);
  if (stars.units[node] > 1) tip += fmt::format(" and {} more", stars.units[node] - 1);
  if (!map.clusters.empty()) tip += fmt::format(", cluster {}", map.clusters[unit]);
  return stars.rows.empty() ? tip : tip + ": " + counted_in_full(stars.rows[node], noun);
}

void draw_stars(Svg& svg, const Map& map, const Stars& stars, std::string_view noun) {
  const std::size_t nodes = stars.centres.size();
  const std::vector<std::string> colours = cluster_colours(map, written_on);
  for (std::size_t node = 0; node < nodes && !map.clusters.empty(); ++node) {
    svg.circle(stars.centres[node], stars.radii[node] + 0.36 * std::ranges::max(stars.radii),
               {colours[map.clusters[stars.tree.units[node]]]});
  }
  Strokes edges;
  for (std::size_t node = 1; node < nodes; ++node) {
    edges.push_back({stars.centres[node], stars.centres[stars.tree.parents[node]]});
  }
  if (nodes > 1) svg.strokes({edges}, {.stroke = "#2b3445", .stroke_width = 1.6});
  for (std::size_t node = 0; node < nodes; ++node) {
    const Pixel centre = stars.centres[node];
    const double radius = 0.94 * stars.radii[node];
    svg.circle(centre, radius, {"#fff", "#5a6475", 0.7, star_tip(map, stars, node, noun)});
    for (std::size_t i = 0; i < stars.features.size(); ++i) {
      draw_ray(svg, centre, radius * std::lerp(0.06, 0.97, stars.reach(i, node)), i,
               stars.features.size());
    }
  }
}

// Each node's patch: the part of the tree that it can reach within its cluster, by its top node.
std::vector<std::size_t> patches_of_tree(const Map& map, const SpanningTree& tree) {
  const auto cluster_of = [&](std::size_t node) { return map.clusters[tree.units[node]]; };
  std::vector<std::size_t> patches(tree.units.size());
  for (std::size_t node = 0; node < patches.size(); ++node) {
    std::size_t top = node;
    while (top != 0 && cluster_of(tree.parents[top]) == cluster_of(node)) top = tree.parents[top];
    patches[node] = top;
  }
  return patches;
}

// A patch's number touches one of its stars, where it is farthest from the others.
void number_branches(Svg& svg, const Map& map, const Stars& stars) {
  constexpr double radius = 10;
  constexpr int directions = 16;
  if (map.clusters.empty()) return;
  std::vector<std::pair<Pixel, double>> taken;
  for (std::size_t node = 0; node < stars.centres.size(); ++node) {
    taken.emplace_back(stars.centres[node], stars.radii[node]);
  }
  const auto room_at = [&](Pixel at, std::size_t own) {
    double room = HUGE_VAL;
    for (std::size_t other = 0; other < taken.size(); ++other) {
      const auto& [centre, size] = taken[other];
      if (other != own) {
        room = std::min(room, std::hypot(at[0] - centre[0], at[1] - centre[1]) - size);
      }
    }
    return room;
  };
  const std::vector<std::size_t> patches = patches_of_tree(map, stars.tree);
  for (const std::size_t patch : std::set(patches.begin(), patches.end())) {
    std::pair<double, Pixel> best = {-HUGE_VAL, {}};
    for (std::size_t i = 0; i < directions * patches.size(); ++i) {
      const std::size_t node = i / directions;
      if (patches[node] != patch) continue;
      const Pixel at = on_star(stars.centres[node], stars.radii[node] + radius,
                               static_cast<double>(i) / directions);
      best = std::max(best, {room_at(at, node), at});
    }
    draw_cluster_number(svg, best.second, map.clusters[stars.tree.units[patch]], radius);
    taken.emplace_back(best.second, radius);
  }
}

void add_star_key(Sheet& sheet, const Map& map, const std::vector<std::size_t>& features) {
  const double radius = std::max(40.0, 4.5 * static_cast<double>(features.size()));
  std::vector<std::string> names;
  double margin = 0;
  for (const std::size_t k : features) {
    names.push_back(shortened(printable(map.preparation.features[k].name()), 24));
    margin = std::max(margin, text_width(names.back(), {12}) + 8);
  }
  const auto [left, top] = sheet.legend_corner();
  const Pixel centre = {left + margin + radius, top + 24 + radius};
  for (std::size_t i = 0; i < names.size(); ++i) {
    draw_ray(sheet.svg(), centre, radius, i, names.size());
    const double turn = (static_cast<double>(i) + 0.5) / static_cast<double>(names.size());
    const Pixel at = on_star(centre, radius + 9, turn);
    const char* const side = turn < 0.5 ? "start" : "end";
    sheet.svg().text({at[0], at[1] + 4}, names[i],
                     {12, 2 * i + 1 == names.size() ? "middle" : side});
  }
  sheet.legend_takes({2 * (margin + radius), 2 * (radius + 24)});
}

std::string tree_picture(const Map& map, const Table* table, const Placement* placement,
                         const std::vector<std::string>& features, std::size_t threads) {
  if (!map.geometry->has_means() || map.preparation.is_relational()) {
    fail("tree needs a map whose prototypes are rows of features");
  }
  const std::size_t units = map.lattice.units();
  const std::vector<double> hits = placement ? placement->hits(units) : std::vector(units, 1.0);
  Stars stars = {spanning_tree(map, hits, units > most_stars ? pooled_stars : units)};
  if (stars.tree.units.size() > most_tree_nodes) {
    fail("the limit for tree is {} separate patches of clusters", most_tree_nodes);
  }
  stars.features = chosen_features(map.preparation, features);
  const std::size_t all = stars.features.size();
  if (features.empty() && all > most_rays) {
    stars.features = telling_features(map, group_colour_count);
  }
  measure_stars(map, table, placement, threads, stars);

  const bool is_of_cells = has_channels(map.preparation);
  const std::string noun = is_of_cells ? "cell" : "row";
  std::string advice =
      fmt::format("A ray is a {}'s {}, from its lowest to its highest on the tree.",
                  is_of_cells ? "marker" : "feature", table ? "median" : "prototype");
  if (table != nullptr) advice += fmt::format(" A larger star has more {}s.", noun);
  if (stars.features.size() < all) {
    advice += fmt::format(" These {} of {} tell the most.", stars.features.size(), all);
  }
  Sheet sheet(stars.tree.units.size() == units
                  ? "The minimal spanning tree of the units"
                  : fmt::format("The minimal spanning tree of {}, pooled in {} stars",
                                counted_in_full(units, "unit"), stars.tree.units.size()),
              advice);
  sheet.picture_takes(place_stars(stars));
  draw_stars(sheet.svg(), map, stars, noun);
  number_branches(sheet.svg(), map, stars);
  add_star_key(sheet, map, stars.features);
  std::vector<std::size_t> sizes(stars.rows.empty() ? 0 : cluster_count(map.clusters));
  for (std::size_t node = 0; node < stars.rows.size() && !sizes.empty(); ++node) {
    sizes[map.clusters[stars.tree.units[node]]] += stars.rows[node];
  }
  sheet.add_clusters(map, written_on, sizes, noun);
  return sheet.document();
}

}  // namespace

std::string tree_svg(const Map& map, const Table* table, const std::vector<std::string>& features,
                     std::size_t threads) {
  if (table == nullptr) return tree_picture(map, nullptr, nullptr, features, threads);
  const Placement placement =
      place(map, *table, {.runners_up = false, .threads = threads, .distances = false});
  return tree_picture(map, table, &placement, features, threads);
}

std::string tree_svg(const Map& map, const Table& table, const Placement& placement,
                     std::size_t threads) {
  return tree_picture(map, &table, &placement, {}, threads);
}

}  // namespace tessom
