// Excel's .xlsx and OpenDocument's .ods.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tessom/core/progress.h"
#include "tessom/table/read.h"
#include "tessom/table/workbook/worksheet.h"
#include "tessom/table/workbook/zipped_xml.h"

namespace tessom {

Table read_workbook(File file, const ReadOptions& options);

// Is given each sheet in turn, and keeps the one that was asked for or that holds the table.
class SheetChooser {
 public:
  SheetChooser(std::optional<std::string> wanted, UnpackLimit limit)
      : wanted_(std::move(wanted)), limit_(limit) {}

  // Where the sheet's cells go until the next call, or null if they are not needed.
  Worksheet* start(const std::string& name, bool is_hidden);

  // Throws, with the sheets' names, if there is none or the choice is open.
  const Worksheet& chosen(std::vector<std::string>& notes);

 private:
  void weigh_latest();

  std::optional<std::string> wanted_;
  UnpackLimit limit_;
  std::vector<std::string> names_;  // As a message lists them.
  std::unique_ptr<Worksheet> latest_;
  std::unique_ptr<Worksheet> best_;
  double runner_up_ = 0;  // The weight of the second best.
};

// A handler of a part that may be long.
class InterruptibleHandler : public XmlHandler {
 public:
  void pause() override { Interruption::check(); }
};

// Shared strings beyond `memory` bytes wait in a scratch file.
void read_xlsx(ZipReader& zip, std::size_t memory, SheetChooser& sheets);
void read_ods(ZipReader& zip, SheetChooser& sheets);

}  // namespace tessom
