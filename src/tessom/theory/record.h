// What an experiment reads its options from and writes its findings to. Private to the library.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/core/diagnostic.h"
#include "tessom/core/matrix.h"
#include "tessom/theory/effort.h"
#include "tessom/theory/experiments.h"

namespace tessom::theory {

class Record {
 public:
  Record(std::string_view experiment, ExperimentOptions options, Progress progress)
      : experiment_(experiment), unread_(std::move(options)), progress_(std::move(progress)) {}

  // Each of these reads an option, and keeps what was chosen for the output.
  std::size_t count(const std::string& name, std::size_t usual, std::size_t least,
                    std::size_t most);
  std::optional<std::size_t> count(const std::string& name, std::size_t least, std::size_t most);
  std::optional<double> number(const std::string& name, std::optional<double> usual, double least,
                               double most);
  template <class Enum>
  Enum choice(const std::string& name, Enum usual) {
    const std::optional<std::string> text = take(name);
    const Enum chosen = text ? choice_named<Enum>(*text, option_name(name)) : usual;
    settings_.emplace_back(name, std::string(name_of(chosen)));
    return chosen;
  }

  // Reads the seed and the threads, and refuses any option that is then left.
  Effort begin();

  void add(std::string name, double value) { values_.emplace_back(std::move(name), value); }
  void add(ExperimentTable table) { result_.tables.push_back(std::move(table)); }
  void note(std::string text) { result_.notes.push_back(std::move(text)); }

  // For the JSON alone: a list of numbers, or of lists if there are several columns.
  void add_list(std::string name, const Matrix<double>& values);
  void add_list(std::string name, const std::vector<double>& values);

  ExperimentResult finish(std::string svg);

 private:
  using Named = std::pair<std::string, ExperimentTable::Entry>;

  std::optional<std::string> take(const std::string& name);
  std::string text() const;
  std::string json() const;

  std::string experiment_;
  ExperimentOptions unread_;
  Progress progress_;
  std::vector<Named> settings_;
  std::vector<Named> values_;
  std::vector<std::pair<std::string, Matrix<double>>> lists_;
  ExperimentResult result_;
};

}  // namespace tessom::theory
