// What an experiment takes, and what it gives.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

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

// By their ids: {{"units", "5"}, {"density", "normal"}}.
using ExperimentOptions = std::map<std::string, std::string>;

}  // namespace tessom
