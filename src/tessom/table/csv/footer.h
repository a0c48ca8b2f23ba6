// The notes, totals and blank rows below a table.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "tessom/table/cell.h"
#include "tessom/table/csv/layout.h"
#include "tessom/table/csv/records.h"

namespace tessom {

// Whether the record is part of a footer if no sure row comes after it.
bool may_be_footer(const Record& record, const Layout& layout);

// A quick test that most rows pass, and no record that may be a footer. `cells` are its fields'.
bool is_plainly_row(const Record& record, std::span<const Cell> cells, const Layout& layout);

struct Footer {
  Lines rows;  // What comes before the footer, and is part of the table after all.
  std::optional<Guess> guess;
  std::optional<std::string> note;
};

// `tail` holds the records after the last sure row.
Footer find_footer(Lines tail, const Layout& layout);

}  // namespace tessom
