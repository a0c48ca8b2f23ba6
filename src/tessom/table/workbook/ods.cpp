// OpenDocument: every sheet is in one part, and equal cells and rows are written once.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/formats/iso_time.h"
#include "tessom/table/workbook/workbook.h"

namespace tessom {
namespace {

struct EncryptionFinder final : XmlHandler {
  void open(std::string_view name, XmlAttributes /*attributes*/) override {
    if (name == "encryption-data") fail("it is encrypted; save it without a password");
  }
};

// A count beyond any sheet's is cut, so that sums of counts cannot overflow.
std::size_t ods_count(std::string_view text) {
  return std::clamp<std::size_t>(parse_count(text).value_or(1), 1, most_sheet_rows + 1);
}

// From PT18H30M00S to 18:30:00. Anything else stays as it is.
std::string time_of_period(std::string_view period) {
  const std::size_t start = period.find('P');
  double seconds = 0;
  for (std::string_view rest = period.substr(start + 1); !rest.empty();) {
    const std::size_t end = rest.find_first_of("DTHMS");
    if (end == std::string_view::npos) return std::string(period);
    constexpr std::array<double, 5> lengths = {seconds_in_day, 0, 3600, 60, 1};
    seconds += parse_number(rest.substr(0, end)).value_or(0) *
               lengths.at(std::string_view("DTHMS").find(rest[end]));
    rest.remove_prefix(end + 1);
  }
  if (!(std::abs(seconds) < 1e12)) return std::string(period);
  std::string text;
  append_time(text, std::llround(seconds * (period.starts_with('-') ? -1000 : 1000)), 1000);
  return text;
}

class OdsContent final : public InterruptibleHandler {
 public:
  explicit OdsContent(SheetChooser& sheets) : sheets_(&sheets) {}

  void open(std::string_view name, XmlAttributes attributes) override {
    if (depth_in_cell_ > 0) {
      open_within_cell(name, attributes);
    } else if (name == "table-cell" || name == "covered-table-cell") {
      start_cell(attributes, name != "table-cell");
    } else if (name == "table-row") {
      row_repeats_ = ods_count(attributes["number-rows-repeated"]);
    } else if (name == "table" && is_in_spreadsheet_ && tables_open_++ == 0) {
      const bool is_hidden = hidden_styles_.contains(std::string(attributes["style-name"]));
      sheet_ = sheets_->start(std::string(attributes["name"]), is_hidden);
      next_ = {};
    } else if (name == "spreadsheet" || name == "dde-links") {  // The last hold copies of cells.
      is_in_spreadsheet_ = name == "spreadsheet";
    } else if (name == "style") {
      style_ = attributes["name"];
    } else if (name == "table-properties" && attributes["display"] == "false") {
      hidden_styles_.insert(style_);
    }
  }

  void close(std::string_view name) override {
    if (depth_in_cell_ > 0) {
      if (--depth_in_cell_ == 1) is_in_paragraph_ = false;
      if (depth_in_cell_ == 0) end_cell();
    } else if (name == "table-row") {
      end_row();
    } else if (name == "table" && is_in_spreadsheet_ && --tables_open_ == 0) {
      sheet_ = nullptr;
      row_.clear();
    }
  }

  void text(std::string_view more) override {
    if (is_in_paragraph_) extend_cell(cell_.text, more);
  }

 private:
  struct Run {
    CellKind kind = CellKind::text;
    std::string text = {};
    std::size_t first = 0;
    std::size_t repeats = 1;
    std::size_t rows_spanned = 1;
  };

  // What an attribute says of the cell. The value's own attribute tells its type.
  void take(std::string_view name, std::string_view value) {
    if (name == "value") {
      cell_.kind = CellKind::number;
      cell_.text = value;
    } else if (name == "value-type") {
      is_error_ |= value == "error";
      has_type_ = true;
    } else if (name == "date-value") {
      cell_.kind = CellKind::timestamp;
      cell_.text = value;
    } else if (name == "time-value") {
      cell_.text = time_of_period(value);
    } else if (name == "string-value" && cell_.text.empty()) {
      cell_.text = value;
    } else if (name == "formula") {
      has_formula_ = true;
    } else if (name == "number-columns-repeated") {
      cell_.repeats = ods_count(value);
    } else if (name == "number-rows-spanned") {
      cell_.rows_spanned = ods_count(value);
    }
  }

