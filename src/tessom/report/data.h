// What the report's script works from, as JSON. page/report.js gives its fields. Rows and features
// are capped, so that the size does not grow with the table.
#pragma once

#include <cstddef>
#include <string>

#include "tessom/cluster/findings.h"

namespace tessom {

inline constexpr std::size_t most_listed_rows = 10'000;

struct ReportData {
  std::string json;  // Safe inside a <script> element.
  std::string caps;  // In words, what was left out.
};

ReportData report_data(const Map& map, const Table& table, const Findings& findings);

}  // namespace tessom
