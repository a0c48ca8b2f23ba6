#include "tessom/api/score.h"

#include <unordered_set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geometry/geometry.h"
#include "tessom/measure/prediction.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

bool has_repeats(const Texts& cells) {
  std::unordered_set<std::string_view> seen;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!cells[row].empty() && !seen.insert(cells[row]).second) return true;
  }
  return false;
}

}  // namespace

Texts class_labels(const Preparation& preparation, const Table& table,
                   const std::optional<std::string>& name, std::vector<std::string>* notes) {
  if (name) {
    const std::vector<std::size_t> named = ColumnFinder(table).find_all({*name}, "⟦label⟧");
    if (named.size() != 1) fail("⟦label⟧ takes one column, for purity");
    return categories_of(table, table.columns[named[0]]);
  }
  for (const Column* column : carried_columns(preparation, table)) {
    if (column->role == Role::id || column->kind == ColumnKind::date) continue;
    if (is_listed(column->name, preparation.ids)) continue;
    Texts labels = categories_of(table, *column);
    if (!has_repeats(labels)) continue;
    if (notes != nullptr) {
      notes->push_back(fmt::format("purity is of {}; ⟦label⟧ names another", quote(column->name)));
    }
    return labels;
  }
  return {};
}

Scores score(const Map& map, const Table& table, const ScoreOptions& options) {
  const Prepared rows = prepare(map, table, options.threads);
  const Placement placement = place(map, rows, {.threads = options.threads});
  const bool wants_purity = options.measures.contains(Measure::purity);
  std::vector<std::string> notes = placement.notes;
  const Texts labels =
      wants_purity ? class_labels(map.preparation, table, options.label, &notes) : Texts();
  const auto distances = map.geometry->straight(map.points(), rows, options.threads);
  Scores scores = scores_of({map, placement, *distances, options.threads}, options, labels);
  scores.notes.insert(scores.notes.begin(), notes.begin(), notes.end());
  add_prediction_scores(map, table, placement, scores);
  const bool wants_all = options.measures.size() == names(Measure{}).size();
  for (const Measure measure : options.measures) {
    if (measure < Measure::accuracy || wants_all || scores.values.contains(measure)) continue;
    fail("{} needs a map with a ⟦target⟧ of {}, and rows that have it", name_of(measure),
         measure == Measure::accuracy ? "classes" : "numbers");
  }
  if (wants_purity && labels.empty()) {
    if (!wants_all) {
      fail("purity needs classes, and {} has no label with any; name one with ⟦label⟧",
           table.source);
    }
    scores.notes.emplace_back("no purity, since no label has classes");
  }
  scores.euclidean_mse = map.geometry->straight_mse(map.points(), rows, options.threads);
  return scores;
}

}  // namespace tessom
