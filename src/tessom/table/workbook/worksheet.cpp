#include "tessom/table/workbook/worksheet.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "tessom/core/fail.h"
#include "tessom/core/progress.h"
#include "tessom/core/text.h"
#include "tessom/table/csv/layout.h"
#include "tessom/table/csv/text_stream.h"
#include "tessom/table/csv/text_table.h"
#include "tessom/table/formats/iso_time.h"
#include "tessom/table/formats/rewritten.h"

namespace tessom {
namespace {

constexpr std::size_t sheet_piece_bytes = std::size_t{1} << 20U;

// It stands for a line break inside a cell, so that a line of the CSV is a row of the sheet.
constexpr std::string_view line_separator = "\u2028";

// Excel writes 5.1 as 5.0999999999999996, and 0.05 as 5E-2.
bool may_have_needless_digits(std::string_view number) {
  return number.size() > 16 || number.find('E') != std::string_view::npos;
}

// The CSV of a sheet, in which every row has all the fields.
class SheetCsv {
 public:
  SheetCsv(std::size_t width, UnpackLimit limit) : fields_(width), limit_(limit) {}

  // The field's text, which stands in each row up to `last_row`.
  std::string& field(CellPlace place, std::size_t last_row) {
    while (row_ < place.row) end_row();
    Field& own = fields_[place.column];
    own.rows_left = last_row - place.row + 1;
    own.text.clear();
    return own.text;
  }

  File finish() {
    end_row();
    flush();
    return std::move(file_);
  }

 private:
  struct Field {
    std::string text;
    std::size_t rows_left = 0;
  };

  void end_row() {
    for (Field& each : fields_) {
      if (each.rows_left > 0) {
        text_ += each.text;
        --each.rows_left;
      }
      text_ += ',';
    }
    text_.back() = '\n';
    ++row_;
    if (text_.size() > sheet_piece_bytes) flush();
  }

  void flush() {
    Interruption::check();
    limit_.take(text_.size());
    file_.append(std::as_bytes(std::span(text_)));
    text_.clear();
  }

