#include "tessom/table/several.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/names.h"
#include "tessom/table/slice.h"
#include "tessom/table/survey.h"

namespace tessom {
namespace {

namespace fs = std::filesystem;

// The part's column for each of the heading's.
std::vector<const Column*> columns_as_in(const Table& heading, const Table& part) {
  std::vector<const Column*> columns;
  const ColumnFinder finder(part);
  const auto refuse = [&](std::string_view what) {
    fail("{} {}, unlike {}; the files must have the same columns", part.source, what,
         heading.source);
  };
  for (const Column& column : heading.columns) {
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
  std::array<std::size_t, 4> kinds = {};
  bool is_guessed_id = false;
  bool has_only_months = true;
  std::array<std::string_view, 2> shown_in = {};  // A source for each decimal mark.
  std::array<std::string_view, 2> assumed_in = {};

  void add_marks(const DecimalMarks& own, std::string_view source, DecimalMarks& all) {
    for (std::size_t mark = 0; mark < 2; ++mark) {
      if (own.shown[mark] && !std::exchange(all.shown[mark], true)) shown_in[mark] = source;
      if (own.assumed[mark] && !std::exchange(all.assumed[mark], true)) assumed_in[mark] = source;
    }
  }

  void check_marks(Column& column) const {
    for (std::size_t mark = 0; mark < 2; ++mark) {
      if (!column.marks.assumed[mark] || !column.marks.shown[1 - mark]) continue;
      column.problem = fmt::format(
          "{}, column {}: numbers like 1.234 or 1,234 are ambiguous, since {} has a decimal {}. "
          "Give --decimal or, if the files differ in that, put each through `tessom convert`",
          assumed_in[mark], quote(column.name),
          shown_in[1 - mark] == assumed_in[mark] ? "another rank's share" : shown_in[1 - mark],
          name_of(static_cast<Decimal>(1 - mark)));
    }
  }

  void add(const Column& own, std::size_t rows, bool is_first, Column& column) {
    column.missing += own.missing;
    if (own.kind != ColumnKind::empty) {
      const ColumnKind kind = own.months.seen != 0 ? ColumnKind::number : own.kind;
      kinds[static_cast<std::size_t>(kind)] += rows - own.missing;
      has_only_months &= own.months.seen != 0;
      column.months.seen |= own.months.seen;
      column.months.is_padded |= own.months.is_padded;
    }
    is_guessed_id = (is_first || is_guessed_id) && own.whole && own.role == Role::id;
    if (is_first) {
      column.role = own.whole ? Role::data : own.role;
      column.whole = own.whole;
    } else if (column.whole && own.whole) {
      column.whole->rises &= own.whole->rises && own.whole->first > column.whole->last;
      const bool starts_again =
          (own.whole->first == 0 || own.whole->first == 1) && column.whole->last > 1;
      column.whole->counts &=
          own.whole->counts && (starts_again || own.whole->first == column.whole->last + 1);
      column.whole->last = own.whole->last;
    } else {
      column.whole.reset();
    }
  }

  void settle(std::size_t rows, Column& column, std::vector<std::string>& notes) const {
    const auto* const most = std::ranges::max_element(kinds);
    if (*most > 0) column.kind = static_cast<ColumnKind>(most - kinds.begin());
    if (!column.is_numeric() && kinds[static_cast<std::size_t>(ColumnKind::number)] > 0) {
      notes.push_back(fmt::format("{} has numbers in only some of the files, so it is taken as {}",
                                  quote(column.name), name_of(column.kind)));
    }
    if (!has_only_months) column.months = {};
    if (column.months.are_sure()) column.kind = ColumnKind::date;
    check_marks(column);
    if (is_guessed_id || is_running_index(column, rows)) column.role = Role::id;
  }
};

struct JoinedPart {
  std::size_t first_row;
  Table table;                                    // For its numbers and its places.
  std::vector<std::optional<std::size_t>> slots;  // For each slot of the whole.
};

class JoinedNumbers final : public Numbers {
 public:
  explicit JoinedNumbers(std::vector<JoinedPart> parts) : parts_(std::move(parts)) {}

  std::size_t width() const override { return parts_[0].slots.size(); }

  const JoinedPart& part_with(std::size_t row) const {
    return *(std::ranges::upper_bound(parts_, row, {}, &JoinedPart::first_row) - 1);
  }

  void read(std::size_t first_row, std::span<double> values) const override {
    for (auto next = values.begin(); next != values.end();) {
      const JoinedPart& part = part_with(first_row);
      const std::size_t rows = std::min(part.first_row + part.table.rows - first_row,
                                        static_cast<std::size_t>(values.end() - next) / width());
      Matrix<double> own(rows, part.table.numbers->width());
      part.table.numbers->read(first_row - part.first_row, own.values());
      for (std::size_t row = 0; row < rows; ++row) {
        for (const auto& slot : part.slots) *next++ = slot ? own(row, *slot) : gap;
      }
      first_row += rows;
    }
  }

 private:
  std::vector<JoinedPart> parts_;
};

using ColumnsByPart = std::vector<std::vector<const Column*>>;

// A numeric column has a slot unless some part has a problem with it, or words in it.
void assign_slots(const std::vector<Table>& parts, const ColumnsByPart& columns, Table& whole) {
  std::size_t slots = 0;
  for (std::size_t k = 0; k < whole.columns.size(); ++k) {
    Column& column = whole.columns[k];
    bool has_numbers = column.problem.empty();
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
  Table whole = joint_heading(parts);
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

// Each file's numbers stay in a file that is open, and the usual soft limit is 1,024 of them.
void allow_open_files(std::size_t count) {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= count) return;
  limit.rlim_cur = std::min<rlim_t>(count, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::uint64_t size_to_share(const fs::path& path) {
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (path == "-" || (fs::exists(status) && !fs::is_regular_file(status))) {
    fail("{} is not a plain file, so it cannot be shared out", quote(path.string()));
  }
  return std::max<std::uint64_t>(File::open(path).size(), 1);
}

struct FilePortion {
  fs::path path;
  std::optional<ByteRange> bytes = {};
};

std::vector<FilePortion> portions_for(const std::vector<fs::path>& paths, std::size_t reader,
                                      std::size_t readers) {
  std::vector<FilePortion> portions;
  std::vector<std::uint64_t> starts = {0};
  for (const fs::path& path : paths) {
    if (readers == 1) portions.push_back({path});
    if (readers > 1) starts.push_back(starts.back() + size_to_share(path));
  }
  const auto bound = [&](std::size_t index) {
    return starts.back() / readers * index + starts.back() % readers * index / readers;
  };
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    const std::uint64_t from = std::max(bound(reader), starts[i]);
    const std::uint64_t to = std::min(bound(reader + 1), starts[i + 1]);
    if (from < to) portions.push_back({paths[i], ByteRange{from - starts[i], to - starts[i]}});
  }
  return portions;
}

}  // namespace

Table joint_heading(const std::vector<Table>& parts) {
  Table whole;
  std::vector<ColumnVotes> votes;
  std::vector<std::string> sources;
  for (const Table& part : parts) {
    if (part.rows == 0) continue;
    if (whole.rows == 0) {
      whole = {.source = part.source, .has_names = part.has_names, .guesses = part.guesses};
      for (const Column& column : part.columns) whole.columns.push_back({column.name});
      votes.resize(whole.columns.size());
    }
    whole.rows += part.rows;
    if (sources.empty() || sources.back() != part.source) sources.push_back(part.source);
    for (const std::string& note : part.notes) {
      whole.notes.push_back(note.starts_with(part.source) ? note : part.source + ": " + note);
    }
    for (std::size_t k = 0; const Column* own : columns_as_in(whole, part)) {
      votes[k].add(*own, part.rows, whole.rows == part.rows, whole.columns[k]);
      votes[k].add_marks(own->marks, part.source, whole.columns[k].marks);
      ++k;
    }
  }
  for (std::size_t k = 0; k < votes.size(); ++k) {
    votes[k].settle(whole.rows, whole.columns[k], whole.notes);
  }
  whole.source = abridged(sources, 2);
  return whole;
}

Table read_tables(const std::vector<fs::path>& paths, ReadOptions options, std::size_t reader,
                  std::size_t readers) {
  if (paths.empty()) fail("there is no file to read");
  if (std::ranges::count(paths, "-") > 1) fail("standard input can be read only once");
  const std::vector<FilePortion> portions = portions_for(paths, reader, readers);
  const std::size_t memory = options.memory / 2;
  if (portions.size() > 1) options.memory = memory / portions.size();
  options.may_be_empty = paths.size() > 1;
  allow_open_files(2 * portions.size() + 256);
  std::vector<Table> parts;
  for (const FilePortion& portion : portions) {
    options.bytes = portion.bytes;
    Table part = read_table(portion.path, options);
    if (part.rows > 0) parts.push_back(std::move(part));
  }
  if (parts.empty() && readers == 1) fail("none of the files has rows of data");
  return end_to_end(std::move(parts), memory);
}

}  // namespace tessom
