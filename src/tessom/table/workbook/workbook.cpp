#include "tessom/table/workbook/workbook.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/formats/module.h"

namespace tessom {

const ZipModule& zip_module() {
  static const auto* const module = static_cast<const ZipModule*>(load_module(
      "zipped_xml",
      "this tessom cannot read or write workbooks; use CSV, or install minizip and expat (Debian's "
      "libminizip-dev and libexpat1-dev) and build it again"));
  return *module;
}

Worksheet* SheetChooser::start(const std::string& name, bool is_hidden) {
  weigh_latest();
  names_.push_back(quote(name) + (is_hidden ? " (hidden)" : ""));
  if (wanted_ ? folded(*wanted_) != folded(name) : is_hidden) return nullptr;
  latest_ = std::make_unique<Worksheet>(name, limit_);
  return latest_.get();
}

void SheetChooser::weigh_latest() {
  if (latest_ && (!best_ || latest_->weight() > best_->weight())) std::swap(latest_, best_);
  if (latest_) runner_up_ = std::max(runner_up_, latest_->weight());
  latest_.reset();
}

const Worksheet& SheetChooser::chosen(std::vector<std::string>& notes) {
  constexpr double least_lead = 10;
  weigh_latest();
  if (names_.empty()) fail("it has no sheet of cells");
  const std::string names = abridged(names_, 50);
  if (wanted_ && !best_) {
    fail("it has no sheet named {}; ⟦sheet⟧ may be {}", quote(*wanted_), names);
  }
  if (!best_ || (best_->is_empty() && !wanted_ && names_.size() > 1)) {
    fail("no visible sheet has a table; ⟦sheet⟧ may be {}", names);
  }
  if (best_->weight() < least_lead * runner_up_) {
    fail("several sheets hold a table, so choose one with ⟦sheet⟧: {}", names);
  }
  if (runner_up_ > 0) {
    notes.push_back(fmt::format("read the sheet {}, which has the most data; ⟦sheet⟧ may be {}",
                                quote(best_->name()), abridged(names_)));
  }
  return *best_;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): every format's reader takes the file.
Table read_workbook(File file, const ReadOptions& options) {
  // It can be read only from its start, so it all goes to the reader who has that.
  if (options.bytes && options.bytes->from > 0) return {.source = file.name()};
  const std::unique_ptr<ZipReader> zip = zip_module().reader(file.descriptor());
  const bool is_ods = zip->has("content.xml") || zip->has("encrypted-package");
  if (zip->has("xl/workbook.bin")) fail("it is a binary workbook; save it as .xlsx or CSV");
  if (!is_ods && !zip->has("_rels/.rels")) fail("it is a zip archive, and no workbook; unzip it");
  const UnpackLimit limit(file.size());
  limit.require_room(zip->unpacked_bytes());

  if (options.sheets.size() > 1) fail("⟦sheet⟧ takes one name here");
  SheetChooser sheets(options.sheets.empty() ? std::nullopt : std::optional(options.sheets[0]),
                      limit);
  is_ods ? read_ods(*zip, sheets) : read_xlsx(*zip, options.memory / 2, sheets);
  file.require_unchanged();
  std::vector<std::string> notes;
  const Worksheet& sheet = sheets.chosen(notes);
  try {
    Table table = sheet.table(file.name(), options);
    table.guesses.insert(table.guesses.begin(), {{"format", is_ods ? "OpenDocument" : "Excel"},
                                                 {"sheet", printable(sheet.name())}});
    table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
    return table;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    fail("sheet {}: {}", quote(sheet.name()), error.what());
  }
}

}  // namespace tessom
