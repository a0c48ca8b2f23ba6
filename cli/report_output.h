// What `train --report` and `report` share.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "json_output.h"
#include "tessom/api/report.h"

namespace tessom::cli {

// With the command as it was typed.
ReportOptions report_options(std::vector<std::string> notes, std::size_t threads,
                             const Grouping& grouping);
// Prints its headline, and which of the table's columns it holds.
void announce(const Report& made, const std::filesystem::path& path);

void add_stability(const Report& made, JsonObject& json);

}  // namespace tessom::cli
