// Office Open XML (ECMA-376): a list of sheets, shared strings, number formats, and the sheets.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/text.h"
#include "tessom/table/formats/iso_time.h"
#include "tessom/table/workbook/workbook.h"

namespace tessom {
namespace {

bool is_xml_true(std::string_view value) {
  return value == "1" || value == "true";
}

// The parts that a part refers to.
class Relationships final : public XmlHandler {
 public:
  Relationships(ZipReader& zip, const std::filesystem::path& part) : folder_(part.parent_path()) {
    zip.parse(utf8_of(folder_ / "_rels" / part.filename()) + ".rels", *this);
  }

  void open(std::string_view name, XmlAttributes attributes) override {
    if (name != "Relationship") return;
    const std::string_view type = attributes["Type"];
    const std::filesystem::path part =
        (folder_ / path_from_utf8(attributes["Target"])).lexically_normal();
    links_[std::string(attributes["Id"])] = {std::string(type.substr(type.rfind('/') + 1)),
                                             utf8_of(part.relative_path())};
  }

  // These are empty if there is no such part.
  std::string of_type(std::string_view type) const {
    const auto found = std::ranges::find(links_, type, [](auto& link) { return link.second.type; });
    return found == links_.end() ? "" : found->second.part;
  }
  std::string worksheet(const std::string& id) const {
    const auto found = links_.find(id);
    return found == links_.end() || found->second.type != "worksheet" ? "" : found->second.part;
  }

 private:
  struct Link {
    std::string type;
    std::string part;
  };

  std::filesystem::path folder_;
  std::map<std::string, Link> links_;
};

struct SheetList final : XmlHandler {
  struct Entry {
    std::string name;
    std::string id;
    bool is_hidden;
  };

  std::vector<Entry> sheets;
  bool counts_from_1904 = false;

  void open(std::string_view name, XmlAttributes attributes) override {
    if (name == "workbookPr") counts_from_1904 |= is_xml_true(attributes["date1904"]);
    if (name != "sheet") return;
    const std::string_view state = attributes["state"];
    sheets.push_back({std::string(attributes["name"]), std::string(attributes["id"]),
                      !state.empty() && state != "visible"});
  }
};

// Only its format tells a date from a number.
enum class Shown : std::uint8_t { number, date, duration };

Shown shown_by_builtin(std::size_t id) {
  const auto is_in = [&](std::size_t first, std::size_t last) { return id >= first && id <= last; };
  if (id == 46) return Shown::duration;
  const bool is_date =
      is_in(14, 22) || is_in(27, 36) || is_in(45, 47) || is_in(50, 58) || is_in(71, 81);
  return is_date ? Shown::date : Shown::number;
}

// By the letters for days, months and so on, outside quotes, escapes and brackets.
Shown shown_by_code(std::string_view spelled) {
  const std::string code = folded(spelled);
  for (std::size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    const char c = code[i];
    if (std::string_view("dmyhs").find(c) != std::string_view::npos) return Shown::date;
    if (c == '\\' || c == '_' || c == '*') ++i;
    if (c != '"' && c != '[') continue;
    const std::size_t end = std::min(code.find(c == '"' ? c : ']', i + 1), code.size());
    const bool is_elapsed = c == '[' && end > i + 1 && code.find_first_not_of("hms", i + 1) == end;
    if (is_elapsed) return Shown::duration;
    i = end;
  }
  return Shown::number;
}

class CellStyles final : public InterruptibleHandler {
 public:
  Shown operator[](std::size_t style) const {
    return style < styles_.size() ? styles_[style] : Shown::number;
  }

  void open(std::string_view name, XmlAttributes attributes) override {
    if (name == "numFmts" || name == "cellXfs") list_ = name;
    const std::size_t id = parse_count(attributes["numFmtId"]).value_or(0);
    if (name == "numFmt" && list_ == "numFmts") own_[id] = shown_by_code(attributes["formatCode"]);
    if (name == "xf" && list_ == "cellXfs") {
      styles_.push_back(own_.contains(id) ? own_[id] : shown_by_builtin(id));
    }
  }

