#include "tessom/figure/lattice_figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/cluster/row_labels.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/feature_scale.h"
#include "tessom/figure/hit_dots.h"
#include "tessom/figure/items_figure.h"
#include "tessom/figure/label_column.h"
#include "tessom/figure/sheet.h"
#include "tessom/measure/umatrix.h"
#include "tessom/model/typical_rows.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr std::size_t most_planes = 64;

std::string titled(std::string_view subject, const Map& map) {
  return fmt::format("{} of the {}", subject, describe(map.lattice.shape()));
}

std::vector<std::size_t> chosen_features(const Preparation& preparation,
                                         const std::vector<std::string>& lists) {
  const std::vector<Feature>& features = preparation.features;
  const auto is_named = [](const Feature& feature, const std::string& name) {
    return folded(feature.column) == folded(name) || folded(feature.name()) == folded(name);
  };
  std::vector<std::size_t> chosen;
  const auto take = [&](const auto& wanted) {
    const std::size_t before = chosen.size();
    for (std::size_t k = 0; k < features.size(); ++k) {
      if (wanted(features[k])) chosen.push_back(k);
    }
    return chosen.size() > before;
  };
  if (lists.empty()) take([](const Feature& feature) { return !feature.is_constant; });
  for (const std::string& list : lists) {
    if (take([&](const Feature& feature) { return is_named(feature, list); })) continue;
    for (const std::string& name : split(list, ',')) {
      if (take([&](const Feature& feature) { return is_named(feature, name); })) continue;
      fail("the map has no feature {}; it has {}", quote(name),
           abridged(preparation.feature_names()));
    }
  }
  return chosen;
}

void draw_plane(Svg& svg, const LatticeView& view, Pixel corner, double width,
                const Feature& feature, const std::vector<double>& values) {
  const auto [least, greatest] = std::ranges::minmax(values);
  const std::vector<double> shares = shares_along_scale(feature, values);
  const int digits = digits_to_tell(greatest, greatest - least);
  const Lettering heading = {.size = 12, .bold = true};
  const auto letters = static_cast<std::size_t>(width / text_width("x", heading));
  svg.text({corner[0], corner[1] + 10}, printable(feature.name(), letters), heading);
  view.draw_ground(svg);
  for (std::size_t unit = 0; unit < values.size(); ++unit) {
    const std::string tip = fmt::format("unit {}: {}", unit, short_number(values[unit], digits));
    view.draw_tile(svg, unit, {.fill = heat(shares[unit]), .tip = values.size() > 2000 ? "" : tip});
  }
  constexpr int steps = 32;
  const double top = corner[1] + view.size()[1] + 36;
  for (int step = 0; step < steps; ++step) {
    const double x = width * step / steps;
    svg.rectangle({corner[0] + x, top}, {width - x, 7}, {heat(step / (steps - 1.0))});
  }
  svg.text({corner[0], top + 20}, short_number(least, digits), {11});
  if (feature.is_curved()) {
    svg.text({corner[0] + width / 2, top + 20}, scale_name(feature), {11, "middle"});
  }
  svg.text({corner[0] + width, top + 20}, short_number(greatest, digits), {11, "end"});
}

Placement winners_of(const Map& map, const Table& table, std::size_t threads) {
  return place(map, table, {.runners_up = false, .threads = threads});
}

