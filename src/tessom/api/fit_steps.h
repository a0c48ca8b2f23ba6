// The steps of fit() that the kinds of map share. Private to the library.
#pragma once

#include <chrono>

#include "tessom/api/fit.h"
#include "tessom/preprocess/scaling.h"

namespace tessom {

Lattice chosen_lattice(const FitOptions& options, const Samples& samples,
                       std::vector<std::string>& notes);

ScalingNeeds scaling_needs(const FitOptions& options);
void note_constants(const Preparation& preparation, std::vector<std::string>& notes);

Training chosen_training(const FitOptions& options, const Lattice& lattice, std::size_t rows,
                         std::vector<std::string>& notes);

// In the data's own units.
Matrix<double> start_values(const Start& start, const Preparation& preparation);

Fit fit_among_regions(const Table& table, const FitOptions& options);

// By `options.method`. Sets `rows` to the table's, prepared as the map places them.
Fit fit_categories(const Table& table, const FitOptions& options, Prepared& rows);

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

 private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace tessom
