#include "tessom/table/csv/layout.h"

#include <algorithm>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/cell.h"
#include "tessom/table/csv/header_detection.h"

namespace tessom {
namespace {

constexpr std::size_t records_for_header = 400;
constexpr std::size_t most_further_header_rows = 12;

// "Version,2" above a blank line and a header is a title, however much it looks like a row.
constexpr std::size_t most_titles_like_rows = 10;

using Records = std::vector<Record>;

// Excel's first line, "sep=;".
std::optional<char> declared_delimiter(Lines head) {
  std::string_view line = head.text.substr(0, head.text.find('\n'));
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || folded(line.substr(0, 4)) != "sep=") return std::nullopt;
  return line.substr(4).starts_with("\\t") ? '\t' : line[4];
}

// A sentence has a space after its commas.
bool is_prose(const Record& record, char delimiter) {
  return record.lines.text.find(std::string{delimiter, ' '}) != std::string_view::npos;
}

std::size_t numbers_in(const Record& record) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < record.fields.size(); ++i) {
    count += read_cell(record.fields[i]).is_number() ? 1 : 0;
  }
  return count;
}

// Of two lines that could be the header, whether the later is. It is the one that fits the rows
// best, or else the earlier, unless that shows itself to be a title.
bool is_better_header(const Record& later, const Record& earlier, const HeaderDetector& detector,
                      char delimiter) {
  const auto fit = [&](const Record& record) {
    const std::size_t filled = record.filled() + (detector.starts_with_row_names(record) ? 1 : 0);
    return 2 * std::min(filled, detector.usual_fields()) -
           (filled > detector.usual_fields() ? 1 : 0);
  };
  const Record& below = *(&earlier + 1);
  const bool is_above_units = earlier.fields[0].empty() && folded(below.fields[0]) == "unit" &&
                              earlier.filled() + 1 == below.filled();
  if (is_above_units) return false;
  if (fit(later) != fit(earlier)) return fit(later) > fit(earlier);
  const bool follows_blank = (&later - 1)->filled() == 0;
  const bool follows_pairs =
      detector.usual_fields() == 2 && &later - &earlier > 1;  // Of key and value.
  const bool is_metadata = numbers_in(earlier) > 0 && numbers_in(later) == 0 &&
                           2 * numbers_in(earlier) < earlier.filled();
  return follows_blank || follows_pairs || is_metadata ||
         (is_prose(earlier, delimiter) && !is_prose(later, delimiter));
}

std::optional<std::size_t> find_header(const Records& records, const HeaderDetector& detector,
                                       char delimiter) {
  std::optional<std::size_t> best;
  std::size_t rows_seen = 0;
  for (std::size_t i = 0; i < records.size() && rows_seen <= most_titles_like_rows; ++i) {
    const Record& record = records[i];
    const bool may_start = rows_seen == 0 || records[i - 1].filled() == 0;
    if (may_start && !record.is_comment() && detector.is_header(record)) {
      if (!best || is_better_header(record, records[*best], detector, delimiter)) best = i;
      if (!detector.has_numbers() && record.fields.size() >= detector.usual_fields()) break;
    } else if (detector.is_row(record)) {
      // A small table of metadata may stand above the real one.
      if (best && record.fields.size() == detector.usual_fields()) break;
      ++rows_seen;
    }
  }
  return best;
}

// Where a table with no header starts.
std::size_t find_first_row(const Records& records, const HeaderDetector& detector) {
  const auto is_title = [&](const Record& record) {
    if (record.filled() == 0 || record.is_comment()) return true;
    if (detector.is_row(record)) return false;
    const bool is_one_word =
        record.filled() == 1 && read_cell(record.fields[0]).spelling == Spelling::word;
    return record.fields.size() != detector.usual_fields() ||
           (is_one_word && detector.usual_fields() > 1);
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(records, is_title) - records.begin());
}

