// Whether a target is classes or numbers, and its features.
#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/selection.h"
#include "tessom/preprocess/target_totals.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr std::size_t most_numbered_classes = 20;

// Whole numbers are codes if they are few, or if the column is named as a class and they repeat.
bool are_codes(const Table& table, const Column& column, const CategoryNames& values) {
  const auto is_whole = [](const std::string& text) {
    const double value = parse_number(text).value_or(0);
    return value == std::floor(value);
  };
  if (!values || !std::ranges::all_of(*values, is_whole)) return values && values->size() == 1;
  const std::size_t rows = table.rows - column.missing;
  const std::size_t most = std::clamp<std::size_t>(rows / 2, 2, most_numbered_classes);
  return values->size() <= (column.role == Role::label ? std::max(most, rows / 10) : most);
}

TargetType type_of(const Table& table, const Column& column, const CellFacts& facts,
                   const Selection& selection, std::vector<std::string>& notes) {
  if (selection.target_type) return *selection.target_type;
  if (!column.is_numeric() || is_listed(column.name, selection.categorical)) {
    return TargetType::classes;
  }
  if (!column.problem.empty()) throw Error(column.problem);
  const CategoryNames values = facts.categories(column);
  if (!are_codes(table, column, values)) return TargetType::numbers;
  if (values && values->size() > 2) {
    notes.push_back(fmt::format(
        "the {} values of {} are taken as classes; ⟦target-type=numbers⟧ predicts a number",
        values->size(), quote(column.name)));
  }
  return TargetType::classes;
}

std::vector<std::string> classes_of(const Table& table, const Column& column,
                                    const CellFacts& facts, const Selection& selection,
                                    std::vector<std::string>& notes) {
  if (column.kind == ColumnKind::text && 2 * column.like_numbers > table.rows - column.missing &&
      !selection.target_type) {
    fail(
        "the target {} looks like numbers but holds text; make its cells plain numbers, or give "
        "⟦target-type=classes⟧",
        quote(column.name));
  }
  CategoryNames classes = selection.classes.empty() ? facts.categories(column) : selection.classes;
  if (!classes) {
    fail("the target {} has more classes than the limit of {}", quote(column.name),
         most_categories);
  }
  std::erase_if(*classes, [&](const std::string& name) {
    if (!selection.classes.empty() || !is_missing_class(name)) return false;
    notes.push_back(fmt::format(
        "in the target, {} is taken as missing; if it is a class, rename it", quote(name)));
    return true;
  });
  if (classes->empty()) fail("the target {} is empty", quote(column.name));
  if (classes->size() == 1) {
    fail("the target {} has only one class, {}, so there is nothing to predict", quote(column.name),
         quote(classes->front()));
  }
  return *classes;
}

}  // namespace

Preparation select_target(const Table& table, const CellFacts& facts, const Selection& selection,
                          std::vector<std::string>& notes) {
  Preparation target = {.has_names = table.has_names};
  const std::vector<std::size_t> columns =
      ColumnFinder(table).find_all(selection.target, "⟦target⟧");
  if (columns.empty()) fail("⟦target⟧ is empty, but must name a column");
  for (const std::size_t index : columns) {
    const Column& column = table.columns[index];
    if (std::ranges::count(columns, index) > 1) fail("⟦target⟧ names {} twice", quote(column.name));
    if (column.kind == ColumnKind::empty) fail("the target {} is empty", quote(column.name));
    if (type_of(table, column, facts, selection, notes) == TargetType::numbers) {
      target.features.push_back({column.name});
    } else if (columns.size() == 1) {
      add_category_features({column.name}, classes_of(table, column, facts, selection, notes),
                            target.features);
    } else {
      fail("several targets must all be numbers, and {} has classes; see ⟦target-type⟧",
           quote(column.name));
    }
  }
  return target;
}

}  // namespace tessom
