// Runs an experiment by its name, and gives its results as values, text, JSON and a figure.
#pragma once

#include <map>
#include <string>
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
  std::string text;  // The settings, values and tables. styled() writes the options in it.
  std::string json;  // The same, as one object.
  std::string svg;
};

// By their ids: {{"units", "5"}, {"density", "normal"}}.
using ExperimentOptions = std::map<std::string, std::string>;

// Throws for an unknown experiment, and for an option that is out of range or not one of its own.
ExperimentResult run_experiment(std::string_view experiment, const ExperimentOptions& options = {},
                                const Progress& progress = {});

Names experiment_names();

}  // namespace tessom
