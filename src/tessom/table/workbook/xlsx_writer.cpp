// A workbook of one sheet, written as its rows come. It has no formulas: text is marked as text.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/formats/iso_time.h"
#include "tessom/table/typed_writer.h"
#include "tessom/table/workbook/worksheet.h"
#include "tessom/table/workbook/zipped_xml.h"

namespace tessom {
namespace {

constexpr std::size_t most_rows_in_xlsx = (std::size_t{1} << 20U) - 1;  // Below the header.
constexpr std::size_t longest_xlsx_text = 32'767;

constexpr std::string_view xml_declaration =
    R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)";

// In these parts, {0} stands for the start of the names of namespaces, and {1} for that of types.
// {2} and {3} are the formats and the styles of numbers with fixed decimals.
constexpr std::string_view schemas = "http://schemas.openxmlformats.org";
constexpr std::string_view content_type = "application/vnd.openxmlformats";

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> fixed_parts = {{
    {"[Content_Types].xml",
     R"(<Types xmlns="{0}/package/2006/content-types">
<Default Extension="rels" ContentType="{1}-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/docProps/app.xml" ContentType="{1}-officedocument.extended-properties+xml"/>
<Override PartName="/xl/workbook.xml"
 ContentType="{1}-officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{1}-officedocument.spreadsheetml.styles+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml"
 ContentType="{1}-officedocument.spreadsheetml.worksheet+xml"/></Types>)"},
    {"_rels/.rels",
     R"(<Relationships xmlns="{0}/package/2006/relationships">
<Relationship Id="rId1" Type="{0}/officeDocument/2006/relationships/officeDocument"
 Target="xl/workbook.xml"/>
<Relationship Id="rId2" Type="{0}/officeDocument/2006/relationships/extended-properties"
 Target="docProps/app.xml"/></Relationships>)"},
    {"xl/workbook.xml",
     R"(<workbook xmlns="{0}/spreadsheetml/2006/main"
 xmlns:r="{0}/officeDocument/2006/relationships"><bookViews><workbookView/></bookViews>
<sheets><sheet name="tessom" sheetId="1" r:id="rId1"/></sheets></workbook>)"},
    {"xl/_rels/workbook.xml.rels",
     R"(<Relationships xmlns="{0}/package/2006/relationships">
<Relationship Id="rId1" Type="{0}/officeDocument/2006/relationships/worksheet"
 Target="worksheets/sheet1.xml"/>
<Relationship Id="rId2" Type="{0}/officeDocument/2006/relationships/styles" Target="styles.xml"/>
</Relationships>)"},
    // The styles are those of Style, in its order.
    {"xl/styles.xml",
     R"(<styleSheet xmlns="{0}/spreadsheetml/2006/main">
<numFmts count="9"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>
<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/>{2}</numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="12"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>{3}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>)"},
}};

// The format "Text" keeps 007 as it is when the cell is edited, too. The styles with one
// decimal and more follow the last.
enum class Style : std::uint8_t { general, heading, text, date, timestamp, no_decimals };

void append_escaped(std::string_view text, std::string& xml) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const std::string_view rest = text.substr(i);
    if (byte == '<' || byte == '>' || byte == '&' || byte == '\r') {
      xml += fmt::format("&#{};", int{byte});
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') ||
               (rest.starts_with("_x") && rest.size() > 6 && rest[6] == '_')) {
      xml += fmt::format("_x{:04X}_", int{byte});
    } else if (rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF")) {
      xml += "\uFFFD";  // XML cannot hold those two characters.
      i += 2;
    } else {
      xml += text[i];
    }
  }
}

