// The steps of compare(). Private to the library.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tessom/compare/candidates.h"
#include "tessom/geometry/geometry.h"

namespace tessom {

// 0 for a graph.
std::size_t dimensions_of_kind(LatticeKind kind);

// Replaces the option's setting, or with no value removes it.
void change_setting(Candidate& candidate, const std::string& option,
                    const std::optional<std::string>& value);

// The candidates that compare() promises, each with its own name and a lattice that no fold
// changes.
std::vector<Candidate> expand_candidates(std::vector<Candidate> candidates, Dataset& rows,
                                         std::size_t most, std::vector<std::string>& notes);

double to_three_digits(double value);

// Nothing if their lattices differ only in size. Otherwise each gets the σ that smooths it as much
// as the given σ does the first lattice, or as the default does a hexagonal one. Where neither σ
// nor the epochs were given, the schedule is also shorter than that of a fit.
std::optional<std::vector<Candidate>> at_equal_smoothing(std::vector<Candidate> candidates,
                                                         const Geometry& geometry,
                                                         std::size_t rows);

// What the trials of all the candidates share.
struct CrossValidation {
  const Table& table;
  ScoreOptions scoring;
  Texts labels = {};

  // Where a map is compared with its plain twin, all are scored by straight distances in its
  // features.
  std::optional<Setup> common = {};
};

struct Trial {
  Scores scores = {};
  std::size_t units = 0;
  std::optional<std::size_t> forbidden_prototypes = {};
};

// Each candidate on each fold's held-out rows, which are in rising order: fold by fold, then
// candidate by candidate. A trial takes about `bytes_per_trial` while it runs.
std::vector<Trial> run_trials(const CrossValidation& validation,
                              const std::vector<Candidate>& candidates,
                              const std::vector<std::vector<std::size_t>>& folds,
                              std::size_t bytes_per_trial, const Progress& progress);

// Trains on all but the rows `held_out`, and scores on those. `setup` is that of the other rows.
Trial run_trial(const CrossValidation& validation, const Candidate& candidate,
                const std::vector<std::size_t>& held_out, const std::optional<Setup>& setup);

// Nothing for a method of categories, whose set-up is part of its training.
std::optional<Setup> set_up_fold(const Table& table, const std::vector<std::size_t>& held_out,
                                 const FitOptions& options);

// The schedule that `tuning` finds on these rows.
Training tuned_on(const Table& table, const FitOptions& options, const Tuning& tuning);

// How many dimensions the rows fill, as seen among each row's nearest. By Euclidean distance, on a
// seeded sample of at most 2000 rows less their repeats. NaN if fewer than four rows differ, if
// they are all equally far apart, or if there are gaps between them at every scale.
double intrinsic_dimension(const Samples& samples, std::uint64_t seed = 1, std::size_t threads = 0);
// Sparse rows are judged on their leading principal components.
double intrinsic_dimension(const Prepared& rows, std::uint64_t seed, std::size_t threads);

}  // namespace tessom
