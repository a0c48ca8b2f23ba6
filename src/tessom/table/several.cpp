#include "tessom/table/several.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/os/process.h"
#include "tessom/core/text.h"
#include "tessom/table/arrow/partitions.h"
#include "tessom/table/fcs/panel.h"
#include "tessom/table/fields.h"
#include "tessom/table/names.h"
#include "tessom/table/roles.h"
#include "tessom/table/sparse.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

namespace fs = std::filesystem;

// The part's column for each of the heading's.
std::vector<const Column*> columns_as_in(const Table& schema, const Table& part) {
  require_same_panel(schema, part);
  std::vector<const Column*> columns;
  const ColumnFinder finder(part);
  const auto refuse = [&](std::string_view what) {
    fail("{} {}, unlike {}; the files must have the same columns", part.source, what,
         schema.source);
  };
  for (const Column& column : schema.columns) {
    const auto index = finder.find(column.name);
    if (!index) refuse("lacks the column " + quote(column.name));
    columns.push_back(&part.columns[index.value()]);
  }
  if (part.columns.size() != columns.size()) {
    refuse("has " + counted(part.columns.size(), "column"));
  }
  return columns;
}

// A column's cells in the parts so far.
struct ColumnVotes {
  std::array<std::size_t, 5> kinds = {};
  bool is_guessed_id = true;
  bool is_ever_id_or_label = false;
  bool has_only_months = true;
  bool has_numbers = false;

  std::size_t& cells_of(ColumnKind kind) { return kinds.at(static_cast<std::size_t>(kind)); }

  void add_numbers(const Column& own, const std::string& source, Column& column) {
    if (!std::exchange(has_numbers, true)) {
      column.whole = own.whole;
    } else if (column.whole && own.whole) {
      column.whole->append(*own.whole);
    } else {
      column.whole.reset();
    }
    if (column.unit.empty()) column.unit = own.unit;
    if (!own.unit.empty() && own.unit != column.unit) {
      column.problem =
          fmt::format("{}, column {}: the numbers are in {}, but earlier ones are in {}", source,
                      quote(own.name), quote(own.unit), quote(column.unit));
    }
  }

  void add(const Column& own, const Table& part, bool is_first, Column& column) {
    column.missing += own.missing;
    column.like_numbers += own.like_numbers;
    if (own.kind != ColumnKind::empty) {
      const ColumnKind kind = own.months.seen != 0 ? ColumnKind::number : own.kind;
      cells_of(kind) += part.rows - own.missing;
      add_numbers(own, part.source, column);
      has_only_months &= own.months.seen != 0;
      column.months.seen |= own.months.seen;
      column.months.is_padded |= own.months.is_padded;
    }
    is_ever_id_or_label |= own.role == Role::id || own.role == Role::label;
    is_guessed_id &= own.is_role_guessed && own.role == Role::id;
    if (is_first) column.role = own.is_role_guessed ? Role::data : own.role;
    column.is_key = (is_first || column.is_key) && own.is_key;
    if (column.channel && own.channel) column.channel->has_spillover |= own.channel->has_spillover;
  }

  void settle(Column& column, std::vector<std::string>& notes) {
    const auto other = [&](ColumnKind kind) { return cells_of(kind) > 0; };
    if (other(ColumnKind::text) || other(ColumnKind::number)) {
      cells_of(ColumnKind::text) += std::exchange(cells_of(ColumnKind::boolean), 0);
    }
    // One file may keep as text the ids that another keeps as numbers.
    const bool is_text = is_ever_id_or_label && other(ColumnKind::text);
    const auto most = std::ranges::max_element(kinds);
    if (*most > 0) column.kind = static_cast<ColumnKind>(most - kinds.begin());
    if (is_text) column.kind = ColumnKind::text;
    if (!column.is_numeric() && other(ColumnKind::number)) {
      notes.push_back(fmt::format("{} has numbers in only some of the files, so it is taken as {}",
                                  quote(column.name), name_of(column.kind)));
    }
    if (!has_only_months) column.months = {};
    if (column.months.are_sure()) column.kind = ColumnKind::date;
    if (is_guessed_id) column.role = Role::id;
    column.is_role_guessed = is_guessed_id;
  }
};

