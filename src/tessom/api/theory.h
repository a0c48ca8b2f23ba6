// The theory of the online rule (Cottrell, Fort and Pagès 1998), as experiments that can be run.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/core/progress.h"

namespace tessom {

struct ExperimentTable {
  using Entry = std::variant<double, std::string>;  // NaN where there is no value.

  std::string name;  // Its key in the JSON.
  std::string title;
  std::vector<std::string> columns;
  std::vector<std::vector<Entry>> rows = {};
};

struct ExperimentResult {
  std::vector<ExperimentTable> tables;
  std::vector<std::string> notes;
  std::string text;  // The settings, the main values and the tables, for a terminal.
  std::string json;  // The same, as one object.
  std::string svg;
};

// By the command line's names without their dashes: {{"units", "5"}, {"density", "normal"}}.
using ExperimentOptions = std::map<std::string, std::string>;

// Throws for an unknown experiment, and for an option that is out of range or not one of its own.
ExperimentResult run_experiment(std::string_view experiment, const ExperimentOptions& options = {},
                                const Progress& progress = {});

Names experiment_names();

struct ExperimentOption {
  std::string_view name;
  std::string_view value;  // What a help text calls its value.
  std::string_view help;
};

std::span<const ExperimentOption> experiment_options();

}  // namespace tessom
