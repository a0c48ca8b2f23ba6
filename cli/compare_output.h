// A comparison as text.
#pragma once

#include <string>

#include "tessom/api/compare.h"

namespace tessom::cli {

// `command` trains the recommended candidate.
void print_comparison(const Comparison& comparison, const std::string& command);

// Quoted for a POSIX shell.
std::string train_command_for(const std::string& data, const std::vector<Setting>& settings);

}  // namespace tessom::cli
