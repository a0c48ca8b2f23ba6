// Which way of training suits a table best: every candidate is cross-validated on the same folds.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tessom/api/fit.h"
#include "tessom/compare/advice.h"
#include "tessom/compare/comparison.h"
#include "tessom/compare/tuning.h"

namespace tessom {

inline constexpr std::size_t most_candidates = 200;

// An option of `tessom train` and its value, which is empty for a flag.
struct Setting {
  std::string option;
  std::string value = {};

  bool operator==(const Setting&) const = default;
};

struct Candidate {
  std::string name = {};  // Default: after its lattice.
  FitOptions options = {};
  std::vector<Setting> settings = {};  // `options` as a command line says them, for the advice.
  std::optional<Tuning> tuning = {};
};

struct CompareOptions {
  std::optional<std::size_t> folds = {};  // Default: 10.

  // Default: 1 if `folds` is set, and otherwise enough for a difference to show.
  std::optional<std::size_t> repeats = {};

  // Trustworthiness is always measured, and so is continuity if the lattices differ in their
  // dimensions. The seed also deals the folds.
  ScoreOptions scoring = {.sample = 500};

  Progress progress = {};
};

struct Comparison {
  std::size_t folds = 0;
  std::size_t repeats = 0;
  std::vector<CandidateResult> results = {};
  std::map<Measure, MeasureTests> tests = {};
  double intrinsic_dimension = missing_value;
  Advice advice = {};
  Candidate recommended = {};  // Ready for fit(). If it was tuned, then so on all the rows.
  std::vector<std::string> notes = {};
};

// Candidates with no size get the same number of units. One with regions is joined by a plain map.
// A lone candidate that names no lattice stands for the five tilings, a chain and a cubic lattice.
// A lone one that is tuned is joined by itself untuned.
Comparison compare(const Table& table, std::vector<Candidate> candidates = {{}},
                   const CompareOptions& options = {});

// Quoted for a POSIX shell.
std::string train_command_for(const std::string& data, const std::vector<Setting>& settings);

}  // namespace tessom