  void start_cell(XmlAttributes attributes, bool is_covered) {
    cell_ = {.first = next_.column};
    depth_in_cell_ = 1;
    paragraphs_ = 0;
    is_error_ = has_type_ = has_formula_ = false;
    for (const char** pair = attributes.pairs; *pair; pair += 2) take(local_name(*pair), pair[1]);
    // It comes last, since pandas writes a boolean's `value` too.
    if (const auto truth = read_truth(attributes["boolean-value"])) {
      cell_.kind = CellKind::text;
      cell_.text = *truth ? "True" : "False";
    }
    is_kept_ = sheet_ != nullptr && !is_covered;
    takes_text_ = is_kept_ && cell_.text.empty();
  }

  // Only its own paragraphs are its text. Those of a comment or a drawing lie deeper.
  void open_within_cell(std::string_view name, XmlAttributes attributes) {
    if (depth_in_cell_++ == 1 && name == "p" && takes_text_) {
      is_in_paragraph_ = true;
      if (paragraphs_++ > 0) text("\n");
    } else if (name == "s" && is_in_paragraph_) {
      const std::size_t spaces = ods_count(attributes["c"]);
      sheet_->limit().take(spaces);
      text(std::string(spaces, ' '));
    } else if (name == "tab" || name == "line-break") {
      text(name == "tab" ? "\t" : "\n");
    }
  }

  void end_cell() {
    next_.column += cell_.repeats;
    if (is_error_) cell_.kind = CellKind::error;
    if (has_formula_ && !has_type_ && paragraphs_ == 0) cell_.kind = CellKind::uncalculated;
    if (is_kept_ && (cell_.kind != CellKind::text || !cell_.text.empty())) {
      if (next_.column > most_sheet_columns) fail("the limit is {} columns", most_sheet_columns);
      row_.push_back(std::move(cell_));
    }
  }

  void end_row() {
    std::uint64_t bytes = 0;
    for (const Run& run : row_) bytes += run.repeats * (run.text.size() + bytes_of_cell);
    if (!row_.empty()) sheet_->limit().require_room(bytes * row_repeats_);
    for (std::size_t row = next_.row; !row_.empty() && row < next_.row + row_repeats_; ++row) {
      for (const Run& run : row_) add_run(row, run);
    }
    row_.clear();
    next_ = {next_.row + row_repeats_, 0};
  }

  void add_run(std::size_t row, const Run& run) {
    for (std::size_t column = run.first; column < run.first + run.repeats; ++column) {
      sheet_->add({row, column}, run.kind, run.text);
    }
    if (row == next_.row) sheet_->merge_down({row, run.first}, row + run.rows_spanned - 1);
  }

  SheetChooser* sheets_;
  Worksheet* sheet_ = nullptr;
  std::string style_;
  std::set<std::string> hidden_styles_;
  bool is_in_spreadsheet_ = false;
  std::size_t tables_open_ = 0;

  CellPlace next_;
  std::vector<Run> row_;
  std::size_t row_repeats_ = 1;

  Run cell_;
  std::size_t depth_in_cell_ = 0;
  std::size_t paragraphs_ = 0;
  bool is_kept_ = false;
  bool takes_text_ = false;
  bool is_in_paragraph_ = false;
  bool is_error_ = false;
  bool has_type_ = false;
  bool has_formula_ = false;
};

}  // namespace

void read_ods(ZipReader& zip, SheetChooser& sheets) {
  if (zip.has("META-INF/manifest.xml")) {
    EncryptionFinder finder;
    zip.parse("META-INF/manifest.xml", finder);
  }
  OdsContent content(sheets);
  zip.parse("content.xml", content);
}

}  // namespace tessom
