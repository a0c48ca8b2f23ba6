// The report: one HTML file that needs nothing else.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tessom/cluster/findings.h"
#include "tessom/report/field_sections.h"

namespace tessom {

inline constexpr std::size_t most_reported_units = 40'000;

// How the page came about. It names no folder.
struct ReportContext {
  std::string source;
  std::string command = {};  // It repeats the report, and may be empty.
  std::vector<std::string> notes = {};
  std::optional<std::string> title = {};
  std::string movement = {};                 // In a sentence.
  std::string sections = {};                 // HTML, on the movement and the groups.
  std::optional<FieldSections> fields = {};  // They lead, in place of the clusters.
};

std::string report_html(const Map& map, const Table& table, const Findings& findings,
                        const ReportContext& context);

}  // namespace tessom
