// Which columns of a survey are its questions.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/preprocess/set_aside.h"
#include "tessom/table/cell.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

// A scale from 0 to 10, or the months. A column that the user names may have a few more.
constexpr std::size_t few_answers = 12;
constexpr std::size_t few_named_answers = 20;
constexpr std::size_t most_default_answers = 100;

struct Answers {
  std::size_t given = 0;
  std::size_t distinct = 0;  // Counted to just past the most that a column may have.
  bool has_fractions = false;

  bool recur() const { return distinct <= std::min(given / 2, most_categories); }
};

Answers answers_in(const Table& table, const Column& column) {
  const Texts cells = categories_of(table, column);
  std::set<std::string_view> distinct;
  Answers answers;
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (cells[row].empty()) continue;
    ++answers.given;
    if (distinct.size() > most_categories || !distinct.insert(cells[row]).second) continue;
    const double value = column.is_numeric() ? parse_number(cells[row]).value_or(0) : 0;
    answers.has_fractions |= value != std::floor(value);
  }
  answers.distinct = distinct.size();
  return answers;
}

bool looks_like_question(const Column& column, const Answers& answers) {
  if (column.is_numeric()) return !answers.has_fractions && answers.distinct <= few_answers;
  if (answers.distinct <= few_answers) return answers.distinct < answers.given;
  return answers.distinct <= most_default_answers && answers.recur();
}

void require_question(const Table& table, const Column& column, bool is_said_categorical) {
  if (!column.is_numeric()) return;
  const Answers answers = answers_in(table, column);
  const bool are_few = answers.distinct <= few_named_answers;
  const bool could_be_codes = answers.recur() && (are_few || !answers.has_fractions);
  if ((are_few && !answers.has_fractions) || (is_said_categorical && could_be_codes)) return;
  fail(
      "{} cannot be a question, because it is continuous: it has {}{}{}. Cut it into a few "
      "classes, or leave it out{}",
      quote(column.name), answers.distinct > most_categories ? "over " : "",
      counted(std::min(answers.distinct, most_categories), "different value"),
      answers.has_fractions ? ", with fractions" : "",
      could_be_codes ? ". If its values are codes, name it with ⟦categorical⟧" : "");
}

// Those that no option names, and that look like questions.
std::vector<std::string> default_questions(const Table& table, const Selection& selection,
                                           std::vector<std::string>& notes) {
  std::vector<bool> is_named = columns_set_aside(table, selection);
  for (const std::size_t column :
       ColumnFinder(table).find_all(selection.categorical, "⟦categorical⟧")) {
    is_named[column] = true;
  }

  std::vector<std::string> questions;
  std::vector<std::string> continuous;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (is_named[i] || column.role != Role::data || column.kind == ColumnKind::date) continue;
    if (looks_like_question(column, answers_in(table, column))) {
      questions.push_back(column.name);
    } else if (column.is_numeric()) {
      continuous.push_back(column.name);
    }
  }
  if (!continuous.empty()) {
    notes.push_back(fmt::format("left out for having fractions or more than {} values: {}",
                                few_answers, abridged(continuous)));
  }
  return questions;
}

// A question with one answer parts nobody, and a category of no weight has no χ² distance.
void drop_idle_features(const Table& table, Preparation& preparation,
                        std::vector<std::string>& notes) {
  std::vector<Feature>& features = preparation.features;
  std::erase_if(features, [](const Feature& feature) { return feature.is_constant; });
  std::vector<Feature> kept;
  std::vector<std::string> idle;
  for (std::size_t k = 0; k < features.size(); ++k) {
    const std::string& column = features[k].column;
    if ((k > 0 && features[k - 1].column == column) ||
        (k + 1 < features.size() && features[k + 1].column == column)) {
      kept.push_back(features[k]);
    } else {
      idle.push_back(column);
    }
  }
  if (kept.empty()) fail("no question of {} has two different answers", table.source);
  features = std::move(kept);
  if (idle.empty()) return;
  notes.push_back(fmt::format(
      "set aside for having a single answer: {}. If a blank there means no, write a word in it",
      abridged(idle)));
  learn_chi_square(table, preparation);
}

// Under χ² a question weighs as much as it has categories, however few chose them.
void note_heavy_questions(const Preparation& preparation, std::vector<std::string>& notes) {
  std::map<std::string, std::size_t> categories;
  for (const Feature& feature : preparation.features) ++categories[feature.column];
  std::vector<std::size_t> counts;
  counts.reserve(categories.size());
  for (const auto& entry : categories) counts.push_back(entry.second);
  std::ranges::sort(counts);
  std::vector<std::string> heavy;
  for (const auto& [question, count] : categories) {
    if (count < 3 * counts[(counts.size() - 1) / 2] || count < 10) continue;
    heavy.push_back(fmt::format("{} ({})", question, count));
  }
  if (heavy.empty()) return;
  notes.push_back(fmt::format(
      "a question with many answers outweighs the others: {}. Merge its rare answers, or make it a "
      "⟦label⟧",
      abridged(heavy)));
}

void note_spelled_missing(const Preparation& preparation, std::vector<std::string>& notes) {
  const auto at = std::ranges::find_if(preparation.features, [](const Feature& feature) {
    const std::string answer = feature.category.value_or("");
    // As an answer, "None" is none of the choices.
    return answer != "None" && read_cell(answer).spelling == Spelling::missing_word;
  });
  if (at == preparation.features.end()) return;
  notes.push_back(fmt::format("{} is a category; if it means no answer, give ⟦missing={}⟧",
                              quote(at->name()), shell_word(at->category.value_or(""))));
}

}  // namespace

Preparation prepare_for_questions(const Table& table, Selection selection,
                                  std::vector<std::string>& notes) {
  const ColumnFinder finder(table);
  const std::vector<std::size_t> codes = finder.find_all(selection.categorical, "⟦categorical⟧");
  for (const std::size_t column : codes) require_question(table, table.columns[column], true);
  for (const std::size_t column : finder.find_all(selection.features, "⟦columns⟧")) {
    require_question(table, table.columns[column], std::ranges::count(codes, column) > 0);
  }
  const bool are_named = !selection.features.empty();
  std::vector<std::string>& questions = selection.features;
  if (questions.empty()) questions = default_questions(table, selection, notes);
  questions.insert(questions.end(), selection.categorical.begin(), selection.categorical.end());
  if (questions.empty()) {
    fail(
        "{} has no question: a column of text that recurs, or of up to {} whole numbers. "
        "⟦categorical⟧ names others, and a table of counts takes ⟦method=korresp⟧",
        table.source, few_answers);
  }
  selection.categorical = questions;
  selection.scaling = Scaling::chi_square;

  Preparation preparation = select_columns(table, selection, notes);
  preparation.has_named_features = are_named;
  if (preparation.features.size() > most_survey_categories) {
    fail("the questions have {} categories in all, and the limit is {}; ⟦ignore⟧ some",
         preparation.features.size(), most_survey_categories);
  }
  learn_chi_square(table, preparation);
  drop_idle_features(table, preparation, notes);
  note_heavy_questions(preparation, notes);
  note_spelled_missing(preparation, notes);
  return preparation;
}

}  // namespace tessom