class XlsxWriter final : public TypedWriter {
 public:
  XlsxWriter(const TableToWrite& table, Output& output)
      : TypedWriter(table, output), zip_(zip_module().writer(descriptor())) {
    // It comes first and is not packed, so that require_kind() can find it.
    zip_->start("docProps/app.xml", false);
    zip_->write(fmt::format(
        R"({}<Properties xmlns="{}/officeDocument/2006/extended-properties"><Application>{})"
        "</Application></Properties>",
        xml_declaration, schemas, creator_of(table.kind)));
    std::string formats;
    std::string styles;
    for (int decimals = 0; decimals <= most_shown_decimals; ++decimals) {
      formats += fmt::format(R"(<numFmt numFmtId="{}" formatCode="{:.{}f}"/>)", 166 + decimals, 0.0,
                             decimals);
      styles += fmt::format(
          R"(<xf numFmtId="{}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>)",
          166 + decimals);
    }
    for (const auto& [name, xml] : fixed_parts) {
      zip_->start(std::string(name), true);
      zip_->write(xml_declaration);
      zip_->write(fmt::format(fmt::runtime(xml), schemas, content_type, formats, styles));
    }
    zip_->start("xl/worksheets/sheet1.xml", true);
    start_sheet(table);
  }

 private:
  void start_sheet(const TableToWrite& table) {
    const std::vector<Heading>& headings = table.headings;
    xml_ = fmt::format(
        R"({}<worksheet xmlns="{}/spreadsheetml/2006/main"><dimension ref="A1:{}{}"/><sheetViews>)"
        R"(<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" )"
        R"(activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>)",
        xml_declaration, schemas, column_letters(headings.size() - 1), table.rows + 1);
    for (std::size_t k = 0; k < headings.size(); ++k) {
      letters_.push_back(column_letters(k));
      const bool is_wide = type_of(k) == CellType::text || type_of(k) >= CellType::timestamp;
      xml_ +=
          fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", k + 1,
                      std::clamp<std::size_t>(headings[k].name.size() + 2, is_wide ? 20 : 12, 40));
    }
    xml_ += R"(</cols><sheetData>)";
    for (std::size_t k = 0; k < headings.size(); ++k) {
      put_string(k, headings[k].name, Style::heading);
    }
    XlsxWriter::close_row();
  }

  void start_cell(std::size_t column, Style style) {
    if (!std::exchange(is_row_open_, true)) {
      xml_.append("<row r=\"").append(row_).append("\">");
    }
    xml_.append("<c r=\"").append(letters_[column]).append(row_).append("\"");
    if (style != Style::general) xml_ += fmt::format(" s=\"{}\"", static_cast<int>(style));
  }

  template <class Number>
  void put_value(std::size_t column, Number value, Style style, std::string_view type = "") {
    start_cell(column, style);
    fmt::format_to(std::back_inserter(xml_), "{}><v>{}</v></c>", type, value);
  }

  void put_string(std::size_t column, std::string_view text, Style style) {
    const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
    if (text.size() > longest_xlsx_text && static_cast<std::size_t>(std::ranges::count_if(
                                               text, starts_character)) > longest_xlsx_text) {
      fail(
          "a workbook's cell holds at most {} characters, and {}{} needs more; choose .csv or "
          ".parquet",
          longest_xlsx_text, letters_[column], row_);
    }
    start_cell(column, style);
    xml_ += R"( t="inlineStr"><is><t xml:space="preserve">)";
    append_escaped(text, xml_);
    xml_ += "</t></is></c>";
  }

  // Spreadsheets disagree on the days before March 1900, and have no time zones, so those are
  // written as text.
  void put_moment(std::size_t column, std::int64_t microseconds) {
    const bool is_date = type_of(column) == CellType::date;
    const double days = static_cast<double>(microseconds) / (1e6 * seconds_in_day) + 25'569;
    const bool has_zone = type_of(column) == CellType::instant;
    if (days >= 61 && !has_zone) {
      return put_value(column, days, is_date ? Style::date : Style::timestamp);
    }
    std::string text;
    append_timestamp(text, microseconds, 1'000'000);
    if (has_zone) text += in_utc;
    put_text(column, is_date ? text.substr(0, 10) : text);
  }

  // A missing value has no cell.
  void put_missing(std::size_t /*column*/) override {}

  void put_real(std::size_t column, double value) override {
    if (std::isinf(value)) return put_text(column, format_number(value));
    const std::optional<int> decimals = heading_of(column).decimals;
    put_value(column, value,
              decimals ? static_cast<Style>(static_cast<int>(Style::no_decimals) + *decimals)
                       : Style::general);
  }

  // A spreadsheet keeps 15 digits of a number.
  void put_whole(std::size_t column, std::int64_t value) override {
    if (type_of(column) == CellType::boolean) {
      return put_value(column, value, Style::general, R"( t="b")");
    }
    if (type_of(column) != CellType::whole) return put_moment(column, value);
    if (std::abs(static_cast<double>(value)) >= 1e15) {
      return put_text(column, std::to_string(value));
    }
    put_value(column, value, Style::general);
  }

  void put_text(std::size_t column, std::string_view value) override {
    put_string(column, value, Style::text);
  }

  void close_row() override {
    if (std::exchange(is_row_open_, false)) xml_ += "</row>";
    row_ = std::to_string(++rows_ + 1);
    if (xml_.size() > (1U << 18U)) flush();
  }

  void flush() {
    // Beyond that, an archive needs a form that not every spreadsheet program reads.
    if ((bytes_ += xml_.size()) >= UINT32_MAX) {
      fail("the sheet would take more than the limit of 4 GiB; choose .csv or .parquet");
    }
    zip_->write(xml_);
    xml_.clear();
  }

  void close_file() override {
    xml_ += "</sheetData></worksheet>";
    flush();
    zip_->finish();
  }

  std::unique_ptr<ZipWriter> zip_;
  std::vector<std::string> letters_;
  std::string xml_;
  std::uint64_t bytes_ = 0;
  std::size_t rows_ = 0;
  std::string row_ = "1";
  bool is_row_open_ = false;
};

}  // namespace

void require_room_in_sheet(std::size_t rows, std::size_t columns) {
  if (rows <= most_rows_in_xlsx && columns <= most_sheet_columns) return;
  fail(
      "a sheet holds at most {} rows below its header and {} columns, and there are {}; choose "
      ".parquet or .csv",
      most_rows_in_xlsx, most_sheet_columns,
      rows > most_rows_in_xlsx ? counted(rows, "row") : counted(columns, "column"));
}

std::unique_ptr<TableWriter> xlsx_writer(const TableToWrite& table, Output& output) {
  require_room_in_sheet(table.rows, table.headings.size());
  return std::make_unique<XlsxWriter>(table, output);
}

}  // namespace tessom
