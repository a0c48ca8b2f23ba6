// Names that are numbers may have been read as a row, which shows only when a later step fails.
#pragma once

#include <string_view>

#include "tessom/table/table.h"

namespace tessom {

// To end an error about a table's columns. Empty unless its file was read with no header.
inline std::string_view header_advice(const Table& table) {
  for (const auto& [subject, guess] : table.guesses) {
    if (subject == "header" && guess == "none") {
      return ". If its first line names the columns, give ⟦header⟧";
    }
  }
  return "";
}

}  // namespace tessom
