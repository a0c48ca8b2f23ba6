#include "tessom/table/csv/footer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tessom/core/text.h"
#include "tessom/table/cell.h"

namespace tessom {
namespace {

using namespace std::string_view_literals;

constexpr std::array total_labels = {
    "total"sv,         "totals"sv,        "grand total"sv,    "sum"sv,
    "summe"sv,         "gesamt"sv,        "gesamtergebnis"sv, "insgesamt"sv,
    "total général"sv, "total general"sv, "totale"sv,         "totaal"sv};
constexpr std::array statistic_labels = {"mean"sv, "average"sv, "median"sv,
                                         "min"sv,  "max"sv,     "count"sv};
constexpr std::array note_starts = {
    "source:"sv,   "sources:"sv,  "note:"sv,    "notes:"sv,    "quelle:"sv,  "last update"sv,
    "data from"sv, "generated"sv, "exported"sv, "copyright"sv, "footnote"sv, "©"sv,
    "* "sv,        "# "sv,        "1) "sv,      "(1) "sv,      "a) "sv,      "(a) "sv};

// Whether the first two letters, in any case, could be those of one of the words above.
bool may_be_label(std::string_view text) {
  constexpr auto code_of = [](std::string_view word) {
    return (word[0] & 31) * 32 + (word[1] & 31);
  };
  static constexpr auto is_used = [&] {
    std::array<bool, 1024> used = {};
    for (const std::string_view word : total_labels) used[code_of(word)] = true;
    for (const std::string_view word : statistic_labels) used[code_of(word)] = true;
    for (const std::string_view word : note_starts) used[code_of(word)] = true;
    return used;
  }();
  return text.size() >= 2 && is_used[code_of(text)];
}

template <class Labels>
bool is_labelled(const Record& record, const Labels& labels) {
  std::string_view label = record.first_filled();
  if (label.size() < 3 || label.size() > 20 || label[0] < 'A') return false;
  if (label.ends_with(':')) label.remove_suffix(1);
  return std::ranges::count(labels, folded(label)) > 0;
}

bool is_total(const Record& record) {
  return is_labelled(record, total_labels);
}

// It is a footer only below a total or a blank line.
bool is_statistic(const Record& record) {
  return is_labelled(record, statistic_labels);
}

bool starts_as_note(const Record& record) {
  const std::string_view text = record.first_filled();
  if (std::ranges::none_of(text, [](char c) { return c == ' ' || c == ':'; })) return false;
  const std::string start = folded(text.substr(0, 12));
  return std::ranges::any_of(note_starts, [&](auto each) { return start.starts_with(each); });
}

bool has_numeric_cell(const Record& record, const Layout& layout, Spelling least, Spelling most) {
  for (std::size_t i = 0; i < layout.numeric.size(); ++i) {
    if (!layout.numeric[i]) continue;
    const Spelling spelling = read_cell(record.fields[i]).spelling;
    if (spelling >= least && spelling <= most) return true;
  }
  return false;
}

bool has_number(const Record& record, const Layout& layout) {
  return has_numeric_cell(record, layout, Spelling::plain, Spelling::either_comma);
}

bool has_usual_width(const Record& record, const Layout& layout) {
  return record.fields.size() == layout.usual_fields || record.fields.size() == layout.names.size();
}

bool is_all_text(const Layout& layout) {
  return std::ranges::find(layout.numeric, true) == layout.numeric.end();
}

bool has_word(const Record& record) {
  for (std::size_t i = 0; i < record.fields.size(); ++i) {
    if (read_cell(record.fields[i]).spelling == Spelling::word) return true;
  }
  return false;
}

// A whole row is a row, whatever its label says. "Source: us, 2024" only looks like one.
bool is_marked(const Record& record, const Layout& layout) {
  if (is_total(record)) return !is_all_text(layout) || record.filled() == 1;
  if (!starts_as_note(record)) return false;
  if (!has_usual_width(record, layout) || !has_number(record, layout)) return true;
  return record.filled() == 2 && record.first_filled().find(':') != std::string_view::npos;
}

// With no blank line above it, a note must give itself away. A label with no numbers is a row.
bool starts_footer(const Record& record, const Layout& layout, bool follows_blank) {
  if (is_marked(record, layout)) return true;
  const auto spaces = std::ranges::count(record.first_filled(), ' ');
  if (has_number(record, layout)) return follows_blank && (spaces > 1 || is_statistic(record));
  if (!has_usual_width(record, layout)) return true;
  if (has_numeric_cell(record, layout, Spelling::missing_word, Spelling::missing_word)) {
    return false;
  }
  const bool is_in_numbers = has_numeric_cell(record, layout, Spelling::word, Spelling::word);
  return follows_blank || (record.filled() == 1 && spaces >= (is_in_numbers ? 1 : 7));
}

}  // namespace

bool may_be_footer(const Record& record, const Layout& layout) {
  if (!layout.is_delimited()) return false;
  if (record.first_filled().empty() || is_marked(record, layout)) return true;
  if (!has_usual_width(record, layout)) return has_word(record);
  if (has_number(record, layout)) return is_statistic(record);
  return !is_all_text(layout) || (record.filled() == 1 && layout.usual_fields > 1);
}

bool is_plainly_row(const Record& record, std::span<const Cell> cells, const Layout& layout) {
  if (!has_usual_width(record, layout)) return false;
  const std::string_view label = record.first_filled();
  if (may_be_label(label)) return false;
  for (std::size_t i = 0; i < std::min(cells.size(), layout.numeric.size()); ++i) {
    if (cells[i].is_number() && layout.numeric[i]) return true;
  }
  return false;
}

Footer find_footer(Lines tail, const Layout& layout) {
  Footer footer = {{{}, tail.first}, {}, {}};
  RecordReader reader(tail, layout.delimiter);
  std::optional<Lines> first_note;
  bool follows_blank = false;
  for (const Record* record = reader.next(); record; record = reader.next()) {
    if (record->filled() == 0) {
      follows_blank = true;
      continue;
    }
    if (!first_note && starts_footer(*record, layout, follows_blank)) first_note = record->lines;
    if (!first_note) {
      footer.rows.text = tail.text.substr(0, tail.text.size() - reader.rest().text.size());
      follows_blank = false;
    } else if (!footer.note && has_number(*record, layout)) {
      footer.note = fmt::format("line {} is below the table, so its numbers are left out: {}",
                                record->lines.first, quote(trimmed(record->lines.text)));
    }
  }
  if (first_note) {
    footer.guess = {"footer", fmt::format("from line {}, {}", first_note->first,
                                          quote(trimmed(first_note->text)))};
  }
  return footer;
}

}  // namespace tessom