  void close(std::string_view name) override {
    if (name == list_) list_.clear();
  }

 private:
  std::string list_;
  std::map<std::size_t, Shown> own_;
  std::vector<Shown> styles_;
};

// XML cannot hold control characters, so they are written as _x000D_.
void unescape_controls(std::string& text) {
  if (text.find("_x00") == std::string::npos) return;
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    unsigned code = 0;
    const bool is_escape = rest.size() >= 7 && rest.starts_with("_x00") && rest[6] == '_' &&
                           std::from_chars(&rest[4], &rest[6], code, 16).ptr == &rest[6] &&
                           code < 0x80;
    if (!is_escape || code != 0) plain += is_escape ? static_cast<char>(code) : rest[0];
    rest.remove_prefix(is_escape ? 7 : 1);
  }
  text = std::move(plain);
}

// Gathers a value, or the runs of a string without their phonetic guides.
class ValueHandler : public InterruptibleHandler {
 public:
  void text(std::string_view more) override {
    if (is_inside_) extend_cell(value_, more);
  }

 protected:
  void open_within_value(std::string_view name) {
    is_phonetic_ |= name == "rPh";
    is_inside_ = name == "v" || (name == "t" && !is_phonetic_);
  }

  void close_within_value(std::string_view name) {
    is_inside_ = false;
    if (name == "rPh") is_phonetic_ = false;
  }

  std::string& value() { return value_; }

 private:
  std::string value_;
  bool is_inside_ = false;
  bool is_phonetic_ = false;
};

class SharedStrings final : public ValueHandler {
 public:
  explicit SharedStrings(std::size_t memory) : allowance_(memory) {}

  std::string_view at(std::string_view index) const {
    const std::size_t place = parse_count(trimmed(index)).value_or(SIZE_MAX);
    if (place >= strings_[0].size()) fail("it is damaged: a cell's text is missing");
    return strings_[0][place];
  }

  void open(std::string_view name, XmlAttributes /*attributes*/) override {
    open_within_value(name);
  }

  void close(std::string_view name) override {
    close_within_value(name);
    if (name != "si") return;
    unescape_controls(value());
    strings_[0].push_back(value());
    allowance_.keep(strings_);
    value().clear();
  }

 private:
  std::vector<Texts> strings_{1};
  TextAllowance allowance_;
};

// From "AB12".
CellPlace place_named(std::string_view name) {
  std::size_t letters = 0;
  std::size_t column = 0;
  for (; letters < name.size() && name[letters] >= 'A' && name[letters] <= 'Z'; ++letters) {
    column = 26 * column + static_cast<std::size_t>(name[letters] - 'A' + 1);
  }
  const std::size_t row = parse_count(name.substr(letters)).value_or(0);
  if (letters == 0 || letters > 3 || row == 0) fail("it is damaged: {} is no cell", quote(name));
  return {row - 1, column - 1};
}

struct XlsxLookups {
  SharedStrings strings;
  CellStyles styles = {};
  bool counts_from_1904 = false;
};

class XlsxSheet final : public ValueHandler {
 public:
  XlsxSheet(const XlsxLookups& lookups, Worksheet& sheet) : lookups_(&lookups), sheet_(&sheet) {}

  void open(std::string_view name, XmlAttributes attributes) override {
    open_within_value(name);
    if (name == "c") {
      start_cell(attributes);
    } else if (name == "f") {
      has_formula_ = true;
    } else if (name == "row") {
      rows_ = parse_count(attributes["r"]).value_or(rows_ + 1);
      next_ = {rows_ - 1, 0};
    } else if (name == "mergeCell") {
      const std::vector<std::string> corners = split(attributes["ref"], ':');
      if (corners.size() != 2) return;
      sheet_->merge_down(place_named(corners[0]), place_named(corners[1]).row);
    }
  }

