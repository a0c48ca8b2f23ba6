// Writes CSV in which users' text stays text, in a spreadsheet too.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "tessom/core/output.h"

namespace tessom {

class CsvWriter {
 public:
  explicit CsvWriter(Output& output) : output_(&output) {}

  // Calls `write(first, last, csv)` for runs of the rows on several threads, and keeps their order.
  // A row takes about `row_bytes`.
  using RunWriter = std::function<void(std::size_t first, std::size_t last, CsvWriter& csv)>;
  static void write_rows(Output& output, std::size_t rows, std::size_t row_bytes,
                         std::size_t threads, const RunWriter& write);

  // Text that a spreadsheet would run as a formula gets an apostrophe in front.
  void text(std::string_view value);

  // In the fewest digits that read back exactly. A missing value is an empty field.
  void number(double value);

  // Fields that many rows share are made into text once, and then added to each.
  static std::string text_of_fields(const std::function<void(CsvWriter& csv)>& write);
  void fields(std::string_view made);

  void end_row();

 private:
  CsvWriter() = default;

  void start_field();

  Output* output_ = nullptr;  // Without one, the text keeps growing.
  std::string text_;
  bool is_started_ = false;
};

}  // namespace tessom