struct JoinedPart {
  std::size_t first_row;
  Table table;                                    // For its numbers and its places.
  std::vector<std::optional<std::size_t>> slots;  // For each slot of the whole.

  bool is_in_order() const {
    for (std::size_t k = 0; k < slots.size(); ++k) {
      if (slots[k] != k) return false;
    }
    return slots.size() == table.numbers->width();
  }
};

class JoinedNumbers final : public DerivedNumbers {
 public:
  explicit JoinedNumbers(std::vector<JoinedPart> parts) : parts_(std::move(parts)) {}

  std::size_t width() const override { return parts_[0].slots.size(); }

  const JoinedPart& part_with(std::size_t row) const {
    return *(std::ranges::upper_bound(parts_, row, {}, &JoinedPart::first_row) - 1);
  }

  void read_by(Read way, std::size_t first_row, std::span<double> values) const override {
    for (auto next = values.begin(); next != values.end();) {
      const JoinedPart& part = part_with(first_row);
      const std::size_t rows = std::min(part.first_row + part.table.rows - first_row,
                                        static_cast<std::size_t>(values.end() - next) / width());
      const std::size_t own_first = std::exchange(first_row, first_row + rows) - part.first_row;
      if (part.is_in_order()) {
        (*part.table.numbers.*way)(own_first, {next, rows * width()});
        next += static_cast<std::ptrdiff_t>(rows * width());
        continue;
      }
      Matrix<double> own(rows, part.table.numbers->width());
      (*part.table.numbers.*way)(own_first, own.values());
      for (std::size_t row = 0; row < rows; ++row) {
        for (const auto& slot : part.slots) *next++ = slot ? own(row, *slot) : missing_value;
      }
    }
  }

 private:
  std::vector<JoinedPart> parts_;
};

using ColumnsByPart = std::vector<std::vector<const Column*>>;

// As a column that no file read.
bool has_no_cells(const ColumnsByPart& columns, std::size_t k) {
  return std::ranges::none_of(
      columns, [&](const auto& own) { return own[k]->slot || !own[k]->text.empty(); });
}

// A numeric column has a slot unless some part has a problem with it, or words in it.
void assign_slots(const std::vector<Table>& parts, const ColumnsByPart& columns, Table& whole) {
  std::size_t slots = 0;
  for (std::size_t k = 0; k < whole.columns.size(); ++k) {
    Column& column = whole.columns[k];
    bool has_numbers = column.problem.empty() && !has_no_cells(columns, k);
    for (std::size_t i = 0; i < parts.size() && has_numbers; ++i) {
      const Column& own = *columns[i][k];
      has_numbers = own.problem.empty() && (own.slot || own.kind == ColumnKind::empty);
      try {
        if (column.is_numeric()) require_numbers(parts[i], own);
      } catch (const Error& error) {
        column.problem = error.what();
      }
    }
    if (has_numbers) column.slot = slots++;
  }
}

void join_text(const std::vector<Table>& parts, const ColumnsByPart& columns, std::size_t memory,
               Table& whole) {
  std::vector<std::size_t> spelled;
  for (std::size_t k = 0; k < whole.columns.size(); ++k) {
    if (has_no_cells(columns, k)) continue;
    const auto has_text = [&](const auto& own) { return !own[k]->text.empty(); };
    if (!whole.columns[k].slot || std::ranges::any_of(columns, has_text)) spelled.push_back(k);
  }
  std::vector<Texts> texts(spelled.size());
  TextAllowance allowance(memory);
  const std::size_t step = rows_in_block(spelled.size());
  for (std::size_t i = 0; i < parts.size() && !spelled.empty(); ++i) {
    for (std::size_t first = 0; first < parts[i].rows; first += step) {
      const Table some = slice(parts[i], first, std::min(step, parts[i].rows - first));
      for (std::size_t j = 0; j < spelled.size(); ++j) {
        const auto k = static_cast<std::size_t>(columns[i][spelled[j]] - parts[i].columns.data());
        texts[j].append(text_of(some, some.columns[k]));
      }
      allowance.keep(texts);
    }
  }
  for (std::size_t j = 0; j < spelled.size(); ++j) {
    whole.columns[spelled[j]].text = std::move(texts[j]);
  }
}

