// What each column holds, judged from the spellings of all its cells.
#pragma once

#include <cstdint>
#include <vector>

#include "tessom/table/piece.h"
#include "tessom/table/table.h"

namespace tessom {

enum class Doubt : std::uint8_t { none, words, other_decimal, ambiguous };

struct Meaning {
  ColumnKind kind = ColumnKind::empty;
  Decimal decimal = Decimal::point;
  Doubt doubt = Doubt::none;
};

FileSigns signs_in(const std::vector<Census>& census);

// `signs` are those of the census and of the table's other rows. `given` takes their place.
std::vector<Meaning> meanings_of(const std::vector<Census>& census, const FileSigns& signs,
                                 std::optional<Decimal> given);

// A column in doubt keeps its text, so that the doubt can be named, or the column be a label.
Plan plan_for(const Meaning& meaning, const Census& census);

// Whether a pass made with `used` has all that `needed` asks for.
bool satisfies(const Plan& used, const Plan& needed, const Census& census);

// Sets the column's kind, its count of gaps and its problem, or adds a note to the table.
void settle(const Meaning& meaning, const Census& census, Column& column, Table& table);

}  // namespace tessom
