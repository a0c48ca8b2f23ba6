// Eurostat's tab-separated files, whose values may end in a flag: "125 b", ": c".
#include <utility>

#include "tessom/core/text.h"
#include "tessom/table/csv/layout.h"

namespace tessom {
namespace {

void remove_flags(Record& record) {
  Texts fields;
  for (std::size_t i = 0; i < record.fields.size(); ++i) {
    const std::string_view field = record.fields[i];
    const std::size_t space = field.rfind(' ');
    const bool has_flag = i > 0 && space != std::string_view::npos &&
                          field.find_first_of("0123456789", space) == std::string_view::npos;
    fields.push_back(has_flag ? trimmed(field.substr(0, space)) : field);
  }
  if (record.filled() == 0) fields.clear();
  record.fields = std::move(fields);
}

}  // namespace

std::optional<Layout> eurostat_layout(Lines head) {
  const std::vector<Record> records = first_records(head, '\t', 1);
  if (records.empty() || records[0].fields.size() < 2) return std::nullopt;
  // The corner names the rows' dimensions and the columns', as "unit,geo\time" does.
  const Texts& header = records[0].fields;
  const std::string corner = folded(header[0]);
  if (!corner.ends_with("\\time") && !corner.ends_with("\\time_period") &&
      !corner.ends_with("\\geo")) {
    return std::nullopt;
  }
  Layout layout;
  layout.delimiter = '\t';
  layout.first_line = records[0].lines.first + 1;
  for (std::size_t i = 0; i < header.size(); ++i) layout.names.emplace_back(header[i]);
  layout.guesses = {{"format", "Eurostat, without its flags"}};
  layout.rewrite = remove_flags;
  return layout;
}

}  // namespace tessom