std::string classes_picture(const Map& map, const Classes& classes, const Placement& placement) {
  Sheet sheet(titled("Labels", map), "Each unit has the colour of its commonest class.");
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  const Matrix<double> shared = classes.shared_with(placement, map.lattice.units());
  double widest = 0;
  for (const std::string& name : classes.names) widest = std::max(widest, text_width(name, {1}));
  // Where the names do not fit, letters tell the classes apart without their colours.
  const bool names_fit = 1.8 * view.radius() >= 9 * widest;
  const double size = std::min(view.radius() * (names_fit ? 1.8 / widest : 0.9), 12.0);
  const auto letter = [](std::size_t i) {
    return std::string(1, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcd"[i]);
  };
  static_assert(most_classes <= 30);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < shared.rows(); ++unit) {
    const std::size_t most = commonest_class(shared.row(unit));
    const bool is_empty = most == Classes::none;
    view.draw_tile(
        sheet.svg(), unit,
        {.fill = is_empty ? std::string(empty_colour) : group_colour(most),
         .tip = fmt::format("unit {}: {}", unit, is_empty ? "none" : classes.names[most])});
  }
  for (std::size_t unit = 0; size >= 5 && unit < shared.rows(); ++unit) {
    const std::size_t most = commonest_class(shared.row(unit));
    if (most == Classes::none) continue;
    sheet.svg().text({view.centre(unit)[0], view.centre(unit)[1] + size / 3},
                     names_fit ? classes.names[most] : letter(most), {size, "middle"});
  }
  std::vector<Swatch> swatches;
  for (std::size_t i = 0; i < classes.names.size(); ++i) {
    swatches.push_back(
        {group_colour(i), (names_fit ? "" : letter(i) + ": ") + printable(classes.names[i], 48)});
  }
  swatches.push_back({std::string(empty_colour), "no rows"});
  sheet.picture_takes(view.size());
  sheet.add_swatches(printable(classes.column, 32), swatches);
  return sheet.document();
}

// Each unit's rows, the nearest first.
std::vector<std::vector<std::size_t>> rows_by_unit(const Map& map, const Placement& placement) {
  std::vector<std::vector<std::size_t>> rows(map.lattice.units());
  for (std::size_t row = 0; row < placement.winners.size(); ++row) {
    if (placement.winners[row] != no_unit) rows[placement.winners[row]].push_back(row);
  }
  for (std::vector<std::size_t>& own : rows) {
    std::ranges::stable_sort(own, {}, [&](std::size_t row) { return placement.distances[row]; });
  }
  return rows;
}

std::string names_picture(const Map& map, const Placement& placement,
                          const std::function<std::string(std::size_t)>& name_of_row) {
  constexpr Lettering small = {10, "middle"};
  constexpr std::size_t most_lines = 6;
  Sheet sheet(titled("Labels", map), "Each unit names its nearest rows. Point at it for more.");
  const LatticeView view(map.lattice, Sheet::corner, {2400, 2400}, 104);
  const auto rows = rows_by_unit(map, placement);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < rows.size(); ++unit) {
    std::vector<std::string> names(std::min<std::size_t>(rows[unit].size(), 20));
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = name_of_row(rows[unit][i]);
    view.draw_tile(sheet.svg(), unit,
                   {.fill = map.clusters.empty() ? shade(0.12) : pale_colour(map.clusters[unit]),
                    .tip = fmt::format("unit {}, {}\n{}", unit, counted(rows[unit].size(), "row"),
                                       joined(names))});
  }
  const auto room = std::min(static_cast<std::size_t>(view.radius() / 7.5), most_lines);
  const auto letters = static_cast<std::size_t>(view.radius() / 2.9);
  for (std::size_t unit = 0; unit < rows.size(); ++unit) {
    const std::size_t lines = std::min(rows[unit].size(), room);
    for (std::size_t i = 0; i < lines; ++i) {
      const bool is_count = i > 0 && i + 1 == lines && lines < rows[unit].size();
      const double down =
          11.5 * (static_cast<double>(i) - static_cast<double>(lines - 1) / 2) + 3.5;
      sheet.svg().text({view.centre(unit)[0], view.centre(unit)[1] + down},
                       is_count ? fmt::format("+{} more", rows[unit].size() - i)
                                : shortened(name_of_row(rows[unit][i]), letters),
                       small);
    }
  }
  sheet.picture_takes(view.size());
  sheet.add_pale_clusters(cluster_count(map.clusters));
  return sheet.document();
}