// NumPy writes its header as a comment: "# a b c".
std::optional<Texts> names_in_comment(const Record& comment, const HeaderDetector& detector) {
  if (!comment.is_comment()) return std::nullopt;
  const bool mark_is_apart =
      comment.fields[0] == "#" && comment.fields.size() > detector.usual_fields();
  Texts names;
  for (std::size_t i = mark_is_apart ? 1 : 0; i < comment.fields.size(); ++i) {
    if (comment.fields[i].ends_with(':')) return std::nullopt;
    names.push_back(comment.fields[i]);
  }
  return names.size() == detector.usual_fields() ? std::optional(names) : std::nullopt;
}

std::string line_range(std::size_t first, std::size_t last) {
  return first == last ? fmt::format("line {}", first) : fmt::format("lines {}-{}", first, last);
}

void note_skipped(std::size_t first_line, Layout& layout) {
  if (first_line > 1) layout.guesses.push_back({"skipped", line_range(1, first_line - 1)});
}

std::size_t line_after(const Record& record) {
  return record.lines.first + static_cast<std::size_t>(std::ranges::count(record.lines.text, '\n'));
}

// Names that repeat, or that span several columns, are told apart by the row below them.
void complete_names(const Record& below, std::vector<std::string>& names) {
  const std::set<std::string> distinct(names.begin() + 1, names.end());
  const bool is_rule = below.first_filled().find("--") != std::string_view::npos;
  if (is_rule || (distinct.size() + 1 >= names.size() && !distinct.contains(""))) return;
  std::string spanning;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) spanning = names[i];
    if (!below.fields[i].empty()) {
      names[i] = trimmed(fmt::format("{} {}", spanning, below.fields[i]));
    }
  }
}

// Or by the row above them, as when each year spans a number and a percentage.
bool is_spanned_by(const Record& above, const Record& header, std::vector<std::string>& names) {
  const auto are_distinct = [](const std::vector<std::string>& all) {
    std::set<std::string_view> seen;
    return std::ranges::all_of(
        all, [&](auto& name) { return name.empty() || seen.insert(name).second; });
  };
  if (above.filled() < 2 || above.is_comment() || header.fields.size() != names.size() ||
      are_distinct(names)) {
    return false;
  }
  std::vector<std::string> spanned = names;
  std::string_view spanning;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!above.fields[i].empty()) spanning = above.fields[i];
    if (names[i].empty() && above.fields[i].empty()) continue;
    spanned[i] = trimmed(fmt::format("{} {}", spanning, names[i]));
  }
  if (!are_distinct(spanned)) return false;
  names = std::move(spanned);
  return true;
}

void take_header(const Records& records, std::size_t at, const HeaderDetector& detector,
                 Layout& layout) {
  const Record& header = records[at];
  layout.header = header.fields;
  if (detector.starts_with_row_names(header)) layout.names.emplace_back();
  const Texts names = names_in_comment(header, detector).value_or(header.fields);
  for (std::size_t i = 0; i < names.size(); ++i) layout.names.emplace_back(names[i]);
  if (names[0].size() > 1 && names[0][0] == '#') layout.names[0] = trimmed(names[0].substr(1));
  const bool is_spanned = at > 0 && is_spanned_by(records[at - 1], header, layout.names);
  const std::size_t first_line = records[is_spanned ? at - 1 : at].lines.first;
  note_skipped(first_line, layout);
  layout.guesses.push_back({"header", line_range(first_line, header.lines.first)});

  std::size_t last = at;
  while (last + 1 < records.size() && last - at < most_further_header_rows &&
         !layout.names.empty() && detector.continues_header(records[last + 1], last > at)) {
    const Record& more = records[++last];
    if (last == at + 1) complete_names(more, layout.names);
    layout.notes.push_back(
        fmt::format("line {} is taken as part of the header, and not as a row: {}",
                    more.lines.first, quote(trimmed(more.lines.text))));
  }
  if (last - at > 3) {
    layout.notes = {
        fmt::format("{} are taken as part of the header, and not as rows; the last is {}",
                    line_range(records[at + 1].lines.first, records[last].lines.first),
                    quote(trimmed(records[last].lines.text)))};
  }
  layout.first_line = line_after(records[last]);
}

