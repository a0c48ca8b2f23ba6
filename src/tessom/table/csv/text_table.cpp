#include "tessom/table/csv/text_table.h"

#include <algorithm>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/column_stats.h"
#include "tessom/table/csv/footer.h"
#include "tessom/table/csv/pass.h"
#include "tessom/table/csv/text_stream.h"
#include "tessom/table/csv/type_detection.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

// Enough lines to judge the layout by, without those that the user skips.
OwnedLines read_head(TextStream stream, std::size_t skip) {
  constexpr std::size_t bytes = std::size_t{1} << 16U;
  OwnedLines head = {{}, skip + 1};
  std::size_t lines = 0;  // Besides comments.
  while (lines < 400 && head.text.size() <= (lines < 8 ? longest_row : 16 * bytes)) {
    const std::size_t first = stream.line();
    const std::string text = stream.next(bytes);
    if (text.empty()) break;
    Lines more = after({text, first}, head.first - std::min(head.first, first));
    head.text += more.text;
    for (; !more.text.empty(); more = after(more, 1)) {
      const bool is_comment = std::string_view("#%@").find(more.text[0]) != std::string_view::npos;
      lines += !is_comment || more.first > most_lines_of_preamble ? 1 : 0;
    }
  }
  return head;
}

Layout layout_of(const OwnedLines& head, const std::string& file_name, const ReadOptions& options) {
  std::optional<Layout> layout;
  if (!options.delimiter && !options.header) {
    layout = arff_layout(head.view());
    if (!layout) layout = eurostat_layout(head.view());
    if (!layout) layout = esom_layout(head.view(), file_name);
    if (!layout) layout = som_pak_layout(head.view(), file_name);
  }
  if (!layout) layout = delimited_layout(head.view(), options);
  if (layout->names.size() > most_columns) fail("the limit is {} columns", most_columns);
  layout->roles.resize(layout->names.size(), Role::data);
  layout->units.resize(layout->names.size());
  return std::move(*layout);
}

std::vector<std::string> names_of(const Layout& layout) {
  std::vector<std::string> names = layout.names;
  // A name on two lines of a spreadsheet's cell is typed with a space.
  for (std::string& name : names) std::ranges::replace(name, '\n', ' ');
  if (!layout.header.empty() && !names.empty() && names[0].empty()) names[0] = "index";
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) names[i] = numbered_name(i);
  }
  return made_unique(std::move(names));
}

// Up to and with the next line feed.
std::string line_from(const File& file, std::uint64_t offset) {
  for (std::size_t count = 1024;; count *= 4) {
    std::string bytes = file.read_up_to(offset, count);
    if (const std::size_t end = bytes.find('\n'); end != std::string::npos) {
      return bytes.erase(end + 1);
    }
    if (bytes.size() < count || count > longest_row) return bytes;
  }
}

// A line inside a quoted field seldom passes. If one does, the reader before it finds a quote that
// is never closed, so no row is ever misread.
bool is_whole_row(std::string line, const Layout& layout) {
  if (std::ranges::count(line, '"') % 2 != 0) return false;
  std::erase(line, '\r');
  RecordReader reader({line}, layout.delimiter);
  const Record* const record = reader.next();
  return record != nullptr && record->fields.size() == layout.usual_fields &&
         !may_be_footer(*record, layout);
}

bool can_be_cut(const File& file, const Layout& layout) {
  const std::string start = file.read_up_to(0, 4096);
  const bool has_wide_characters = start.find('\0') != std::string::npos;
  return layout.is_delimited() && !start.starts_with("\x1F\x8B") && !has_wide_characters;
}

std::uint64_t next_row_start(const File& file, const Layout& layout, std::uint64_t offset) {
  const std::uint64_t size = file.size();
  if (offset == 0) return 0;
  if (offset >= size || !can_be_cut(file, layout)) return size;
  std::uint64_t head = 0;
  for (std::size_t line = 0; line < layout.first_line && head < size; ++line) {
    head += line_from(file, head).size();
  }
  offset = std::max(offset, head) - 1;
  offset += line_from(file, offset).size();
  while (offset < size) {
    const std::string line = line_from(file, offset);
    if (!line.ends_with('\n')) return size;
    if (is_whole_row(line, layout)) break;
    offset += line.size();
  }
  return offset;
}