std::string umatrix_picture(const Map& map, const HitDots* dots) {
  const std::vector<double> heights = umatrix(map);
  const double least = std::ranges::min(heights);
  const double greatest = darkest_height(heights);
  std::string advice = "Light areas are groups of similar rows. Dark ridges part them.";
  if (greatest < std::ranges::max(heights)) advice += " A few units lie beyond the scale.";
  Sheet sheet(titled("U-matrix", map), advice);
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < heights.size(); ++unit) {
    std::string tip = fmt::format("unit {}: {:.4g}", unit, heights[unit]);
    if (dots) tip += "\n" + dots->tip(unit);
    view.draw_tile(sheet.svg(), unit,
                   {.fill = shade(share_along(std::min(heights[unit], greatest), least, greatest)),
                    .tip = tip});
  }
  sheet.picture_takes(view.size());
  sheet.add_scale("Distance to neighbours", shade,
                  [&](double share) { return std::lerp(least, greatest, share); });
  if (dots) {
    dots->draw(sheet.svg(), view);
    sheet.legend_takes(dots->draw_legend(sheet.svg(), sheet.legend_corner()));
  }
  return sheet.document();
}

}  // namespace

std::string components_svg(const Map& map, const std::vector<std::string>& features) {
  require_features(map, "the figure of components");
  std::vector<std::size_t> chosen = chosen_features(map.preparation, features);
  std::string advice = "Each feature's value at each unit. Features that look alike go together.";
  if (features.empty() && chosen.size() > most_planes) {
    advice = fmt::format("The first {} of {} features. The option 'features' chooses others.",
                         most_planes, chosen.size());
    chosen.resize(most_planes);
  }
  Sheet sheet(titled("Components", map), advice);
  const auto count = static_cast<double>(chosen.size());
  const double across = count <= 3 ? count : std::ceil(std::sqrt(count));
  const double width = std::clamp(900 / across, 170.0, 420.0);
  const Matrix<double> values = in_data_units(map);
  Pixel step = {};
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto place = static_cast<double>(i);
    const Pixel corner = {Sheet::corner[0] + std::fmod(place, across) * step[0],
                          Sheet::corner[1] + std::floor(place / across) * step[1]};
    const LatticeView view(map.lattice, {corner[0], corner[1] + 28}, {width, width});
    const double taken = std::max(view.size()[0], 170.0);
    step = {taken + 28, view.size()[1] + 80};
    std::vector<double> plane(values.rows());
    for (std::size_t unit = 0; unit < plane.size(); ++unit) plane[unit] = values(unit, chosen[i]);
    draw_plane(sheet.svg(), view, corner, taken, map.preparation.features[chosen[i]], plane);
  }
  sheet.picture_takes({across * step[0] - 28, std::ceil(count / across) * step[1] - 20});
  return sheet.document();
}

std::string hits_svg(const Map& map, const Table& table, std::size_t threads) {
  const Placement placement = winners_of(map, table, threads);
  const std::vector<double> hits = placement.hits(map.lattice.units());
  const double most = std::ranges::max(hits);
  const bool is_weighted = !placement.weights.empty();
  Sheet sheet(titled("Hits", map), is_weighted ? "The weight of the rows that each unit wins."
                                               : "How many rows each unit wins.");
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < hits.size(); ++unit) {
    view.draw_tile(sheet.svg(), unit,
                   {.fill = shade(share_along(hits[unit], 0, most)),
                    .tip = fmt::format("unit {}: {}", unit, short_number(hits[unit]))});
  }
  const double size = std::min(13.0, 1.6 * view.radius() / text_width(short_number(most), {1}));
  for (std::size_t unit = 0; size >= 7 && unit < hits.size(); ++unit) {
    if (hits[unit] == 0) continue;
    sheet.svg().text(
        {view.centre(unit)[0], view.centre(unit)[1] + size / 3}, short_number(hits[unit]),
        {.size = size, .anchor = "middle", .colour = hits[unit] > 0.6 * most ? "#fff" : ""});
  }
  sheet.picture_takes(view.size());
  sheet.add_scale(is_weighted ? "Weight" : "Rows", shade,
                  [&](double share) { return share * most; });
  return sheet.document();
}

