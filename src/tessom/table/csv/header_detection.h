// What the rows of a table look like, so that the lines above them can be told apart.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/table/cell.h"
#include "tessom/table/csv/records.h"

namespace tessom {

class HeaderDetector {
 public:
  // From the file's first records, most of which are rows.
  explicit HeaderDetector(std::span<const Record> records);

  std::size_t usual_fields() const { return usual_fields_; }
  const std::vector<bool>& numeric() const { return numeric_; }
  bool has_numbers() const;

  bool is_header(const Record& record) const;
  bool is_row(const Record& record) const;

  // For a line just below the header: units, a rule, or a further row of names.
  bool continues_header(const Record& record, bool follows_another) const;

  // R and pandas write no name above the rows' own names, so such a header is one field short.
  bool starts_with_row_names(const Record& header) const;

 private:
  // The cells of a record that stand in numeric columns.
  struct Cells {
    std::vector<std::string_view> words;
    std::vector<double> numbers;
    std::size_t marked = 0;  // The numbers that have a decimal point or comma.
    Months months;           // Up to the first number that is none.
    bool are_months = true;
  };

  Cells cells_of(const Record& record) const;
  std::span<const Record* const> rows_below(const Record& record) const;
  bool is_wide(const Record& record) const;
  Spelling label_of(const Record& record) const;
  bool has_label(const Record& record) const;
  bool names_months(const Record& record, const Cells& cells) const;
  bool are_column_numbers(const Record& record, const Cells& cells) const;
  bool are_codes_of_matrix(const Record& record, const Cells& cells) const;
  bool is_far_from_rows(const Record& record) const;
  bool recurs(const Record& record) const;

  std::vector<const Record*> rows_;
  std::size_t usual_fields_ = 0;
  std::size_t usual_filled_ = 0;
  std::vector<bool> numeric_;
};

}  // namespace tessom
