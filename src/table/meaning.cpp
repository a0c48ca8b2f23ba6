#include "tessom/table/meaning.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tessom/core/text.h"

namespace tessom {
namespace {

constexpr std::size_t most_stray_spellings = 5;

std::size_t either(const Census& census) {
  return census[Spelling::either_point] + census[Spelling::either_comma];
}

std::size_t like_dates(const Census& census) {
  return census[Spelling::month] + census[Spelling::padded];
}

std::size_t marked(const Census& census) {
  return census[Spelling::point] + census[Spelling::point_or_date] + census[Spelling::comma] +
         like_dates(census) + either(census);
}

bool may_be_months(const Census& census) {
  return like_dates(census) > 0 && like_dates(census) == census.numbers();
}

// 10.2024 shows a decimal point only among numbers that cannot be months.
std::size_t points_in(const Census& census) {
  return census[Spelling::point] + census[Spelling::point_or_date] +
         (may_be_months(census) ? 0 : like_dates(census));
}

bool is_numeric(const Census& census) {
  return census.numbers() > 0 && census.numbers() >= census[Spelling::word];
}

// Or the first row, if none has such a cell.
std::size_t first_row_with(const Column& column, const std::vector<Spelling>& wanted) {
  for (std::size_t row = 0; row < column.text.size(); ++row) {
    if (std::ranges::count(wanted, read_cell(column.text[row], column.unit).spelling) > 0)
      return row;
  }
  return 0;
}

std::string example(const Table& table, const Column& column, const std::vector<Spelling>& wanted) {
  const std::size_t row = first_row_with(column, wanted);
  return fmt::format("{}: {}", place_of(table, row, column), quote(column.text[row]));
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
    if (read_cell(column.text[row], column.unit).spelling == Spelling::word)
      words.insert(column.text[row]);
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
                           : std::vector{Spelling::point, Spelling::point_or_date, Spelling::month,
                                         Spelling::padded};
    return fmt::format(
        "{} is not a number with a decimal {}, as others in this column are; see --decimal",
        example(table, column, other), name_of(meaning.decimal));
  }
  return example(table, column, {Spelling::either_point, Spelling::either_comma}) +
         " is ambiguous: its mark may be decimal or part the thousands. Say which mark is "
         "decimal, with --decimal point or --decimal comma";
}

// For a column that shows both marks. It is the one that fewer of these cells contradict, but some.
Decimal commoner_mark(const Census& census) {
  const std::size_t points = points_in(census);
  const std::size_t commas = census[Spelling::comma];
  return points > 0 && (commas == 0 || commas > points) ? Decimal::comma : Decimal::point;
}

Meaning meaning_of(const Census& census, DecimalMark mark) {
  if (!is_numeric(census))
    return {census[Spelling::word] > 0 ? ColumnKind::text : ColumnKind::empty};
  const bool all_dates = census[Spelling::compact_date] == census.numbers();
  Meaning meaning = {all_dates ? ColumnKind::date : ColumnKind::number};
  if (mark == DecimalMark::comma) meaning.decimal = Decimal::comma;
  if (mark == DecimalMark::both) meaning.decimal = commoner_mark(census);
  if (census[Spelling::word] > 0) {
    meaning.doubt = Doubt::words;
  } else if ((meaning.decimal == Decimal::point ? census[Spelling::comma] : points_in(census)) >
             0) {
    meaning.doubt = Doubt::other_decimal;
  } else if (mark == DecimalMark::unknown && either(census) > 0) {
    meaning.doubt = Doubt::ambiguous;
  }
  return meaning;
}

}  // namespace

FileSigns signs_in(const std::vector<Census>& census) {
  FileSigns signs;
  for (const Census& column : census) {
    const auto when = [&](Spelling spelling, Signs sign) -> unsigned {
      return column[spelling] > 0 ? sign : 0;
    };
    signs.columns.push_back(static_cast<Signs>(
        when(Spelling::point, sign::point) | when(Spelling::comma, sign::comma) |
        when(Spelling::point_or_date, sign::point_or_date) |
        when(Spelling::month, sign::point_or_date) | when(Spelling::padded, sign::point_or_date) |
        when(Spelling::plain, sign::whole) | when(Spelling::word, sign::word) |
        when(Spelling::either_point, sign::either_point) |
        when(Spelling::either_comma, sign::either_comma)));
  }
  return signs;
}

std::vector<Meaning> meanings_of(const std::vector<Census>& census, const FileSigns& signs,
                                 std::optional<Decimal> given) {
  std::vector<DecimalMark> marks = decimal_marks(signs);
  if (given)
    std::ranges::fill(marks, given == Decimal::point ? DecimalMark::point : DecimalMark::comma);
  std::vector<Meaning> meanings(census.size());
  std::ranges::transform(census, marks, meanings.begin(), meaning_of);
  return meanings;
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
  if (meaning.doubt == Doubt::none && may_be_months(census)) column.months = months_in(column);
  if (column.months.are_sure()) column.kind = ColumnKind::date;
  if (census[Spelling::word] > 0 || !column.problem.empty()) column.slot.reset();
  // In a text column, NA may be Namibia.
  const bool has_gap_words = column.kind != ColumnKind::text;
  column.missing = census[Spelling::blank] + (has_gap_words ? census[Spelling::gap_word] : 0);
}

}  // namespace tessom