// Moves each end forward to the start of a row. The header and the first row stay with the first
// byte, and so does all of a file that can be read only from its start, as a gzipped one can.
ByteRange whole_rows(const File& file, const Layout& layout, ByteRange bytes) {
  return {next_row_start(file, layout, bytes.from), next_row_start(file, layout, bytes.to)};
}

class TextTable {
 public:
  TextTable(const File& file, const std::string& encoding, const ReadOptions& options)
      : file_(file), encoding_(encoding), options_(options) {}

  Table read() {
    OwnedLines head = read_head(TextStream(file_, encoding_), options_.skip.value_or(0));
    layout_ = layout_of(head, file_.name(), options_);
    names_ = names_of(layout_);

    // The first rows suggest what to keep. If later rows disagree, the file is read once more.
    plans_.resize(names_.size());
    const Lines first_rows = after(head.view(), layout_.first_line - head.first);
    // The files of other programs have decimal points, unless they show otherwise.
    signs_.delimiter = layout_.is_delimited() ? layout_.delimiter : runs_of_spaces;
    signs_ |= options_.signs;
    plans_ = plans_for(reader().read(first_rows).rows.cell_types);
    head = {};
    if (options_.bytes) take_part(*options_.bytes);
    if (part_ && part_->from == part_->to) return {.source = file_.name()};
    Pass pass = whole_pass();
    const std::vector<Plan> needed = plans_for(pass.rows.cell_types);
    for (std::size_t i = 0; i < needed.size(); ++i) {
      if (satisfies(plans_[i], needed[i], pass.rows.cell_types[i])) continue;
      plans_ = needed;
      pass = {Rows({}), {}, {}, {}};  // So that two passes are not held at once.
      pass = whole_pass();
      break;
    }
    return table_from(pass);
  }

 private:
  PieceReader reader() const { return {layout_, plans_, Sentinels(options_.missing)}; }

  void take_part(ByteRange bytes) {
    const ByteRange rows = whole_rows(file_, layout_, bytes);
    if (rows.to - rows.from == file_.size()) return;
    part_ = rows;
    if (rows.from == 0) return;
    layout_.first_line = 1;
    layout_.notes.clear();
    later_ = fmt::format("counting from byte {}", rows.from);
  }

  Pass whole_pass() const {
    try {
      return read_pass(TextStream(file_, encoding_, part_), reader(), options_);
    } catch (const WrongEncoding&) {
      throw;
    } catch (const Error& error) {
      if (later_.empty()) throw;
      fail("{}, {}", later_, error.what());
    }
  }

  std::vector<Plan> plans_for(const std::vector<CellTypeCounts>& cell_types) {
    const std::vector<InferredType> types =
        inferred_types(cell_types, signs_ |= signs_in(cell_types), options_.decimal);
    std::vector<Plan> plans;
    for (std::size_t i = 0; i < cell_types.size(); ++i) {
      Plan& plan = plans.emplace_back(plan_for(types[i], cell_types[i]));
      plan.text |= layout_.roles[i] == Role::label || !layout_.units[i].empty() ||
                   is_listed(names_[i], options_.spelled);
    }
    return plans;
  }

  std::string line_name(const LineCount& lines) const {
    return fmt::format("line {}{}", lines.first, later_.empty() ? "" : " (" + later_ + ")");
  }

  // Some programs leave out the missing values at the end of a row. One short row is more likely
  // damage.
  void check_short_rows(const Rows& rows, Table& table) const {
    if (rows.short_rows.count == 0) return;
    const auto lacking = std::span(rows.cell_types).subspan(rows.fewest_fields);
    const auto is_blank = [&](const CellTypeCounts& cell_types) {
      return cell_types[Spelling::blank] == rows.count;
    };
    if (std::ranges::all_of(lacking, is_blank)) return;
    if (rows.short_rows.count < 3 || rows.short_rows.count < rows.count / 100) {
      fail("{} has fewer fields than the table's {} (delimiter: {})", line_name(rows.short_rows),
           counted(names_.size(), "column"), delimiter_name(layout_.delimiter));
    }
    table.notes.push_back(
        fmt::format("{} end early, first on {}; the cells that they lack count as missing",
                    counted(rows.short_rows.count, "row"), line_name(rows.short_rows)));
  }