Table end_to_end(std::vector<Table> parts, std::size_t memory) {
  if (parts.size() == 1) return std::move(parts[0]);
  if (std::ranges::any_of(parts, &Table::is_sparse)) return joined_sparse(parts);
  Table whole = joint_schema(parts);
  if (parts.empty()) return whole;
  ColumnsByPart columns;
  for (const Table& part : parts) columns.push_back(columns_as_in(whole, part));
  assign_slots(parts, columns, whole);
  join_text(parts, columns, memory, whole);

  std::vector<JoinedPart> joined;
  for (std::size_t i = 0, first_row = 0; i < parts.size(); ++i) {
    std::vector<std::optional<std::size_t>> slots;
    for (std::size_t k = 0; k < whole.columns.size(); ++k) {
      if (whole.columns[k].slot) slots.push_back(columns[i][k]->slot);
    }
    parts[i].columns.clear();
    joined.push_back({first_row, std::move(parts[i]), std::move(slots)});
    first_row += joined.back().table.rows;
  }
  const auto numbers = std::make_shared<JoinedNumbers>(std::move(joined));
  whole.numbers = numbers;
  whole.origin = [numbers](std::size_t row) {
    const JoinedPart& part = numbers->part_with(row);
    return place_of(part.table, row - part.first_row);
  };
  return whole;
}

std::uint64_t size_to_share(const fs::path& path) {
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (path == "-" || (fs::exists(status) && !fs::is_regular_file(status))) {
    fail("{} is not a plain file, so it cannot be shared out", quote(utf8_of(path)));
  }
  return std::max<std::uint64_t>(File::open(path).size(), 1);
}

struct FilePortion {
  std::size_t file = 0;
  std::optional<ByteRange> bytes = {};
};

std::vector<FilePortion> portions_for(const std::vector<fs::path>& paths, std::size_t reader,
                                      std::size_t readers) {
  std::vector<FilePortion> portions;
  std::vector<std::uint64_t> starts = {0};
  for (const fs::path& path : paths) {
    if (readers == 1) portions.push_back({portions.size()});
    if (readers > 1) starts.push_back(starts.back() + size_to_share(path));
  }
  const auto bound = [&](std::size_t index) {
    return starts.back() / readers * index + starts.back() % readers * index / readers;
  };
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    const std::uint64_t from = std::max(bound(reader), starts[i]);
    const std::uint64_t to = std::min(bound(reader + 1), starts[i + 1]);
    if (from < to) portions.push_back({i, ByteRange{from - starts[i], to - starts[i]}});
  }
  return portions;
}

// What each file shows of its decimal marks, from all the readers' parts of it. A line of a message
// has a file's number, its delimiter, and a byte for each column.
std::map<std::size_t, FileSigns> shared_signs(const std::vector<FilePortion>& portions,
                                              const std::vector<Table>& parts,
                                              const Readers& readers) {
  constexpr unsigned mark = 0x80;  // So that no byte is a space or a line feed.
  std::string own;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].signs.columns.empty()) continue;
    own += fmt::format("{} {} ", portions[i].file, int{parts[i].signs.delimiter});
    for (const Signs signs : parts[i].signs.columns) own += static_cast<char>(signs | mark);
    own += '\n';
  }
  std::map<std::size_t, FileSigns> files;
  for (const std::string& line : split(joined(readers.gather(own), ""), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    if (words.size() != 3) continue;
    FileSigns part = {static_cast<char>(parse_count(words[1]).value())};
    for (const char byte : words[2]) {
      part.columns.push_back(static_cast<Signs>(static_cast<Signs>(byte) ^ mark));
    }
    files.try_emplace(parse_count(words[0]).value(), part).first->second |= part;
  }
  std::map<char, Signs> by_delimiter;
  for (const auto& [file, signs] : files) by_delimiter[signs.delimiter] |= signs.shown();
  for (auto& [file, signs] : files) signs.of_other_files = by_delimiter[signs.delimiter];
  return files;
}