struct TableStart {
  std::size_t record;
  bool is_header;
};

TableStart find_start(const Records& records, const HeaderDetector& detector, char delimiter,
                      const ReadOptions& options) {
  const std::size_t first_row = find_first_row(records, detector);
  const std::optional<std::size_t> header = find_header(records, detector, delimiter);
  if (options.skip) {
    const std::size_t first = !records.empty() && records[0].fields.empty() ? 1 : 0;
    const bool has_names =
        first < records.size() && (header == first || records[first].is_comment());
    return {first, options.header.value_or(has_names)};
  }
  if (options.header == false) return {first_row, false};
  // A comment with names may have another below it, with units.
  std::size_t named = first_row;
  while (named > 0 && first_row - named < 2 && names_in_comment(records[named - 1], detector)) {
    --named;
  }
  if (named < first_row && first_row < records.size() && (!header || !detector.has_numbers())) {
    return {named, true};
  }
  if (header || options.header != true) return {header.value_or(first_row), header.has_value()};
  const bool has_line_above = first_row > 0 && records[first_row - 1].filled() > 1;
  return {has_line_above ? first_row - 1 : first_row, true};
}

// So that a first row of the user's own missing values is not taken for units.
void mark_missing(const std::vector<std::string>& missing, Records& records) {
  for (Record& record : records) {
    Texts fields;
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      const bool is_missing = std::ranges::count(missing, record.fields[i]) > 0;
      fields.push_back(is_missing && !read_cell(record.fields[i]).is_number() ? "NaN"
                                                                              : record.fields[i]);
    }
    record.fields = std::move(fields);
  }
}

// The unit that every cell of the column ends in, if there are several.
std::string common_unit(const Records& records, std::size_t column, const Layout& layout) {
  std::string_view unit;
  std::size_t cells = 0;
  for (const Record& record : records) {
    if (record.lines.first < layout.first_line || record.fields.size() != layout.usual_fields) {
      continue;
    }
    const std::string_view cell = record.fields[column];
    if (read_cell(cell).spelling < Spelling::word) continue;
    if (cells++ == 0) unit = unit_of(cell);
    if (unit.empty() || unit_of(cell) != unit) return {};
  }
  return cells > 1 ? std::string(unit) : "";
}

}  // namespace

Layout delimited_layout(Lines head, const ReadOptions& options) {
  Layout layout;
  const std::optional<char> declared = declared_delimiter(head);
  if (declared) head = after(head, 1);
  const std::optional<char> given = options.delimiter ? options.delimiter : declared;
  layout.delimiter = given ? *given : guess_delimiter(head);
  layout.guesses.push_back({"delimiter", delimiter_name(layout.delimiter)});

  Records records = first_records(head, layout.delimiter, records_for_header);
  if (!options.missing.empty()) mark_missing(options.missing, records);
  const HeaderDetector detector(records);
  layout.numeric = detector.numeric();
  layout.usual_fields = detector.usual_fields();
  layout.first_line = head.first;
  const TableStart start = find_start(records, detector, layout.delimiter, options);
  if (start.record >= records.size()) return layout;

  layout.first_line = records[start.record].lines.first;
  if (start.is_header) {
    take_header(records, start.record, detector, layout);
  } else {
    note_skipped(layout.first_line, layout);
    layout.names.resize(detector.usual_fields());
    layout.guesses.push_back({"header", "none"});
  }
  for (std::size_t column = 0; column < layout.names.size(); ++column) {
    layout.units.push_back(common_unit(records, column, layout));
  }
  return layout;
}

}  // namespace tessom
