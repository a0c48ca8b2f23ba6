// What each column holds, judged from the spellings of all its cells.
#pragma once

#include <cstdint>
#include <vector>

#include "tessom/table/csv/piece.h"
#include "tessom/table/table.h"

namespace tessom {

enum class Doubt : std::uint8_t { none, words, other_decimal, ambiguous };

struct InferredType {
  ColumnKind kind = ColumnKind::empty;
  Decimal decimal = Decimal::point;
  Doubt doubt = Doubt::none;
};

FileSigns signs_in(const std::vector<CellTypeCounts>& cell_types);

// `signs` are those of the count of cell types and of the table's other rows. `given` takes their
// place.
std::vector<InferredType> inferred_types(const std::vector<CellTypeCounts>& cell_types,
                                         const FileSigns& signs, std::optional<Decimal> given);

// A column in doubt keeps its text, so that the doubt can be named, or the column be a label.
Plan plan_for(const InferredType& type, const CellTypeCounts& cell_types);

// Whether a pass made with `used` has all that `needed` asks for.
bool satisfies(const Plan& used, const Plan& needed, const CellTypeCounts& cell_types);

// Sets the column's kind, its count of missing values and its problem, or adds a note to the table.
void settle(const InferredType& type, const CellTypeCounts& cell_types, Column& column,
            Table& table);

}  // namespace tessom
