#include "tessom/table/csv/piece.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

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

[[gnu::noinline]] void check_width(const Record& record, const Layout& layout, Rows& rows) {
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

// Adds records to a piece.
class RowAdder {
 public:
  RowAdder(const PieceReader& reader, Piece& piece)
      : reader_(&reader), layout_(&reader.layout), piece_(&piece) {
    for (std::uint32_t column = 0; const Plan& plan : reader.plans) {
      if (plan.text) texts_.push_back(column);
      if (plan.numbers) {
        numbers_.emplace_back(column, plan.numbers == Decimal::point ? &Cell::with_decimal_point
                                                                     : &Cell::with_decimal_comma);
      }
      has_exceptions_ |= !layout_->units[column++].empty();
    }
  }

  std::span<const Cell> read(Record& record) {
    close_doubled_tabs(record, *layout_);
    read_cells(record.fields, cells_);
    return cells_;
  }

  // The record must be the last that was read.
  [[gnu::flatten]] void add(const Record& record) {
    Rows& rows = piece_->rows;
    if (record.fields.size() != reader_->plans.size()) check_width(record, *layout_, rows);
    cells_.resize(reader_->plans.size());  // Those that a short row lacks are blank.
    if (has_exceptions_) apply_units_and_sentinels(record);
    rows.add_line(rows.count++, record.lines.first);
    const Cell* const cells = cells_.data();
    for (const Cell* cell = cells; CellTypeCounts & counts : rows.cell_types) {
      ++counts[cell++->spelling];
    }
    for (std::size_t i = 0; const std::uint32_t column : texts_) {
      rows.text[i++].push_back(cells[column].spelling == Spelling::blank ? ""
                                                                         : record.fields[column]);
    }
    std::vector<double>& numbers = piece_->numbers;
    numbers.resize(numbers.size() + numbers_.size());
    double* number = numbers.data() + numbers.size() - numbers_.size();
    for (const auto& [column, reading] : numbers_) *number++ = cells[column].*reading;
  }

  // For records that are not below the table, though they could have been.
  void add_doubtful(Lines lines) {
    RecordReader records(lines, layout_->delimiter);
    while (Record* record = records.next()) {
      read(*record);
      const Texts& fields = record->fields;
      // A blank line is how a spreadsheet writes a missing value in a table of one column.
      if (fields.empty() && layout_->names.size() > 1) continue;
      const bool is_comment = record->starts_with_hash() && fields.size() != layout_->usual_fields;
      if (is_comment || (!fields.empty() && fields == layout_->header)) {
        piece_->rows.skipped.add({1, record->lines.first});
      } else {
        add(*record);
      }
    }
  }

 private:
  [[gnu::noinline]] void apply_units_and_sentinels(const Record& record) {
    for (std::size_t column = 0; column < cells_.size(); ++column) {
      Cell& cell = cells_[column];
      const std::string& unit = layout_->units[column];
      if (cell.spelling == Spelling::word && !unit.empty()) {
        cell = read_cell(record.fields[column], unit);
      }
      const Decimal decimal = reader_->plans[column].numbers.value_or(Decimal::point);
      if (reader_->sentinels.match(record.fields[column], cell, decimal)) cell = {};
    }
  }

  const PieceReader* reader_;
  const Layout* layout_;
  Piece* piece_;
  bool has_exceptions_ = !reader_->sentinels.empty();
  std::vector<std::uint32_t> texts_;  // The columns that are kept so.
  std::vector<std::pair<std::uint32_t, double Cell::*>> numbers_;
  std::vector<Cell> cells_;
};

}  // namespace

std::size_t CellTypeCounts::numbers() const {
  return std::accumulate(counts.begin() + static_cast<int>(Spelling::plain), counts.end(),
                         std::size_t{0});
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
  piece.numbers.reserve(std::min<std::size_t>(lines.text.size() / 2, 1U << 16U));
  RowAdder adder(*this, piece);
  RecordReader records(lines, layout.delimiter, layout.quoting);
  while (Record* record = records.next()) {
    if (layout.rewrite) {
      layout.rewrite(*record);
      if (record->fields.empty()) continue;
    }
    const std::span<const Cell> cells = adder.read(*record);
    Lines& doubtful = piece.doubtful;
    if (!is_plainly_row(*record, cells, layout) && may_be_footer(*record, layout)) {
      if (doubtful.text.empty()) doubtful = {record->lines.text.substr(0, 0), record->lines.first};
      doubtful.text = {doubtful.text.data(), doubtful.text.size() + record->lines.text.size()};
      continue;
    }
    if (!doubtful.text.empty()) {
      adder.add_doubtful(std::exchange(doubtful, {}));
      adder.read(*record);
    }
    adder.add(*record);
  }
  piece.unfinished = records.rest();
  return piece;
}

Piece PieceReader::read_all(Lines lines) const {
  Piece piece = {Rows(plans), {}, {}, {}};
  RowAdder(*this, piece).add_doubtful(lines);
  return piece;
}

}  // namespace tessom
