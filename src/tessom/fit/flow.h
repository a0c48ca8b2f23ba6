// The one flow of a fit, for every kind of map and of dataset: validate, preprocess, choose the
// lattice, initialise, train, finish.
#pragma once

#include <chrono>

#include "tessom/fit/fit_options.h"
#include "tessom/geometry/geometry.h"

namespace tessom {

// The features, their scaling and the geometry, as a fit with no method has them.
Setup set_up(Dataset& rows, const FitOptions& options, std::vector<std::string>& notes);

// All but the finish, which takes another pass over the rows.
Fit train_map(Dataset& rows, const FitOptions& options, const Resources& resources = {});
Map train_map(const Table& table, const FitOptions& options);

// train_map() in two halves, for several trainings on rows in memory, with no method. The first
// depends only on the columns, the metric, the regions and whether there is a start.
Setup set_up_to_train(Dataset& rows, const FitOptions& options);
Map train_map(Dataset& rows, const Setup& setup, const FitOptions& options);

// These rows, to train on. Of a matrix of dissimilarities it keeps only their columns too.
Table training_part(const Table& table, const std::vector<std::size_t>& rows,
                    const FitOptions& options);

// With the errors, the outlier baseline and the clusters.
Fit fit_dataset(Dataset& rows, const FitOptions& options, const Resources& resources = {});

// What a training holds besides the rows, in bytes.
double map_bytes(const Table& schema, const FitOptions& options, std::size_t dimensions);

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

 private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace tessom
