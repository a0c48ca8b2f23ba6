// What each column holds, judged from the spellings of all its cells.
#pragma once

#include <cstdint>
#include <vector>

#include "tessom/table/piece.h"
#include "tessom/table/table.h"

namespace tessom {

enum class Doubt : std::uint8_t { none, words, other_decimal, ambiguous };

// What tells a column's decimal mark. The user's word counts as the column's own.
enum class Ground : std::uint8_t { none, other_columns, column };

struct Meaning {
  ColumnKind kind = ColumnKind::empty;
  Decimal decimal = Decimal::point;
  Ground ground = Ground::none;
  Doubt doubt = Doubt::none;
};

// For a later part of a file, the census of its `first_rows` helps to tell the decimal mark.
std::vector<Meaning> meanings_of(const std::vector<Census>& census, char delimiter,
                                 std::optional<Decimal> decimal,
                                 const std::vector<Census>& first_rows = {});

DecimalMarks marks_of(const Meaning& meaning, const Census& census, char delimiter,
                      bool is_whole_file);

// A column in doubt keeps its text, so that the doubt can be named, or the column be a label.
Plan plan_for(const Meaning& meaning, const Census& census);

// Whether a pass made with `used` has all that `needed` asks for.
bool satisfies(const Plan& used, const Plan& needed, const Census& census);

// Sets the column's kind, its count of gaps and its problem, or adds a note to the table.
void settle(const Meaning& meaning, const Census& census, Column& column, Table& table);

}  // namespace tessom
