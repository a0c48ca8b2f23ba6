#include "tessom/table/meaning.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tessom/core/text.h"

namespace tessom {
namespace {

constexpr std::size_t most_stray_spellings = 5;
constexpr std::size_t many_cells = 5;

std::size_t either(const Census& census) {
  return census[Spelling::either_point] + census[Spelling::either_comma];
}

std::size_t like_dates(const Census& census) {
  return census[Spelling::month] + census[Spelling::padded];
}

std::size_t marked(const Census& census) {
  return census[Spelling::point] + census[Spelling::comma] + like_dates(census) + either(census);
}

bool may_be_months(const Census& census) {
  return like_dates(census) > 0 && like_dates(census) == census.numbers();
}

// 10.2024 shows a decimal point only among numbers that cannot be months.
std::size_t points_in(const Census& census) {
  return census[Spelling::point] + (may_be_months(census) ? 0 : like_dates(census));
}

bool is_numeric(const Census& census) {
  return census.numbers() > 0 && census.numbers() >= census[Spelling::word];
}

std::optional<Decimal> shown_decimal(const Census& census) {
  const std::size_t points = points_in(census);
  const std::size_t commas = census[Spelling::comma];
  if (points + commas == 0) return std::nullopt;
  return commas > points ? Decimal::comma : Decimal::point;
}

// What every column that shows a decimal mark agrees on. Weeks and times have no say.
std::optional<Decimal> file_decimal(const std::vector<Census>& census) {
  std::set<Decimal> shown;
  for (const Census& column : census) {
    if (!is_numeric(column) || column[Spelling::padded] > 0) continue;
    if (const std::optional<Decimal> mark = shown_decimal(column)) shown.insert(*mark);
  }
  return shown.size() == 1 ? std::optional(*shown.begin()) : std::nullopt;
}

// With nothing else to go by. 1,234 is in doubt, unless it stands beside 987 in a file of commas.
// 1.234 is in doubt among semicolons, and among tabs if many stand beside 987.
bool is_ambiguous(const Census& census, char delimiter) {
  const bool has_plain = census[Spelling::plain] > 0;
  if (census[Spelling::either_comma] > 0) return delimiter != ',' || !has_plain;
  const std::size_t cells = census[Spelling::either_point];
  return delimiter == ';' ? cells > 0 : delimiter == '\t' && has_plain && cells >= many_cells;
}

// Among semicolons, many like 1.234 beside many like 987 outweigh another column's point, which may
// be that of a time.
bool looks_grouped(const Census& census, Decimal mark, char delimiter) {
  return delimiter == ';' && mark == Decimal::point &&
         std::min(census[Spelling::plain], census[Spelling::either_point]) >= many_cells;
}

std::size_t first_row_with(const Column& column, const std::vector<Spelling>& wanted) {
  std::size_t row = 0;
  while (std::ranges::count(wanted, read_cell(column.text[row]).spelling) == 0) ++row;
  return row;
}

std::string example(const Table& table, const Column& column, const std::vector<Spelling>& wanted) {
  const std::size_t row = first_row_with(column, wanted);
  return fmt::format("{}: {}", place_of(table, row, column), quote(column.text[row]));
}

bool holds_dates(const Column& column) {
  const std::size_t stride = column.text.size() / 100 + 1;
  bool any = false;
  for (std::size_t row = 0; row < column.text.size(); ++row) {
    if (read_cell(column.text[row]).spelling != Spelling::word) continue;
    if (!is_date(column.text[row])) return false;
    any = true;
    row += stride - 1;
  }
  return any;
}

Months months_in(const Column& column) {
  Months months;
  for (std::size_t row = 0; row < column.text.size(); ++row) {
    if (!months.add(column.text[row]) && read_cell(column.text[row]).is_number()) return {};
  }
  return months;
}

// Whole numbers among many different words are codes, as tickets and postcodes are.
bool holds_codes(const Column& column, const Census& census) {
  if (marked(census) > 0) return false;
  std::set<std::string_view> words;
  for (std::size_t row = 0; row < column.text.size(); ++row) {
    if (read_cell(column.text[row]).spelling == Spelling::word) words.insert(column.text[row]);
    if (words.size() > most_stray_spellings) return true;
  }
  return false;
}

std::string problem_of(const Meaning& meaning, const Column& column, const Table& table) {
  if (meaning.doubt == Doubt::words) {
    const bool is_near_top = first_row_with(column, {Spelling::word}) < 10;
    return fmt::format(
        "{} is not a number, in a column of numbers; correct it, make it a gap with --missing, "
        "or name the column in --label, --categorical or --ignore{}",
        example(table, column, {Spelling::word}),
        is_near_top ? ". If the table starts elsewhere, see --skip and --header" : "");
  }
  if (meaning.doubt == Doubt::other_decimal) {
    const auto other = meaning.decimal == Decimal::point
                           ? std::vector{Spelling::comma}
                           : std::vector{Spelling::point, Spelling::month, Spelling::padded};
    return fmt::format("{} is not a number with a decimal {}, as this column's are; see --decimal",
                       example(table, column, other), name_of(meaning.decimal));
  }
  return example(table, column, {Spelling::either_point, Spelling::either_comma}) +
         " is ambiguous: its mark may be decimal or part the thousands. Say which mark is "
         "decimal, with --decimal point or --decimal comma";
}

// Beyond the cells being read, what can tell a column's decimal mark.
struct Evidence {
  char delimiter;
  std::optional<Decimal> given;
  std::optional<Decimal> elsewhere;
};

// `seen` is `own` and, for a later part of a file, the file's first rows.
Meaning meaning_of(const Census& own, const Census& seen, const Evidence& evidence) {
  if (!is_numeric(own)) return {own[Spelling::word] > 0 ? ColumnKind::text : ColumnKind::empty};
  const bool all_dates = own[Spelling::compact_date] == own.numbers();
  Meaning meaning = {all_dates ? ColumnKind::date : ColumnKind::number};
  const std::optional<Decimal> sure = evidence.given ? evidence.given : shown_decimal(seen);
  meaning.decimal = sure.value_or(evidence.elsewhere.value_or(Decimal::point));
  if (sure) {
    meaning.ground = Ground::column;
  } else if (evidence.elsewhere) {
    meaning.ground = Ground::other_columns;
  }

  const bool is_unclear = evidence.elsewhere
                              ? looks_grouped(seen, meaning.decimal, evidence.delimiter)
                              : is_ambiguous(seen, evidence.delimiter);
  const bool by_point = meaning.decimal == Decimal::point;
  if (own[Spelling::word] > 0) {
    meaning.doubt = Doubt::words;
  } else if ((by_point ? own[Spelling::comma] : points_in(own)) > 0) {
    meaning.doubt = Doubt::other_decimal;
  } else if (!sure && is_unclear) {
    meaning.doubt = Doubt::ambiguous;
  }
  return meaning;
}

}  // namespace

std::vector<Meaning> meanings_of(const std::vector<Census>& census, char delimiter,
                                 std::optional<Decimal> decimal,
                                 const std::vector<Census>& first_rows) {
  std::vector<Census> seen = census;
  for (std::size_t k = 0; k < first_rows.size(); ++k) {
    for (const Spelling spelling :
         {Spelling::plain, Spelling::point, Spelling::month, Spelling::padded, Spelling::comma}) {
      seen[k][spelling] += first_rows[k][spelling];
    }
  }
  const Evidence evidence = {delimiter, decimal, file_decimal(seen)};
  std::vector<Meaning> meanings;
  meanings.reserve(census.size());
  for (std::size_t k = 0; k < census.size(); ++k) {
    meanings.push_back(meaning_of(census[k], seen[k], evidence));
  }
  return meanings;
}

DecimalMarks marks_of(const Meaning& meaning, const Census& census, char delimiter,
                      bool is_whole_file) {
  const bool file_tells = meaning.ground == Ground::other_columns || delimiter == ',';
  const bool is_settled = meaning.ground == Ground::column || (file_tells && is_whole_file);
  DecimalMarks marks;
  const auto mark = static_cast<std::size_t>(meaning.decimal);
  marks.shown[mark] = meaning.ground != Ground::none;
  marks.assumed[mark] = !is_settled && either(census) > 0;
  return marks;
}

Plan plan_for(const Meaning& meaning, const Census& census) {
  if (census[Spelling::word] > 0) return {.text = true};
  return {
      .numbers = meaning.decimal,
      .text = meaning.doubt != Doubt::none || census[Spelling::code] > 0 || may_be_months(census)};
}

bool satisfies(const Plan& used, const Plan& needed, const Census& census) {
  if (needed.text && !used.text) return false;
  if (!needed.numbers || census.numbers() == 0) return true;
  return used.numbers && (used.numbers == needed.numbers || either(census) == 0);
}

void settle(const Meaning& meaning, const Census& census, Column& column, Table& table) {
  column.kind = meaning.kind;
  if (meaning.doubt == Doubt::words &&
      (column.role == Role::id || column.role == Role::label || holds_codes(column, census))) {
    column.kind = ColumnKind::text;
  } else if (meaning.doubt != Doubt::none) {
    column.problem = problem_of(meaning, column, table);
  }
  const bool is_text = column.kind == ColumnKind::text;
  const bool has_measurements =
      marked(census) > 1 || 4 * census.numbers() >= census[Spelling::word];
  if (is_text && column.role == Role::data && has_measurements) {
    table.notes.push_back(example(table, column, {Spelling::word}) +
                          " is not a number, and the column has so many such words that it is "
                          "taken as text; if they are gaps, name them in --missing");
  }
  if (is_text && census.numbers() == 0 && holds_dates(column)) column.kind = ColumnKind::date;
  if (meaning.doubt == Doubt::none && may_be_months(census)) column.months = months_in(column);
  if (column.months.are_sure()) column.kind = ColumnKind::date;
  if (census[Spelling::word] > 0 || !column.problem.empty()) column.slot.reset();
  // In a text column, NA may be Namibia.
  const bool has_gap_words = column.kind != ColumnKind::text;
  column.missing = census[Spelling::blank] + (has_gap_words ? census[Spelling::gap_word] : 0);
}

}  // namespace tessom