  void close(std::string_view name) override {
    close_within_value(name);
    if (name != "c") return;
    if (!value().empty()) {
      add_value();
    } else if (has_formula_ && type_ != "str") {
      sheet_->add(next_, CellKind::uncalculated, "");
    }
    ++next_.column;
  }

 private:
  void start_cell(XmlAttributes attributes) {
    value().clear();
    type_.clear();
    shown_ = Shown::number;
    has_formula_ = false;
    for (const char** pair = attributes.pairs; *pair; pair += 2) {
      const std::string_view name = *pair;
      if (name == "r") next_ = place_named(pair[1]);
      if (name == "t") type_ = pair[1];
      if (name == "s") shown_ = lookups_->styles[parse_count(pair[1]).value_or(0)];
    }
  }

  void add_value() {
    if (type_.empty() || type_ == "n") {
      if (shown_ == Shown::number || !add_date()) sheet_->add(next_, CellKind::number, value());
    } else if (type_ == "s") {
      sheet_->add(next_, CellKind::text, lookups_->strings.at(value()));
    } else if (type_ == "b") {
      sheet_->add(next_, CellKind::text, is_xml_true(value()) ? "True" : "False");
    } else if (type_ == "e") {
      sheet_->add(next_, CellKind::error, value());
    } else if (type_ == "d") {
      if (value().ends_with('Z')) value().pop_back();
      sheet_->add(next_, CellKind::timestamp, value());
    } else {
      unescape_controls(value());
      sheet_->add(next_, CellKind::text, value());
    }
  }

  // The value counts days. False if that is no date that a spreadsheet would show.
  bool add_date() {
    constexpr std::int64_t per_day = 1000 * seconds_in_day;
    const double days = parse_number(value()).value_or(missing_value);
    if (!(std::abs(days) < 3e6)) return false;
    const std::int64_t ticks = std::llround(days * per_day);
    std::string text;
    if (shown_ == Shown::duration || (ticks >= 0 && ticks < per_day)) {
      append_time(text, ticks, 1000);
      sheet_->add(next_, CellKind::text, text);
      return true;
    }
    // Excel takes 1900 for a leap year, so its first 59 days count from a day later.
    const std::int64_t before_1970 = days > 0 && days < 60 ? 25'568 : 25'569;
    const std::int64_t epoch = lookups_->counts_from_1904 ? 24'107 : before_1970;
    if (!append_timestamp(text, ticks - epoch * per_day, 1000)) return false;
    sheet_->add(next_, CellKind::timestamp, text);
    return true;
  }

  const XlsxLookups* lookups_;
  Worksheet* sheet_;
  std::size_t rows_ = 0;
  CellPlace next_;
  std::string type_;
  Shown shown_ = Shown::number;
  bool has_formula_ = false;
};

}  // namespace

void read_xlsx(ZipReader& zip, std::size_t memory, SheetChooser& sheets) {
  const std::string main = Relationships(zip, "").of_type("officeDocument");
  SheetList list;
  zip.parse(main, list);
  if (list.sheets.empty()) fail("it is an Office document, but no workbook");
  const Relationships parts(zip, path_from_utf8(main));
  XlsxLookups lookups = {.strings = SharedStrings(memory),
                         .counts_from_1904 = list.counts_from_1904};
  if (const std::string part = parts.of_type("sharedStrings"); zip.has(part)) {
    zip.parse(part, lookups.strings);
  }
  if (const std::string part = parts.of_type("styles"); zip.has(part)) {
    zip.parse(part, lookups.styles);
  }
  std::set<std::string> done;  // The limit on unpacking counts each part once.
  for (const auto& [name, id, is_hidden] : list.sheets) {
    const std::string part = parts.worksheet(id);
    if (part.empty() || !done.insert(folded(part)).second) continue;
    if (Worksheet* const sheet = sheets.start(name, is_hidden)) {
      XlsxSheet handler(lookups, *sheet);
      zip.parse(part, handler);
    }
  }
}

}  // namespace tessom
