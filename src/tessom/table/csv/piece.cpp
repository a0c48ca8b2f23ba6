#include "tessom/table/csv/piece.h"

#include <algorithm>
#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/csv/footer.h"

namespace tessom {
namespace {

// Columns that are lined up by eye have a second tab after a short value. A row is mended only if
// that leaves exactly the table's columns.
void close_doubled_tabs(Record& record, const Layout& layout) {
  const std::size_t width = layout.names.size();
  if (layout.delimiter != '\t' || record.fields.size() <= width || record.filled() != width) return;
  Texts fields;
  for (std::size_t i = 0; i < record.fields.size(); ++i) {
    if (!record.fields[i].empty()) fields.push_back(record.fields[i]);
  }
  record.fields = std::move(fields);
}

void check_width(const Record& record, const Layout& layout, Rows& rows) {
  const std::size_t width = layout.names.size();
  std::size_t fields = record.fields.size();
  while (fields > width && record.fields[fields - 1].empty()) --fields;
  // Where spaces part the fields, there is no telling which one a short row lacks.
  if (fields > width || (fields < width && layout.delimiter == runs_of_spaces)) {
    fail("line {} has {}, but the table has {} (delimiter: {}; see ⟦delimiter⟧ and ⟦skip⟧): {}",
         record.lines.first, counted(fields, "field"), counted(width, "column"),
         delimiter_name(layout.delimiter), quote(trimmed(record.lines.text)));
  }
  if (fields < width && record.filled() > 0) {
    rows.short_rows.add({1, record.lines.first});
    rows.fewest_fields = std::min(rows.fewest_fields, fields);
  }
}

void add_row(const PieceReader& reader, const Record& record, Piece& piece) {
  Rows& rows = piece.rows;
  check_width(record, reader.layout, rows);
  rows.add_line(rows.count++, record.lines.first);
  auto text = rows.text.begin();
  for (std::size_t column = 0; column < reader.plans.size(); ++column) {
    const Plan& plan = reader.plans[column];
    const Decimal decimal = plan.numbers.value_or(Decimal::point);
    std::string_view spelled = record.fields[column];
    Cell cell = read_cell(spelled);
    if (cell.spelling == Spelling::word && !reader.layout.units[column].empty()) {
      cell = read_cell(spelled, reader.layout.units[column]);
    }
    if (!reader.sentinels.empty() && reader.sentinels.match(spelled, cell, decimal)) {
      cell = {};
      spelled = {};
    }
    ++rows.cell_types[column][cell.spelling];
    if (plan.text) (text++)->push_back(spelled);
    if (plan.numbers) {
      piece.numbers.push_back(decimal == Decimal::point ? cell.with_decimal_point
                                                        : cell.with_decimal_comma);
    }
  }
}

// For a record that is not below the table, though it could have been.
void add_doubtful(const PieceReader& reader, const Record& record, Piece& piece) {
  const Layout& layout = reader.layout;
  // A blank line is how a spreadsheet writes a missing value in a table of one column.
  if (record.fields.empty() && layout.names.size() > 1) return;
  const bool is_comment = record.starts_with_hash() && record.fields.size() != layout.usual_fields;
  if (is_comment || (!record.fields.empty() && record.fields == layout.header)) {
    piece.rows.skipped.add({1, record.lines.first});
  } else {
    add_row(reader, record, piece);
  }
}

void add_all(const PieceReader& reader, Lines lines, Piece& piece) {
  RecordReader records(lines, reader.layout.delimiter);
  while (Record* record = records.next()) {
    close_doubled_tabs(*record, reader.layout);
    add_doubtful(reader, *record, piece);
  }
}

}  // namespace

std::size_t CellTypeCounts::numbers() const {
  return std::accumulate(counts.begin() + static_cast<int>(Spelling::plain), counts.end(), 0UL);
}

Sentinels::Sentinels(const std::vector<std::string>& spelled) {
  for (const std::string& text : spelled) {
    const Cell cell = read_cell(stripped(text));
    if (cell.is_number()) {
      numbers_.push_back(cell.with_decimal_point);
    } else {
      words_.emplace_back(stripped(text));
    }
  }
}

bool Sentinels::match(std::string_view text, const Cell& cell, Decimal decimal) const {
  if (!cell.is_number()) return std::ranges::count(words_, text) > 0;
  const bool by_point = decimal == Decimal::point;
  return std::ranges::count(numbers_,
                            by_point ? cell.with_decimal_point : cell.with_decimal_comma) > 0;
}

Rows::Rows(const std::vector<Plan>& plans)
    : cell_types(plans.size()),
      text(static_cast<std::size_t>(std::ranges::count(plans, true, &Plan::text))) {}

void Rows::add_line(std::size_t row, std::size_t line) {
  constexpr std::size_t most_runs = 250'000;  // A file may have a blank line after every row.
  if (lines.size() > most_runs) return;
  if (lines.empty() || lines.back().line + (row - lines.back().row) != line) {
    lines.push_back({row, lines.size() < most_runs ? line : 0});
  }
}

void Rows::append(const Rows& later) {
  for (const LineRun& run : later.lines) add_line(count + run.row, run.line);
  count += later.count;
  for (std::size_t column = 0; column < cell_types.size(); ++column) {
    for (std::size_t i = 0; i < spellings; ++i) {
      cell_types[column].counts[i] += later.cell_types[column].counts[i];
    }
  }
  for (std::size_t i = 0; i < text.size(); ++i) text[i].append(later.text[i]);
  short_rows.add(later.short_rows);
  fewest_fields = std::min(fewest_fields, later.fewest_fields);
  skipped.add(later.skipped);
}

Piece PieceReader::read(Lines lines) const {
  Piece piece = {Rows(plans), {}, {{}, lines.first}, {}};
  RecordReader records(lines, layout.delimiter, layout.quoting);
  while (Record* record = records.next()) {
    if (layout.rewrite) {
      layout.rewrite(*record);
      if (record->fields.empty()) continue;
    }
    close_doubled_tabs(*record, layout);
    Lines& doubtful = piece.doubtful;
    if (may_be_footer(*record, layout)) {
      if (doubtful.text.empty()) doubtful = {record->lines.text.substr(0, 0), record->lines.first};
      doubtful.text = {doubtful.text.data(), doubtful.text.size() + record->lines.text.size()};
      continue;
    }
    if (!doubtful.text.empty()) add_all(*this, std::exchange(doubtful, {}), piece);
    add_row(*this, *record, piece);
  }
  piece.unfinished = records.rest();
  return piece;
}

Piece PieceReader::read_all(Lines lines) const {
  Piece piece = {Rows(plans), {}, {}, {}};
  add_all(*this, lines, piece);
  return piece;
}

}  // namespace tessom
