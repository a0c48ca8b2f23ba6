#include "tessom/table/fcs/fcs_table.h"

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/text.h"
#include "tessom/table/column_stats.h"
#include "tessom/table/fcs/events.h"
#include "tessom/table/fcs/panel.h"
#include "tessom/table/fcs/spillover.h"
#include "tessom/table/formats/npy.h"

namespace tessom {
namespace {

class FcsNumbers final : public Numbers {
 public:
  FcsNumbers(FcsEvents events, Spillover spillover)
      : events_(std::move(events)), spillover_(std::move(spillover)) {}

  std::size_t width() const override { return events_.codings().size(); }

  void read(std::size_t first_row, std::span<double> values) const override {
    events_.read(first_row, values);
    const std::size_t step = width();
    for (std::size_t k = 0; k < step; ++k) {
      const ChannelCoding& coding = events_.codings()[k];
      if (!coding.is_scaled()) continue;
      for (std::size_t at = k; at < values.size(); at += step) {
        values[at] = coding.scaled(values[at]);
      }
    }
  }

  void read_compensated(std::size_t first_row, std::span<double> values) const override {
    read(first_row, values);
    spillover_.compensate(values, width());
  }

 private:
  FcsEvents events_;
  Spillover spillover_;
};

}  // namespace

bool is_fcs(const File& file) {
  const std::string start = file.read_up_to(0, 10);
  return (start.starts_with("FCS") && start.find('.') == 4 && start.ends_with("    ")) ||
         unpacked_extension_of(path_from_utf8(file.name())) == ".fcs";
}

Table read_fcs(File file, const ReadOptions& options) {
  const std::uint64_t size = file.size();
  FcsEvents events(std::move(file));
  if (events.count() == 0 && !options.may_be_empty) fail("it has no events");
  if (!options.missing.empty()) fail("⟦missing⟧ is not for FCS files, which have every value");
  Table table = {
      .source = events.file().name(), .rows = events.count(), .columns = panel_of(events)};
  table.guesses = {{"format", "FCS " + events.version()}};
  if (const std::string instrument = events.keywords().text("$CYT"); !instrument.empty()) {
    table.guesses.push_back({"cytometer", printable(instrument)});
  }
  if (events.keywords().count("$NEXTDATA").value_or(0) > 0) {
    table.notes.emplace_back("it holds several data sets, and only the first is read");
  }
  Spillover spillover(events.keywords(), table);
  table.numbers = std::make_shared<FcsNumbers>(std::move(events), std::move(spillover));
  if (options.bytes) keep_rows_in(*options.bytes, size, table);
  if (table.rows == 0) return {.source = table.source, .numbers = table.numbers};
  add_column_stats(table, false, options.threads);
  return table;
}

}  // namespace tessom