std::string labels_svg(const Map& map, const Table& table, const std::string& label,
                       std::size_t threads) {
  if (map.categories && label.empty()) return items_svg(map, &table, threads);
  const RowLabels labels(map, table);
  const Placement placement = winners_of(map, table, threads);
  if (label.empty()) {
    if (!labels.has_names() && labels.classes().empty() && map.preparation.is_relational() &&
        map.preparation.has_names) {
      return typical_rows_svg(map);
    }
    if (!labels.has_names() && !labels.classes().empty()) {
      return classes_picture(map, labels.classes()[0], placement);
    }
    return names_picture(map, placement, [&](std::size_t row) { return labels.name(row); });
  }
  const std::size_t column = label_column(labels, table, label);
  const auto classes =
      std::ranges::find(labels.classes(), labels.columns()[column], &Classes::column);
  if (classes != labels.classes().end()) return classes_picture(map, *classes, placement);
  return names_picture(map, placement,
                       [&](std::size_t row) { return printable(labels.cell(row, column)); });
}

std::string typical_rows_svg(const Map& map) {
  const std::vector<std::string> names = typical_row_names(map);
  Sheet sheet(titled("Labels", map), "Each unit has the name of its most typical training row.");
  const LatticeView view(map.lattice, Sheet::corner, {2400, 2400}, 72);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < names.size(); ++unit) {
    view.draw_tile(sheet.svg(), unit,
                   {.fill = map.clusters.empty() ? shade(0.12) : pale_colour(map.clusters[unit]),
                    .tip = fmt::format("unit {}: {}", unit, printable(names[unit]))});
  }
  const auto letters = static_cast<std::size_t>(view.radius() / 2.9);
  for (std::size_t unit = 0; letters > 2 && unit < names.size(); ++unit) {
    sheet.svg().text({view.centre(unit)[0], view.centre(unit)[1] + 3.5},
                     shortened(printable(names[unit]), letters), {10, "middle"});
  }
  sheet.picture_takes(view.size());
  sheet.add_pale_clusters(cluster_count(map.clusters));
  return sheet.document();
}

std::string clusters_svg(const Map& map, const Table* table, std::size_t threads) {
  if (map.clusters.empty()) {
    fail("the map has no clusters; give ⟦data⟧, to find them from its rows");
  }
  Sheet sheet(titled("Clusters", map), "Linked units with similar rows, joined by Ward's method.");
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < map.clusters.size(); ++unit) {
    view.draw_tile(sheet.svg(), unit,
                   {.fill = group_colour(map.clusters[unit]),
                    .tip = fmt::format("unit {}: cluster {}", unit, map.clusters[unit])});
  }
  view.draw_borders(sheet.svg(), map.clusters);

  std::vector<std::size_t> sizes(cluster_count(map.clusters));
  std::optional<HitDots> dots;
  if (table) {
    const Placement placement = winners_of(map, *table, threads);
    dots.emplace(map, *table, placement).without_classes().draw(sheet.svg(), view);
    for (const Unit unit : placement.winners) {
      if (unit != no_unit) ++sizes[map.clusters[unit]];
    }
  } else {
    for (const Cluster cluster : map.clusters) ++sizes[cluster];
  }
  draw_cluster_numbers(sheet.svg(), view, map);
  sheet.picture_takes(view.size());
  sheet.add_cluster_sizes(sizes, table ? "row" : "unit");
  if (dots) sheet.legend_takes(dots->draw_legend(sheet.svg(), sheet.legend_corner()));
  return sheet.document();
}

std::string umatrix_svg(const Map& map) {
  return umatrix_picture(map, nullptr);
}

std::string umatrix_svg(const Map& map, const Table& table, std::size_t threads) {
  const HitDots dots(map, table, winners_of(map, table, threads));
  return umatrix_picture(map, &dots);
}

}  // namespace tessom