bool counts_from(const Table& part, std::size_t first) {
  if (!part.is_sparse()) return false;
  const std::optional<SvmlightIndices>& indices = part.numbers->sparse()->indices;
  return indices && indices->first == first;
}

// A part is read again if the rest of the table shows that its decimal mark is another.
std::vector<Table> read_portions(const std::vector<fs::path>& paths,
                                 const std::vector<FilePortion>& portions, ReadOptions options,
                                 const Readers& readers) {
  const std::vector<std::string> sheets = options.sheets;
  std::map<fs::path, File> pipes;  // They cannot be opened twice.
  const auto read = [&](const FilePortion& portion) {
    const fs::path& path = paths[portion.file];
    options.bytes = portion.bytes;
    if (!sheets.empty()) options.sheets = {sheets[portion.file % sheets.size()]};
    std::error_code missing;
    if (fs::is_regular_file(path, missing) && path != "-" && path != "/dev/stdin") {
      return read_table(path, options);
    }
    if (!pipes.contains(path)) pipes.emplace(path, File::open(path));
    const File& pipe = pipes.at(path);
    return read_table(pipe.duplicate(pipe.name()), options);
  };
  std::vector<Table> parts(portions.size());
  std::ranges::transform(portions, parts.begin(), read);
  std::map<std::size_t, FileSigns> signs = shared_signs(portions, parts, readers);
  for (std::size_t i = 0; i < parts.size() && !options.decimal; ++i) {
    options.signs = signs[portions[i].file];
    if (!changes_reading(parts[i].signs, options.signs)) continue;
    parts[i] = {};
    parts[i] = read(portions[i]);
  }
  // If one svmlight file has the index 0, all count from 0.
  if (std::ranges::any_of(parts, [](const Table& part) { return counts_from(part, 0); })) {
    options.first_index = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (counts_from(parts[i], 1)) parts[i] = read(portions[i]);
    }
  }
  return parts;
}

// One file's "valid_time" is another's "time".
void name_times_alike(std::vector<Table>& parts) {
  for (Table& part : parts) {
    const Column* const own = time_column(part);
    if (own == nullptr || time_column(parts[0]) == nullptr) continue;
    Fields renamed = *part.fields;
    renamed.time = parts[0].fields->time;
    part.columns[static_cast<std::size_t>(own - part.columns.data())].name = renamed.time;
    part.fields = std::make_shared<const Fields>(std::move(renamed));
  }
}

// A folder gives its files, and each file comes once for each of the sheets.
std::vector<fs::path> files_to_read(const std::vector<fs::path>& paths,
                                    const std::vector<std::string>& sheets) {
  std::set<std::string> seen;
  for (const std::string& sheet : sheets) {
    if (!seen.insert(folded(sheet)).second) fail("⟦sheet⟧ names {} twice", quote(sheet));
  }
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code missing;
    const bool is_folder = path != "-" && fs::is_directory(path, missing);
    for (const fs::path& file : is_folder ? parquet_files_in(path) : std::vector{path}) {
      files.insert(files.end(), std::max<std::size_t>(sheets.size(), 1), file);
    }
  }
  return files;
}

// Of one of several sheets. Messages then name the sheet too.
FileRun run_of_sheet(Table& part, bool is_of_one_file) {
  const auto sheet = std::ranges::find(part.guesses, "sheet", &Guess::subject);
  if (sheet == part.guesses.end()) fail("{} is no workbook, so it has no sheets", part.source);
  FileRun run = {is_of_one_file ? sheet->value : part.source + " " + sheet->value, part.rows};
  part.source += ", sheet " + quote(sheet->value);
  part.guesses.erase(sheet);
  return run;
}

}  // namespace

