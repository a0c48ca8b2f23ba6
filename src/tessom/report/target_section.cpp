#include "tessom/report/target_section.h"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "tessom/core/text.h"
#include "tessom/figure/prediction_figure.h"
#include "tessom/figure/sheet.h"
#include "tessom/measure/prediction.h"
#include "tessom/preprocess/raw_features.h"

namespace tessom {

std::string describe(const HeldOut& held_out, const Target& target) {
  const std::string rows = counted_in_full(held_out.rows, "row") + " that training did not see";
  if (target.type() == TargetType::classes) {
    return fmt::format("{:.1f}% right on {}, against {:.1f}% for always naming the commonest class",
                       100 * held_out.score, rows, 100 * held_out.beside);
  }
  std::string text = fmt::format("an R² of {:.3f} on {}", held_out.score, rows);
  if (target.preparation.features.size() > 1) return text;
  return text + ", with a root mean squared error of " + short_number(held_out.beside);
}

std::string heaviest_columns(const Preparation& preparation) {
  std::vector<std::pair<double, std::string>> columns;
  for (const FeatureColumn& column : feature_columns_of(preparation)) {
    const Feature& feature = preparation.features[column.first];
    if (!feature.is_constant) columns.emplace_back(feature.weight, column.name);
  }
  std::ranges::stable_sort(columns, std::greater(), [](auto& column) { return column.first; });
  if (columns.empty() || columns.front().first == columns.back().first) return "";
  std::vector<std::string> parts(columns.size());
  std::ranges::transform(columns, parts.begin(), [](auto& column) {
    return fmt::format("{} {}", column.second, format_number(column.first));
  });
  return abridged(parts, 6);
}

std::string target_section(const Map& map, const Table& table, const Placement& placement) {
  if (!map.target) return "";
  const Target& target = *map.target;
  std::string text = target.held_out
                         ? "Trained again without some of its rows, the map was tested on those: " +
                               describe(*target.held_out, target) + "."
                         : "No rows were held out of this map's training, to test it on.";
  PredictionErrors errors;
  errors.add(target, table, placement);
  if (const double score = errors.held_out().score; errors.rows() > 0 && std::isfinite(score)) {
    text += fmt::format(
        " On the rows of this page {}, which flatters it if it was trained on them.",
        target.type() == TargetType::classes ? fmt::format("it is {:.1f}% right", 100 * score)
                                             : fmt::format("its R² is {:.3f}", score));
  }
  if (const std::string heaviest = heaviest_columns(map.preparation); !heaviest.empty()) {
    text += " The features that weigh most: " + heaviest + ".";
  }
  const std::string figure = prediction_svg(map);
  return fmt::format(
      R"(<section id="target"><h2>How well it predicts {}</h2><p>{}</p>{}</section>)",
      escaped(abridged(target.columns())), escaped(text), figure.substr(figure.find("<svg")));
}

}  // namespace tessom
