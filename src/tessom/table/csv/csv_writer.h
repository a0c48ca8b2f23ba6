// Writes CSV in which users' text stays text, in a spreadsheet too.
#pragma once

#include <string>
#include <string_view>

#include "tessom/core/output.h"

namespace tessom {

class CsvWriter {
 public:
  explicit CsvWriter(Output& output) : output_(&output) {}

  // Text that a spreadsheet would run as a formula gets an apostrophe in front.
  void text(std::string_view value);

  // In the fewest digits that read back exactly. A missing value is an empty field.
  void number(double value);

  void end_row();

 private:
  void start_field();

  Output* output_;
  std::string row_;
  bool is_started_ = false;
};

}  // namespace tessom