Table joint_schema(const std::vector<Table>& parts) {
  Table whole;
  std::vector<ColumnVotes> votes;
  std::vector<std::string> sources;
  for (const Table& part : parts) {
    if (part.rows == 0) continue;
    if (whole.rows == 0) {
      whole = {.source = part.source,
               .has_names = part.has_names,
               .fields = part.fields,
               .guesses = part.guesses};
      for (const Column& column : part.columns) {
        whole.columns.push_back({.name = column.name, .channel = column.channel});
      }
      votes.resize(whole.columns.size());
    }
    if (whole.fields && part.fields) add_fields_of(part, whole);
    whole.rows += part.rows;
    if (sources.empty() || sources.back() != part.source) sources.push_back(part.source);
    for (const std::string& note : part.notes) {
      whole.notes.push_back(note.starts_with(part.source) ? note : part.source + ": " + note);
    }
    for (std::size_t k = 0; const Column* own : columns_as_in(whole, part)) {
      votes[k].add(*own, part, whole.rows == part.rows, whole.columns[k]);
      ++k;
    }
  }
  for (std::size_t k = 0; k < votes.size(); ++k) {
    votes[k].settle(whole.columns[k], whole.notes);
  }
  note_files_without_spillover(parts, whole.notes);
  if (std::ranges::any_of(parts, &Table::has_guessed_roles)) guess_roles(whole);
  const std::size_t more = sources.size() - std::min<std::size_t>(sources.size(), 2);
  sources.resize(sources.size() - more);
  whole.source = joined(sources) + (more > 0 ? fmt::format(" and {} more", more) : "");
  return whole;
}

Table read_tables(const std::vector<fs::path>& paths, ReadOptions options, const Readers& readers) {
  if (paths.empty()) fail("there is no file to read");
  if (std::ranges::count(paths, "-") > 1) fail("standard input can be read only once");
  const std::vector<fs::path> sources = files_to_read(paths, options.sheets);
  const std::vector<FilePortion> portions = portions_for(sources, readers.own, readers.count);
  const std::size_t memory = options.memory / 2;
  if (portions.size() > 1) options.memory = memory / portions.size();
  options.may_be_empty = sources.size() > 1;
  // Each file's numbers stay in a file that is open, and the usual soft limit is 1,024 of them.
  os::allow_open_files(2 * portions.size() + 256);
  std::vector<Table> parts = read_portions(sources, portions, options, readers);
  std::erase_if(parts, [](const Table& part) { return part.rows == 0; });
  if (parts.empty() && readers.count == 1) fail("none of the files has rows of data");
  name_times_alike(parts);
  std::vector<FileRun> files;
  files.reserve(parts.size());
  for (Table& part : parts) {
    files.push_back(options.sheets.size() > 1 ? run_of_sheet(part, paths.size() == 1)
                                              : FileRun{part.source, part.rows});
  }
  Table whole = end_to_end(std::move(parts), memory);
  whole.files = std::move(files);
  return whole;
}

void add_file_column(Table& table, std::size_t memory) {
  std::set<fs::path> paths;
  std::set<fs::path> names;
  for (const FileRun& file : table.files) {
    names.insert(paths.insert(path_from_utf8(file.path)).first->filename());
  }
  std::vector<Texts> cells(1);
  TextAllowance allowance(memory);
  for (const auto& [path, rows] : table.files) {
    const std::string name =
        names.size() < paths.size() ? path : utf8_of(path_from_utf8(path).filename());
    for (std::size_t row = 0; row < rows; ++row) {
      cells[0].push_back(name);
      if (row % 4096 == 0) allowance.keep(cells);
    }
  }
  std::vector<std::string> columns = column_names(table);
  columns.emplace_back(file_column);
  table.columns.push_back({.name = made_unique(std::move(columns)).back(),
                           .kind = ColumnKind::text,
                           .role = Role::label,
                           .text = std::move(cells[0])});
}

}  // namespace tessom
