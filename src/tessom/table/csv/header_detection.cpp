#include "tessom/table/csv/header_detection.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "tessom/core/text.h"

namespace tessom {
namespace {

// Each record counts by its length, so that a few rows outweigh many short titles and notes.
template <class Count>
std::size_t commonest(const std::vector<const Record*>& records, Count count) {
  std::map<std::size_t, std::size_t> votes;
  for (const Record* record : records) {
    votes[count(*record)] += std::min(record->filled(), std::size_t{3});
  }
  const auto best = std::max_element(votes.rbegin(), votes.rend(),
                                     [](auto& a, auto& b) { return a.second < b.second; });
  return best == votes.rend() ? 0 : best->first;
}

bool is_year(double value) {
  return value >= 1750 && value <= 2150 && value == std::floor(value);
}

bool all_years(const std::vector<double>& values) {
  return std::ranges::all_of(values, is_year);
}

bool rises(const std::vector<double>& values) {
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

bool is_monotonic(const std::vector<double>& values) {
  return rises(values) || rises({values.rbegin(), values.rend()});
}

bool has_even_steps(const std::vector<double>& values) {
  if (values.size() < 2 || !is_monotonic(values)) return false;
  const double step = values[1] - values[0];
  return std::ranges::adjacent_find(values, [&](double a, double b) {
           return std::abs(b - a - step) > 1e-3 * std::abs(step);
         }) == values.end();
}

// What a laboratory writes in place of a number: <0.1, ND.
bool is_failed_reading(std::string_view word) {
  const std::string lower = folded(word);
  return word[0] == '<' || word[0] == '>' || lower == "nd" || lower == "n.d." || lower == "bdl";
}

// Whether these rows, from one of their first two fields on, start a matrix of dissimilarities: it
// is symmetric, with zeros on its diagonal and not everywhere.
bool start_dissimilarities(std::span<const Record* const> rows) {
  const auto starts_at = [&](std::size_t offset) {
    if (rows.size() < 3 || rows[0]->fields.size() < offset + rows.size()) return false;
    const std::size_t side = std::min<std::size_t>(rows.size(), 8);
    const auto cell = [&](std::size_t i, std::size_t j) {
      return read_cell(rows[i]->fields[offset + j]).with_decimal_point;
    };
    double sum = 0;
    for (std::size_t i = 0; i < side; ++i) {
      if (cell(i, i) != 0) return false;
      for (std::size_t j = 0; j < i; ++j) {
        if (!(std::abs(cell(i, j) - cell(j, i)) <= 1e-3 * cell(i, j))) return false;
        sum += cell(i, j);
      }
    }
    return sum > 0;
  };
  return starts_at(0) || starts_at(1);
}

}  // namespace

HeaderDetector::HeaderDetector(std::span<const Record> records) {
  for (const Record& record : records) {
    if (record.filled() > 0 && !record.is_comment()) rows_.push_back(&record);
  }
  usual_fields_ = commonest(rows_, [](const Record& record) { return record.fields.size(); });
  std::erase_if(rows_, [&](const Record* row) { return row->fields.size() != usual_fields_; });
  usual_filled_ = commonest(rows_, [](const Record& record) { return record.filled(); });

  // Words above a column's first number may be titles and names.
  for (std::size_t column = 0; column < usual_fields_; ++column) {
    std::size_t numbers = 0;
    std::size_t words_above = 0;
    std::size_t words_below = 0;
    for (const Record* row : rows_) {
      const Cell cell = read_cell(row->fields[column]);
      numbers += cell.is_number() ? 1 : 0;
      if (cell.spelling == Spelling::word) ++(numbers == 0 ? words_above : words_below);
    }
    numeric_.push_back(numbers > words_below && numbers + 2 > words_above);
  }
}

bool HeaderDetector::has_numbers() const {
  return std::ranges::count(numeric_, true) > 0;
}

HeaderDetector::Cells HeaderDetector::cells_of(const Record& record) const {
  Cells cells;
  for (std::size_t column = 0; column < numeric_.size(); ++column) {
    if (!numeric_[column]) continue;
    const Cell cell = read_cell(record.fields[column]);
    if (cell.spelling == Spelling::word) cells.words.push_back(record.fields[column]);
    if (!cell.is_number()) continue;
    cells.numbers.push_back(cell.with_decimal_point);
    cells.are_months = cells.are_months && cells.months.add(record.fields[column]);
    cells.marked += cell.spelling >= Spelling::point ? 1 : 0;
  }
  return cells;
}

// It reaches across most of the table, as a title does not.
bool HeaderDetector::is_wide(const Record& record) const {
  const std::size_t filled = record.filled();
  // An index column has no name.
  const bool lacks_only_index = record.fields[0].empty() && filled + 1 == usual_fields_;
  return filled > 0 && (2 * filled > usual_filled_ || lacks_only_index) &&
         (record.fields.size() <= usual_fields_ + 1 || filled <= 2 * usual_fields_);
}

std::span<const Record* const> HeaderDetector::rows_below(const Record& record) const {
  return {std::ranges::upper_bound(rows_, &record), rows_.end()};
}

// Blank, a word for a missing value or a word: the most that any of its text columns says.
Spelling HeaderDetector::label_of(const Record& record) const {
  Spelling label = Spelling::blank;
  for (std::size_t column = 0; column < numeric_.size(); ++column) {
    if (!numeric_[column]) label = std::max(label, read_cell(record.fields[column]).spelling);
  }
  return std::min(label, Spelling::word);
}

bool HeaderDetector::has_label(const Record& record) const {
  return label_of(record) == Spelling::word;
}

// In nearly every column, its number is farther from those below than they are from each other.
bool HeaderDetector::is_far_from_rows(const Record& record) const {
  std::size_t columns = 0;
  std::size_t far = 0;
  for (std::size_t column = 0; column < numeric_.size(); ++column) {
    const double value = read_cell(record.fields[column]).with_decimal_point;
    if (!numeric_[column] || std::isnan(value)) continue;
    double least = missing_value;
    double greatest = missing_value;
    for (const Record* row : rows_below(record)) {
      const double other = read_cell(row->fields[column]).with_decimal_point;
      least = std::fmin(least, other);
      greatest = std::fmax(greatest, other);
    }
    const double reach =
        std::max({3 * (greatest - least), std::abs(least), std::abs(greatest)}) * 2;
    ++columns;
    far += value < least - reach || value > greatest + reach ? 1 : 0;
  }
  return rows_below(record).size() >= 2 && 5 * far >= 4 * columns;
}

bool HeaderDetector::names_months(const Record& record, const Cells& cells) const {
  const auto has_months = [&](const Record* row) { return cells_of(*row).months.seen != 0; };
  const auto below = rows_below(record);
  const bool are_sure = cells.months.are_sure() || std::popcount(cells.months.seen) > 1;
  return cells.are_months && are_sure && !below.empty() &&
         4 * static_cast<std::size_t>(std::ranges::count_if(below, has_months)) < below.size();
}

// Years, times, wavelengths, or the 0, 1, 2 of pandas, above rows that are nothing like them.
bool HeaderDetector::are_column_numbers(const Record& record, const Cells& cells) const {
  const std::vector<double>& names = cells.numbers;
  const bool years =
      cells.marked == 0 && all_years(names) && (names.size() > 2 || is_monotonic(names));
  if (names.empty() || rows_below(record).empty() || (!years && !is_monotonic(names))) return false;
  const bool is_even = has_even_steps(names);
  const auto runs_alike = is_even ? has_even_steps : is_monotonic;
  const auto is_alike = years ? all_years : runs_alike;

  std::size_t alike = 0;
  std::size_t unmarked = 0;
  std::size_t numbers = 0;
  for (const Record* row : rows_below(record)) {
    const Cells other = cells_of(*row);
    numbers += other.numbers.size();
    unmarked += other.numbers.size() - other.marked;
    alike += static_cast<std::size_t>(!other.numbers.empty() && is_alike(other.numbers));
  }
  const bool is_rare = 4 * alike < rows_below(record).size();
  if (years) return alike == 0 || (names.size() > 1 && is_rare);

  const bool counts = (names[0] == 0 || names[0] == 1) && cells.marked == 0 &&
                      names.back() - names[0] + 1 == static_cast<double>(names.size());
  const bool has_corner = record.fields[0].empty() && !rows_.back()->fields[0].empty();
  if (names.size() < 3) return counts && names[0] == 0 && (has_corner || unmarked == 0);
  const bool is_spelled_apart = cells.marked == 0 && 10 * unmarked < numbers;
  const bool is_unlikely =
      names.size() >= (is_even ? 5 : 7) || (counts && (has_corner || has_label(record)));
  return is_spelled_apart || (is_unlikely && is_rare) || is_far_from_rows(record);
}

// Distinct whole numbers, after an empty corner or among words. They are quoted, or name the rows
// below too, or stand above fractions.
bool HeaderDetector::are_codes_of_matrix(const Record& record, const Cells& cells) const {
  const auto below = rows_below(record);
  const std::set<double> codes(cells.numbers.begin(), cells.numbers.end());
  if (below.empty() || cells.marked > 0 || codes.empty() || codes.size() != cells.numbers.size()) {
    return false;
  }
  // As in a map's own export, which starts with unit, grid_x and grid_y.
  if (std::set(cells.words.begin(), cells.words.end()).size() >= 3) return true;
  if (!record.fields[0].empty() || record.filled() + 1 != usual_fields_) return false;
  if (record.lines.text.starts_with(R"("",")")) return true;
  std::size_t named = 0;
  std::size_t numbers = 0;
  std::size_t marked = 0;
  for (const Record* row : below) {
    if (row->fields[0].empty()) return false;
    const double name = read_cell(row->fields[0]).with_decimal_point;
    named += !std::isnan(name) && codes.contains(name) ? 1 : 0;
    const Cells other = cells_of(*row);
    numbers += other.numbers.size();
    marked += other.marked;
  }
  return (named == below.size() && named >= 2 && named <= codes.size()) ||
         (codes.size() >= 5 && 4 * marked > 3 * numbers);
}

// In a table of categories, a first row's values come again, and names do not.
bool HeaderDetector::recurs(const Record& record) const {
  std::size_t columns = 0;
  for (std::size_t column = 0; column < usual_fields_; ++column) {
    const auto is_repeat = [&](const Record* row) {
      return row->fields != record.fields && row->fields[column] == record.fields[column];
    };
    columns += !record.fields[column].empty() && std::ranges::any_of(rows_below(record), is_repeat)
                   ? 1
                   : 0;
  }
  return 2 * columns > usual_fields_;
}

bool HeaderDetector::is_header(const Record& record) const {
  if (!is_wide(record) && !starts_with_row_names(record)) return false;
  if (!has_numbers()) return !recurs(record);
  const Cells cells = cells_of(record);
  if (names_months(record, cells)) return true;
  if (cells.words.empty()) {
    const bool is_shifted = cells.numbers.empty() && starts_with_row_names(record);
    // The names of a matrix's rows may be any numbers, and its first row may well be 0, 1, 2.
    const auto below = rows_below(record);
    if (start_dissimilarities({std::ranges::lower_bound(rows_, &record), rows_.end()}) &&
        record.fields.size() == usual_fields_) {
      return false;
    }
    return is_shifted || start_dissimilarities(below) || are_codes_of_matrix(record, cells) ||
           are_column_numbers(record, cells);
  }
  if (cells.words.size() > cells.numbers.size()) return true;
  if (std::ranges::any_of(cells.words, is_failed_reading)) return false;
  return (cells.marked == 0 && rises(cells.numbers)) || start_dissimilarities(rows_below(record)) ||
         are_codes_of_matrix(record, cells) || are_column_numbers(record, cells);
}

bool HeaderDetector::continues_header(const Record& record, bool follows_another) const {
  if (record.filled() == 0 || rows_below(record).empty()) return false;
  const std::string_view line = trimmed(record.lines.text);
  if (line.find_first_not_of("-=:|+,;\t \"") == std::string_view::npos) {
    return line.find("--") != std::string_view::npos || record.filled() == usual_fields_;
  }
  const Cells cells = cells_of(record);
  const Spelling label = label_of(record);
  const bool lacks_label =
      std::ranges::all_of(rows_below(record), [&](auto* row) { return label_of(*row) > label; });
  if (lacks_label && names_months(record, cells)) return true;
  const bool is_above_dates = is_date(rows_.back()->fields[0]) && !is_date(record.fields[0]);
  // Time series may have a block of facts, such as "No. Obs,148,148", below their names.
  if (follows_another && is_above_dates && label == Spelling::word &&
      read_cell(record.fields[0]).spelling == Spelling::word) {
    return true;
  }
  if (!cells.numbers.empty()) {
    const std::set distinct(cells.numbers.begin(), cells.numbers.end());
    const bool is_one_unit = distinct.size() == 1 && cells.numbers.size() > 1 && cells.marked == 0;
    return lacks_label &&
           (is_one_unit || has_even_steps(cells.numbers) || are_column_numbers(record, cells)) &&
           cells.numbers.size() > 1;
  }
  if (cells.words.empty()) {
    return has_numbers() && record.filled() == 1 && (follows_another || is_above_dates);
  }
  if (lacks_label || is_above_dates || folded(record.fields[0]).starts_with("unit")) return true;
  if (std::ranges::any_of(cells.words, is_failed_reading)) return false;

  // One word could as well be a stray in the first row, unless it looks like a unit.
  const auto is_bracketed = [](std::string_view word) { return word[0] == '(' || word[0] == '['; };
  const std::set distinct(cells.words.begin(), cells.words.end());
  return std::ranges::all_of(cells.words, is_bracketed) || distinct.size() > 1 || follows_another ||
         (!has_label(record) && usual_fields_ > 1 && cells.words[0].size() <= 3);
}

bool HeaderDetector::is_row(const Record& record) const {
  if (!is_wide(record) || record.is_comment()) return false;
  if (!has_numbers()) return record.fields.size() == usual_fields_;
  const Cells cells = cells_of(record);
  return cells.numbers.size() > cells.words.size();
}

bool HeaderDetector::starts_with_row_names(const Record& header) const {
  if (header.fields.size() + 1 != usual_fields_ || header.filled() + 1 != usual_fields_) {
    return false;
  }
  // One bare word above two columns is more likely a title.
  if (usual_fields_ == 2 && !header.lines.text.starts_with('"')) return false;
  std::set<std::string_view> names;
  std::size_t rows = 0;
  bool last_is_used = false;
  for (const Record* row : rows_below(header)) {
    const Cell name = read_cell(row->fields[0]);
    const auto count = static_cast<double>(++rows);
    const bool is_next = name.with_decimal_point == count || name.with_decimal_point == count - 1;
    if (name.is_number() && !is_next && !row->lines.text.starts_with('"')) return false;
    names.insert(row->fields[0]);
    last_is_used |= !row->fields[usual_fields_ - 1].empty();
  }
  return last_is_used && names.size() == rows;
}

}  // namespace tessom
