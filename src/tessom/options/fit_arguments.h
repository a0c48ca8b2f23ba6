// The options that say how to train a map.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "tessom/options/option.h"

namespace tessom::options {

class FitArguments {
 public:
  std::vector<Group> groups();

  // Checks what can be checked without the data, and reads the files that the options name.
  FitOptions options() const;

  std::vector<std::filesystem::path> files() const;

 private:
  Group lattice_group();
  Group training_group();
  Group columns_group();

  FitOptions options_;
  LatticeRequest request_;
  RegionFiles regions_;
  std::optional<Value> graph_;
  std::optional<Value> start_;
};

}  // namespace tessom::options
