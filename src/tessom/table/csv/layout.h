// Where in a text file the table is, worked out from its first lines.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tessom/table/csv/records.h"
#include "tessom/table/read.h"
#include "tessom/table/table.h"

namespace tessom {

struct Layout {
  char delimiter = ',';
  std::size_t first_line = 1;      // Of the rows.
  std::vector<std::string> names;  // One for each column, and empty where it has none.
  std::vector<Role> roles;         // Where the format gives them.
  std::vector<bool> numeric;       // Judged from the first rows, to tell rows from notes.
  std::vector<std::string> units;  // What all of a column's numbers end in, in the first rows.
  std::size_t usual_fields = 0;
  Texts header;  // As spelled, to know it if it comes again.
  std::vector<Guess> guesses;
  std::vector<std::string> notes;

  // What only the formats of other programs have.
  Quoting quoting = Quoting::csv;
  std::vector<std::string> format_words;  // The first line of a SOM_PAK or ESOM header.
  std::optional<std::size_t> declared_rows;
  std::size_t added_columns = 0;         // The last ones, which `rewrite` makes.
  std::function<void(Record&)> rewrite;  // Makes a line a plain row, or blank.

  bool is_delimited() const { return !rewrite; }
};

char guess_delimiter(Lines head);

// A delimited file: passes over titles and finds the header, if there is one.
Layout delimited_layout(Lines head, const ReadOptions& options);

// Each gives nothing unless the file is in its format.
std::optional<Layout> arff_layout(Lines head);
std::optional<Layout> eurostat_layout(Lines head);
std::optional<Layout> som_pak_layout(Lines head, std::string_view file_name);
std::optional<Layout> esom_layout(Lines head, std::string_view file_name);

}  // namespace tessom