  std::vector<Field> fields_;
  UnpackLimit limit_;
  File file_ = File::scratch();
  std::string text_;
  std::size_t row_ = 0;
};

// The first row below the header, counting from 0.
std::size_t first_row_of_data(const File& csv, const ReadOptions& options) {
  const std::string head = TextStream(csv, "UTF-8").next(sheet_piece_bytes);
  return delimited_layout(after({head}, options.skip.value_or(0)), options).first_line - 1;
}

void restore_line_breaks(std::size_t memory, Table& table) {
  for (Column& column : table.columns) {
    replace_all(column.name, line_separator, " ");
    column.text = rewritten(column.text, memory / table.columns.size(),
                            [](std::string& cell) { replace_all(cell, line_separator, "\n"); });
  }
}

}  // namespace

UnpackLimit::UnpackLimit(std::uint64_t file_bytes)
    : most_(std::clamp(500 * file_bytes, std::uint64_t{1} << 28U, std::uint64_t{1} << 32U)) {}

void UnpackLimit::require_room(std::uint64_t bytes) const {
  if (bytes <= most_ - taken_) return;
  fail(
      "it unpacks to more than the limit for a workbook of its size, {} MiB; if you trust it, save "
      "the sheet as CSV",
      most_ >> 20U);
}

void Worksheet::add(CellPlace place, CellKind kind, std::string_view text) {
  if (place.row >= most_sheet_rows || place.column >= most_sheet_columns) {
    fail("the limit for a sheet is {} rows and {} columns", most_sheet_rows, most_sheet_columns);
  }
  limit_->take(text.size() + bytes_of_cell);
  text = stripped(text);
  if (kind == CellKind::error || kind == CellKind::uncalculated) {
    Gaps& gaps = kind == CellKind::error ? errors_ : uncalculated_;
    if (gaps.count++ == 0) {
      gaps.first = column_letters(place.column) + std::to_string(place.row + 1);
    }
  } else if (kind == CellKind::number && may_have_needless_digits(text)) {
    const std::optional<double> value = parse_number(text);
    keep(place, kind, value ? format_number(*value) : text);
  } else if (const auto moment =
                 kind == CellKind::timestamp ? parse_timestamp(text) : std::nullopt) {
    std::string spelled;
    append_timestamp(spelled, *moment, 1'000'000);
    if (spelled.ends_with(at_midnight)) {
      spelled.resize(spelled.size() - at_midnight.size());
      kind = CellKind::date;
    }
    keep(place, kind, spelled);
  } else if (!text.empty()) {
    keep(place, kind, text);
  }
}

void Worksheet::keep(CellPlace place, CellKind kind, std::string_view text) {
  if (last_ && !(*last_ < place)) fail("it is damaged: its cells are out of order");
  const double of_text = last_ && last_->row == place.row ? 0.1 : 0.001;
  weight_ += kind == CellKind::number ? 1 : of_text;
  last_ = place;
  if (place.column >= columns_.size()) columns_.resize(place.column + 1);
  ColumnFacts& facts = columns_[place.column];
  facts.is_used = true;
  facts.has_time_of_day |= kind == CellKind::timestamp;
  if (kind == CellKind::number) {
    facts.has_number = true;
    facts.has_fraction = facts.has_fraction || text.find('.') != std::string_view::npos;
  } else {
    facts.has_text_percent |= text.ends_with('%');
    has_line_breaks_ |= text.find_first_of("\r\n") != std::string_view::npos;
  }

  const Header header = {static_cast<std::uint32_t>(place.row),
                         static_cast<std::uint32_t>(text.size()),
                         static_cast<std::uint16_t>(place.column), kind};
  cells_.append(reinterpret_cast<const char*>(&header), sizeof header).append(text);
  if (cells_.size() < sheet_piece_bytes) return;
  if (!spilled_) spilled_ = File::scratch();
  spilled_->append(std::as_bytes(std::span(cells_)));
  spilled_sizes_.push_back(cells_.size());
  cells_.clear();
}

void Worksheet::merge_down(CellPlace place, std::size_t last_row) {
  if (last_row > place.row) merges_.push_back({place, last_row});
}

void Worksheet::for_each_cell(
    const std::function<void(const Header&, std::string_view)>& visit) const {
  const auto visit_piece = [&](std::string_view piece) {
    for (Header header = {}; !piece.empty(); piece.remove_prefix(sizeof header + header.size)) {
      std::memcpy(&header, piece.data(), sizeof header);
      visit(header, piece.substr(sizeof header, header.size));
    }
  };
  for (std::uint64_t offset = 0; const std::size_t size : spilled_sizes_) {
    visit_piece(spilled_.value().read_up_to(offset, size));
    offset += size;
  }
  visit_piece(cells_);
}

void Worksheet::spell(const Header& cell, std::string_view text, bool has_decimal_comma,
                      std::string& field) const {
  field = text;
  if (cell.kind == CellKind::date && columns_[cell.column].has_time_of_day) field += at_midnight;
  if (cell.kind == CellKind::number && has_decimal_comma) std::ranges::replace(field, '.', ',');
  const auto is_special = [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; };
  if (std::ranges::none_of(field, is_special)) return;
  for (const std::string_view line_break : {"\r\n", "\r", "\n"}) {
    replace_all(field, line_break, line_separator);
  }
  replace_all(field, "\"", "\"\"");
  field = '"' + field + '"';
}

// Columns with no cell are left out.
File Worksheet::as_csv(const ReadOptions& options, std::size_t first_filled_row) const {
  std::vector<std::size_t> fields;
  std::size_t width = 0;
  for (const ColumnFacts& facts : columns_) fields.push_back(facts.is_used ? width++ : 0);
  limit_->renewed().require_room(last_.value().row * width);
  std::vector<Merge> merges = merges_;
  std::erase_if(merges, [&](const Merge& merge) { return merge.place.row < first_filled_row; });
  std::ranges::sort(merges, {}, &Merge::place);

  SheetCsv csv(width, limit_->renewed());
  auto merge = merges.begin();
  for_each_cell([&](const Header& cell, std::string_view text) {
    const CellPlace place = {cell.row, cell.column};
    while (merge != merges.end() && merge->place < place) ++merge;
    const bool is_merged = merge != merges.end() && merge->place == place;
    spell(cell, text, options.decimal == Decimal::comma,
          csv.field({cell.row, fields[cell.column]}, is_merged ? merge->last_row : cell.row));
  });
  return csv.finish();
}

// The text 12% is 12, as in a CSV file, but a number that is shown as 12% is 0.12.
void Worksheet::refuse_mixed_percents(const File& csv, const ReadOptions& options,
                                      Table& table) const {
  const auto has_both = [](const ColumnFacts& facts) {
    return facts.has_number && facts.has_text_percent;
  };
  if (table.rows == 0 || std::ranges::none_of(columns_, has_both)) return;
  const std::size_t first = first_row_of_data(csv, options);
  const LineRun last = table.lines.empty() ? LineRun{0, 0} : table.lines.back();
  const std::size_t end = last.line == 0 ? SIZE_MAX : last.line - 1 + table.rows - last.row;
  std::vector<bool> has_number(columns_.size());
  std::vector<std::string> percents(columns_.size());
  for_each_cell([&](const Header& cell, std::string_view text) {
    if (cell.row < first || cell.row >= end || std::ranges::count(options.missing, text) > 0) {
      return;
    }
    if (cell.kind == CellKind::number) has_number[cell.column] = true;
    if (!percents[cell.column].empty() || !text.ends_with('%') || !read_cell(text).is_number()) {
      return;
    }
    percents[cell.column] = fmt::format(
        "{}, cell {}{}: {} is text among numbers, so it could be a percentage or a fraction; enter "
        "it as a number",
        table.source, column_letters(cell.column), cell.row + 1, quote(text));
  });
  // If the reader dropped a column, the others cannot be told by their places.
  const bool are_all_kept =
      std::ranges::count(columns_, true, &ColumnFacts::is_used) == std::ssize(table.columns);
  for (std::size_t k = 0, place = 0; k < columns_.size(); place += columns_[k++].is_used ? 1 : 0) {
    if (!has_number[k] || percents[k].empty()) continue;
    if (!are_all_kept) {
      table.notes.push_back(percents[k]);
    } else if (table.columns[place].is_numeric()) {
      table.columns[place].problem = percents[k];
    }
  }
}

void Worksheet::add_notes(Table& table) const {
  if (errors_.count > 0) {
    table.notes.push_back(fmt::format("took {} with an error as missing, first {}",
                                      counted(errors_.count, "cell"), errors_.first));
  }
  if (uncalculated_.count > 0) {
    table.notes.push_back(fmt::format(
        "took {} with no stored value as missing, first {}; a spreadsheet program stores the "
        "values when it saves the workbook",
        counted(uncalculated_.count, "formula"), uncalculated_.first));
  }
}

Table Worksheet::table(const std::string& source, ReadOptions options) const {
  if (is_empty() && options.may_be_empty) return {.source = source};
  if (is_empty()) fail("there are no rows of data");
  options.delimiter = ',';
  options.bytes.reset();
  // A cell that holds the number 1.234 leaves no doubt of its column's decimal mark.
  FileSigns signs;
  for (const ColumnFacts& facts : columns_) {
    if (facts.is_used) signs.columns.push_back(facts.has_fraction ? sign::point : 0);
  }
  if (!options.decimal) options.signs |= signs;

  // Cells that are merged down hold for each of their rows, but those in a header name one column.
  File csv = as_csv(options, SIZE_MAX);
  if (!merges_.empty()) csv = as_csv(options, first_row_of_data(csv, options));
  Table table = read_text_table(csv.duplicate(source), "UTF-8", options);
  std::erase_if(table.guesses, [](const Guess& guess) {
    return guess.subject == "encoding" || guess.subject == "delimiter";
  });
  if (has_line_breaks_) restore_line_breaks(options.memory / 2, table);
  refuse_mixed_percents(csv, options, table);
  add_notes(table);
  return table;
}

std::string column_letters(std::size_t column) {
  const std::string before = column < 26 ? "" : column_letters(column / 26 - 1);
  return before + static_cast<char>('A' + column % 26);
}

void extend_cell(std::string& cell, std::string_view more) {
  if (cell.size() + more.size() > longest_row) {
    fail("a cell is longer than the limit for a field or a row, {} MiB", longest_row >> 20U);
  }
  cell += more;
}

}  // namespace tessom
