#include "tessom/table/csv/type_detection.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tessom/core/text.h"

namespace tessom {
namespace {

constexpr std::size_t most_stray_spellings = 5;

std::size_t either(const CellTypeCounts& cell_types) {
  return cell_types[Spelling::either_point] + cell_types[Spelling::either_comma];
}

std::size_t like_dates(const CellTypeCounts& cell_types) {
  return cell_types[Spelling::month] + cell_types[Spelling::padded];
}

std::size_t marked(const CellTypeCounts& cell_types) {
  return cell_types[Spelling::point] + cell_types[Spelling::point_or_date] +
         cell_types[Spelling::comma] + like_dates(cell_types) + either(cell_types);
}

bool may_be_months(const CellTypeCounts& cell_types) {
  return like_dates(cell_types) > 0 && like_dates(cell_types) == cell_types.numbers();
}

// 10.2024 shows a decimal point only among numbers that cannot be months.
std::size_t points_in(const CellTypeCounts& cell_types) {
  return cell_types[Spelling::point] + cell_types[Spelling::point_or_date] +
         (may_be_months(cell_types) ? 0 : like_dates(cell_types));
}

bool is_numeric(const CellTypeCounts& cell_types) {
  return cell_types.numbers() > 0 && cell_types.numbers() >= cell_types[Spelling::word];
}

// Or the first row, if none has such a cell.
std::size_t first_row_with(const Column& column, const std::vector<Spelling>& wanted) {
  for (std::size_t row = 0; row < column.text.size(); ++row) {
    if (std::ranges::count(wanted, read_cell(column.text[row], column.unit).spelling) > 0) {
      return row;
    }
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
bool holds_codes(const Column& column, const CellTypeCounts& cell_types) {
  if (marked(cell_types) > 0) return false;
  std::set<std::string_view> words;
  for (std::size_t row = 0; row < column.text.size(); ++row) {
    if (read_cell(column.text[row], column.unit).spelling == Spelling::word) {
      words.insert(column.text[row]);
    }
    if (words.size() > most_stray_spellings) return true;
  }
  return false;
}

std::string problem_of(const InferredType& type, const Column& column, const Table& table) {
  if (type.doubt == Doubt::words) {
    const bool is_near_top = first_row_with(column, {Spelling::word}) < 10;
    return fmt::format(
        "{} is not a number, in a column of numbers; correct it, mark it as missing with "
        "⟦missing⟧, "
        "or name the column in ⟦label⟧, ⟦categorical⟧ or ⟦ignore⟧{}",
        example(table, column, {Spelling::word}),
        is_near_top ? ". If the table starts elsewhere, see ⟦skip⟧ and ⟦header⟧" : "");
  }
  if (type.doubt == Doubt::other_decimal) {
    const auto other = type.decimal == Decimal::point
                           ? std::vector{Spelling::comma}
                           : std::vector{Spelling::point, Spelling::point_or_date, Spelling::month,
                                         Spelling::padded};
    return fmt::format(
        "{} is not a number with a decimal {}, as others in this column are; see ⟦decimal⟧",
        example(table, column, other), name_of(type.decimal));
  }
  return example(table, column, {Spelling::either_point, Spelling::either_comma}) +
         " is ambiguous: its mark may be decimal or part the thousands. Say which mark is "
         "decimal, with ⟦decimal=point⟧ or ⟦decimal=comma⟧";
}

// For a column that shows both marks. It is the one that fewer of these cells contradict, but some.
Decimal commoner_mark(const CellTypeCounts& cell_types) {
  const std::size_t points = points_in(cell_types);
  const std::size_t commas = cell_types[Spelling::comma];
  return points > 0 && (commas == 0 || commas > points) ? Decimal::comma : Decimal::point;
}

InferredType inferred_type(const CellTypeCounts& cell_types, DecimalMark mark) {
  if (!is_numeric(cell_types)) {
    return {cell_types[Spelling::word] > 0 ? ColumnKind::text : ColumnKind::empty};
  }
  const bool all_dates = cell_types[Spelling::compact_date] == cell_types.numbers();
  InferredType type = {all_dates ? ColumnKind::date : ColumnKind::number};
  if (mark == DecimalMark::comma) type.decimal = Decimal::comma;
  if (mark == DecimalMark::both) type.decimal = commoner_mark(cell_types);
  if (cell_types[Spelling::word] > 0) {
    type.doubt = Doubt::words;
  } else if ((type.decimal == Decimal::point ? cell_types[Spelling::comma]
                                             : points_in(cell_types)) > 0) {
    type.doubt = Doubt::other_decimal;
  } else if (mark == DecimalMark::unknown && either(cell_types) > 0) {
    type.doubt = Doubt::ambiguous;
  }
  return type;
}

}  // namespace

FileSigns signs_in(const std::vector<CellTypeCounts>& cell_types) {
  FileSigns signs;
  for (const CellTypeCounts& column : cell_types) {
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

std::vector<InferredType> inferred_types(const std::vector<CellTypeCounts>& cell_types,
                                         const FileSigns& signs, std::optional<Decimal> given) {
  std::vector<DecimalMark> marks = decimal_marks(signs);
  if (given) {
    std::ranges::fill(marks, given == Decimal::point ? DecimalMark::point : DecimalMark::comma);
  }
  std::vector<InferredType> types(cell_types.size());
  std::ranges::transform(cell_types, marks, types.begin(), inferred_type);
  return types;
}

Plan plan_for(const InferredType& type, const CellTypeCounts& cell_types) {
  if (cell_types[Spelling::word] > 0) return {.text = true};
  return {.numbers = type.decimal,
          .text = type.doubt != Doubt::none || cell_types[Spelling::code] > 0 ||
                  may_be_months(cell_types)};
}

bool satisfies(const Plan& used, const Plan& needed, const CellTypeCounts& cell_types) {
  if (needed.text && !used.text) return false;
  if (!needed.numbers || cell_types.numbers() == 0) return true;
  return used.numbers && (used.numbers == needed.numbers || either(cell_types) == 0);
}

void settle(const InferredType& type, const CellTypeCounts& cell_types, Column& column,
            Table& table) {
  column.kind = type.kind;
  if (type.doubt == Doubt::words &&
      (column.role == Role::id || column.role == Role::label || holds_codes(column, cell_types))) {
    column.kind = ColumnKind::text;
  } else if (type.doubt != Doubt::none) {
    column.problem = problem_of(type, column, table);
  }
  const bool is_text = column.kind == ColumnKind::text;
  const bool has_measurements =
      marked(cell_types) > 1 || 4 * cell_types.numbers() >= cell_types[Spelling::word];
  if (is_text && column.role == Role::data && has_measurements) {
    table.notes.push_back(
        example(table, column, {Spelling::word}) +
        " is not a number, and the column has so many such words that it is "
        "taken as text; if they stand for missing values, mark them with ⟦missing⟧");
  }
  if (type.doubt == Doubt::none && may_be_months(cell_types)) column.months = months_in(column);
  if (column.months.are_sure()) column.kind = ColumnKind::date;
  if (cell_types[Spelling::word] > 0 || !column.problem.empty()) column.slot.reset();
  // In a text column, NA may be Namibia.
  const bool has_missing_words = column.kind != ColumnKind::text;
  column.missing =
      cell_types[Spelling::blank] + (has_missing_words ? cell_types[Spelling::missing_word] : 0);
}

}  // namespace tessom
