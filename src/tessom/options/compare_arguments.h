// The options of a comparison: its own, and those of a fit, each of which may list several values.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "tessom/compare/candidates.h"
#include "tessom/options/option.h"

namespace tessom::options {

class CompareArguments {
 public:
  std::vector<Group> groups();

  // The same options, which are then also part of each candidate's settings.
  Group recorded(Group group);

  // One for each combination of the values. It also gives `options` their seed.
  std::vector<Candidate> candidates();

  // Those that the candidates were read from.
  const std::vector<std::filesystem::path>& files() const { return files_; }

  CompareOptions options;

 private:
  struct List {
    std::string id;
    std::vector<Value> values;
  };

  void add_to_list(const std::string& id, const Value& value);
  Candidate candidate(std::size_t combination);

  std::vector<Setting> recorded_;
  Values shared_;
  std::vector<List> lists_;
  std::vector<std::filesystem::path> files_;
  bool tunes_ = false;
  std::optional<TuningGoal> goal_;
  std::optional<std::size_t> evaluations_;
};

}  // namespace tessom::options