  void describe(const Pass& pass, const std::vector<InferredType>& types, Table& table) const {
    table.guesses = {{"encoding", encoding_}};
    table.guesses.insert(table.guesses.end(), layout_.guesses.begin(), layout_.guesses.end());
    const auto numeric = std::ranges::count(types, ColumnKind::number, &InferredType::kind);
    const auto commas = std::ranges::count(types, Decimal::comma, &InferredType::decimal);
    const std::string mark = commas == 0 ? "point" : "comma";
    if (numeric > 0) {
      table.guesses.push_back({"decimal", commas > 0 && commas < numeric ? "by column" : mark});
    }
    std::set<std::string> units(layout_.units.begin(), layout_.units.end());
    units.erase("");
    if (!units.empty()) table.guesses.push_back({"units", abridged({units.begin(), units.end()})});
    if (!options_.missing.empty()) table.guesses.push_back({"missing", abridged(options_.missing)});
    if (pass.footer) table.guesses.push_back(*pass.footer);
    table.notes.insert(table.notes.end(), layout_.notes.begin(), layout_.notes.end());
    if (pass.note) table.notes.push_back(*pass.note);
    if (pass.rows.skipped.count > 0) {
      table.notes.push_back(fmt::format("left out {} with a comment or the header again, first {}",
                                        counted(pass.rows.skipped.count, "line"),
                                        line_name(pass.rows.skipped)));
    }
  }

  // An empty column that the file did not name, or that SOM_PAK's rows could have had.
  bool is_padding(std::size_t index, const CellTypeCounts& cell_types, std::size_t rows) const {
    const bool is_unnamed = layout_.is_delimited() && layout_.names[index].empty();
    const bool is_added = index + layout_.added_columns >= names_.size();
    return (is_unnamed || is_added) && cell_types[Spelling::blank] == rows;
  }

  Table table_from(Pass& pass) const {
    Rows& rows = pass.rows;
    if (rows.count == 0 && options_.may_be_empty) return {.source = file_.name()};
    if (rows.count == 0) fail("there are no rows of data");
    if (layout_.declared_rows && *layout_.declared_rows != rows.count) {
      fail("the header says that there are {} rows, but there are {}", *layout_.declared_rows,
           rows.count);
    }
    Table table = {.source = file_.name(), .rows = rows.count, .numbers = pass.numbers};
    table.has_names = false;
    for (std::size_t i = 0; i + layout_.added_columns < names_.size(); ++i) {
      table.has_names |= !layout_.names[i].empty();
    }
    table.lines = std::move(rows.lines);
    if (!later_.empty()) {
      const Table part = {.source = table.source + ", " + later_, .lines = std::move(table.lines)};
      table.origin = [part](std::size_t row) { return place_of(part, row); };
    }
    table.format_words = layout_.format_words;
    check_short_rows(rows, table);
    const auto types = inferred_types(rows.cell_types, signs_, options_.decimal);
    table.signs = signs_;
    describe(pass, types, table);

    std::size_t slots = 0;
    auto text = rows.text.begin();
    for (std::size_t i = 0; i < names_.size(); ++i) {
      Column column = {.name = names_[i],
                       .role = layout_.roles[i],
                       .unit = layout_.units[i],
                       .is_key = layout_.roles[i] == Role::id};
      if (plans_[i].numbers) column.slot = slots++;
      if (plans_[i].text) column.text = std::move(*text++);
      const bool is_unnamed_index =
          i == 0 && !layout_.header.empty() && layout_.names[0].empty() &&
          rows.cell_types[0].numbers() == rows.cell_types[0][Spelling::plain];
      if (is_unnamed_index) column.role = Role::id;
      settle(types[i], rows.cell_types[i], column, table);
      if (!is_padding(i, rows.cell_types[i], rows.count)) {
        table.columns.push_back(std::move(column));
      }
    }
    add_column_stats(table, layout_.format_words.empty(), options_.threads);
    return table;
  }

  const File& file_;
  const std::string& encoding_;
  const ReadOptions& options_;
  Layout layout_;
  std::optional<ByteRange> part_;  // Unless the rows are all of the file's.
  std::string later_;              // For messages, if they do not start the file.
  FileSigns signs_;                // Of all the rows seen so far.
  std::vector<std::string> names_;
  std::vector<Plan> plans_;
};

}  // namespace

Table read_text_table(const File& file, const std::string& encoding, const ReadOptions& options) {
  return TextTable(file, encoding, options).read();
}

}  // namespace tessom
