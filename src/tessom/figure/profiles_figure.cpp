#include "tessom/figure/profiles_figure.h"

#include <algorithm>
#include <cmath>

#include "tessom/cluster/explanation.h"
#include "tessom/cluster/names.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/figure/chosen_features.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/sheet.h"
#include "tessom/model/typical_rows.h"

namespace tessom {
namespace {

constexpr std::size_t most_profile_features = 30;
constexpr std::size_t fewest_profile_features = 12;
constexpr double faintest_spread = 0.3;  // Of Cliff's delta. A row with less is nearly white.
constexpr double widest_feature_name = 260;
constexpr Lettering profile_feature_lettering = {12, "end"};
constexpr Lettering profile_name_lettering = {11, "middle", true};

// The strongest come first. Among more than two clusters, the features that one is high in stand
// together, so that its column shows a block.
void order_by_cluster(const Contrasts& contrasts, std::vector<std::size_t>& features) {
  const auto spread = [&](std::size_t k) {
    const auto [lowest, highest] = std::ranges::minmax(contrasts.dominance.row(k));
    return highest - lowest;
  };
  std::ranges::stable_sort(features, std::greater<>(), spread);
  features.resize(std::min(features.size(), most_profile_features));
  while (features.size() > fewest_profile_features && spread(features.back()) < faintest_spread) {
    features.pop_back();
  }
  if (contrasts.sizes.size() <= 2) return;
  std::ranges::stable_sort(features, {}, [&](std::size_t k) {
    const auto own = contrasts.dominance.row(k);
    const auto highest = std::ranges::max_element(own);
    return std::pair(highest - own.begin(), -*highest);
  });
}

// Wide enough for each word of the clusters' names.
double profile_column_width(const Map& map, std::size_t count) {
  double width = std::max(1000 / static_cast<double>(count), 80.0);
  for (const std::string& name : names_of_clusters(map)) {
    for (const std::string& word :
         wrapped_lines(name, 0, profile_name_lettering, Words::stay_whole)) {
      width = std::max(width, text_width(word, profile_name_lettering) + 8);
    }
  }
  return std::min(width, 170.0);
}

// Returns where the headings end.
double draw_profile_headings(Svg& svg, const Map& map, const Contrasts& contrasts,
                             std::string_view noun, double left, double width) {
  const Lettering& lettering = profile_name_lettering;
  const std::vector<std::string> names = names_of_clusters(map);
  const std::vector<std::string> colours = cluster_colours(map);
  const auto middle = [&](std::size_t i) { return left + (static_cast<double>(i) + 0.5) * width; };
  double bottom = 0;
  for (std::size_t i = 0; i < contrasts.sizes.size(); ++i) {
    const double top = Sheet::corner[1];
    svg.rectangle({middle(i) - width / 2 + 1, top}, {width - 2, 8}, {colours[i]});
    draw_cluster_number(svg, {middle(i), top + 4}, i, 11);
    const std::vector<std::string> lines = wrapped_names(names[i], width - 6, lettering);
    bottom = std::max(bottom, svg.text_lines({middle(i), top + 32}, lines, lettering));
  }
  for (std::size_t i = 0; i < contrasts.sizes.size(); ++i) {
    svg.text({middle(i), bottom + 3}, counted_in_full(contrasts.sizes[i], noun),
             {11, "middle", false, "#666"});
  }
  return bottom + 10;
}

void draw_profile_cells(Svg& svg, const Contrasts& contrasts, std::size_t feature,
                        const std::string& name, Pixel corner, Pixel cell) {
  const auto values = contrasts.typical.row(feature);
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (const double value : values) {
    least = std::fmin(least, value);
    greatest = std::fmax(greatest, value);
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double dominance = contrasts.dominance(feature, i);
    std::string text = short_number(values[i], digits_to_tell(greatest, greatest - least));
    if (contrasts.is_share[feature]) {
      text = values[i] < 0.01 ? short_number(100 * values[i], 1) + "%" : percent(values[i]);
    }
    if (std::isnan(values[i])) text = "–";
    const double x = corner[0] + static_cast<double>(i) * cell[0];
    svg.rectangle({x, corner[1]}, cell,
                  {diverging((dominance + 1) / 2), "#fff", 2,
                   fmt::format("cluster {}, {}: {}", i, name, text)});
    svg.text({x + cell[0] / 2, corner[1] + cell[1] / 2 + 4}, text,
             {12, "middle", false, std::abs(dominance) > 0.8 ? "#fff" : ""});
  }
}

std::string profiles_advice(const Contrasts& contrasts, bool has_rows, std::size_t shown,
                            std::size_t all) {
  std::string advice = has_rows ? "Each cluster's median, or share" : "Medians of the prototypes";
  if (contrasts.is_of_sample) advice += ", in a sample of the rows";
  if (shown < all) {
    advice += fmt::format(", for the {} of {} features that differ most", shown, all);
  }
  return advice + ".";
}

}  // namespace

std::string profiles_svg(const Map& map, const Table* table,
                         const std::vector<std::string>& features, std::size_t threads) {
  require_features(map, "the figure of profiles");
  if (map.clusters.empty()) {
    fail("the map has no clusters; give ⟦data⟧, to find them from its rows");
  }
  std::vector<std::size_t> chosen = chosen_features(map.preparation, features);
  const std::size_t all = chosen.size();
  const std::size_t count = std::min(cluster_count(map.clusters), most_listed_clusters);
  if (features.empty() && map.preparation.is_sparse()) chosen = telling_features(map, 2 * count);
  const Contrasts contrasts = cluster_contrasts(map, table, count, chosen, threads);
  if (features.empty()) order_by_cluster(contrasts, chosen);

  Sheet sheet(count < cluster_count(map.clusters)
                  ? fmt::format("What sets the {} largest clusters apart", count)
                  : "What sets each cluster apart",
              profiles_advice(contrasts, table != nullptr, chosen.size(), all));
  std::vector<std::string> names;
  double margin = 0;
  for (const std::size_t k : chosen) {
    names.push_back(printable(map.preparation.features[k].name(), most_letters_in_name));
    margin = std::max(margin, text_width(names.back(), profile_feature_lettering));
  }
  const double left = Sheet::corner[0] + std::min(margin, widest_feature_name) + 10;
  const double width = profile_column_width(map, count);
  double top =
      draw_profile_headings(sheet.svg(), map, contrasts, table ? "row" : "unit", left, width);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto lines = wrapped_lines(names[i], widest_feature_name, profile_feature_lettering);
    const double padding = chosen.size() > 12 ? 3.5 : 9;
    const double height = 12 * line_spacing * static_cast<double>(lines.size()) + 2 * padding;
    sheet.svg().text_lines({left - 10, top + padding + 11}, lines, profile_feature_lettering);
    draw_profile_cells(sheet.svg(), contrasts, chosen[i], names[i], {left, top}, {width, height});
    top += height;
  }
  sheet.picture_takes(
      {left + width * static_cast<double>(count) - Sheet::corner[0], top - Sheet::corner[1]});
  sheet.add_worded_scale("Against the others", diverging,
                         {"always lower", "alike", "always higher"});
  return sheet.document();
}

}  // namespace tessom
