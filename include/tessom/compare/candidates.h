// What a comparison takes, and what it gives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tessom/compare/advice.h"
#include "tessom/compare/comparison.h"
#include "tessom/compare/tuning.h"
#include "tessom/fit/fit_options.h"

namespace tessom {

inline constexpr std::size_t most_candidates = 200;

// The id of a training option, such as "size", and its value, which is empty for a flag.
struct Setting {
  std::string option;
  std::string value = {};

  bool operator==(const Setting&) const = default;
};

struct Candidate {
  std::string name = {};  // Default: after its lattice.
  FitOptions options = {};
  std::vector<Setting> settings = {};  // `options` as a user gave them, for the advice.
  std::optional<Tuning> tuning = {};
};

// `equal` gives each kind of lattice its own σ, so that all are smoothed alike. `as_given` trains
// each candidate just as fit() would.
enum class LatticeSmoothing : std::uint8_t { equal, as_given };
TESSOM_NAMES(LatticeSmoothing, "equal", "as-given")

struct CompareOptions {
  std::optional<std::size_t> folds = {};  // Default: 10.

  // Default: 1 if `folds` is set, and otherwise enough for a difference to show.
  std::optional<std::size_t> repeats = {};

  LatticeSmoothing smoothing = LatticeSmoothing::equal;

  // Trustworthiness and continuity are always measured. The seed also deals the folds.
  ScoreOptions scoring = {.sample = 500};

  Progress progress = {};
};

struct Comparison {
  std::size_t folds = 0;
  std::size_t repeats = 0;
  std::vector<CandidateResult> results = {};
  std::map<Measure, MeasureTests> tests = {};
  MeasureTests loss_tests = {};  // Of log_losses().
  double intrinsic_dimension = missing_value;
  Advice advice = {};
  Candidate recommended = {};  // Ready for fit(). If it was tuned, then so on all the rows.
  std::vector<std::string> notes = {};
};

// `command` is one that trains the recommended candidate.
std::string comparison_json(const Comparison& comparison, const std::string& command);

}  // namespace tessom
