// Writes CSV in which users' text stays text, in a spreadsheet too.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "tessom/core/output.h"
#include "tessom/table/table_writer.h"

namespace tessom {

class CsvWriter final : public RowWriter {
 public:
  explicit CsvWriter(Output& output) : output_(&output) {}

  // Calls `write(first, last, csv)` for runs of the rows on several threads, and keeps their order.
  // A row takes about `row_bytes`.
  static void write_rows(Output& output, std::size_t rows, std::size_t row_bytes,
                         std::size_t threads, const RunWriter& write);

  // Text that a spreadsheet would run as a formula gets an apostrophe in front.
  void text(std::string_view value) override;

  // In the fewest digits that read back exactly. A missing value is an empty field.
  void number(double value) override;

  static std::string text_of_numbers(std::span<const double> values);
  void numbers(const SharedCells& cells) override;

  void end_row() override;

 private:
  CsvWriter() = default;

  void start_field();

  Output* output_ = nullptr;  // Without one, the text keeps growing.
  std::string text_;
  bool is_started_ = false;
};

}  // namespace tessom
