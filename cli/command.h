// A command as a function that declares its options and then runs. Only main.cpp knows the parser.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/options/groups.h"

namespace tessom::cli {

// An option whose id is in capitals, such as DATA, is an argument.
using namespace options;  // NOLINT(google-build-using-namespace)

// Gives the command line's values to the options. It throws for a bad one, and for --help.
using Parse = std::function<void(const std::vector<Group>&)>;

struct Command {
  const char* name;
  const char* summary;
  const char* examples;
  void (*run)(const Parse& parse);  // It calls `parse` before it does anything else.
};

extern const Command train_command, report_command, inspect_command, map_command, score_command,
    compare_command, export_command, plot_command, route_command, theory_command, convert_command,
    summarize_command;

// What followed the program's name.
inline std::vector<std::string> typed_arguments;

bool is_argument(std::string_view id);

// An OptionStyle: --size, or --rule online.
std::string as_flag(std::string_view id, std::string_view value);

}  // namespace tessom::cli
