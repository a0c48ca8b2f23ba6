// The forbidden-region map, FRSOM (Díaz Ramos, López-Rubio and Palomo 2020): the online rule with
// shortest paths in place of straight lines, so that no prototype ever enters a region.
#pragma once

#include <span>
#include <vector>

#include "tessom/core/progress.h"
#include "tessom/geo/barriers.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/observer.h"
#include "tessom/train/training.h"

namespace tessom {

// As with_defaults(), for the online rule and a start on samples. Another rule or metric is an
// error. `Init::pca` is taken as not chosen, since it is the default. Unless `sigma` is set it
// refines: it meets the rows of sparse areas more often, gives each water a unit, and ends with a
// narrower σ.
Training with_forbidden_defaults(Training training, const Lattice& lattice, std::size_t rows);

// `weights` is empty or has one for each row, and `start` is empty or has a place for each unit.
// A row or a start that is inside a region counts as the nearest allowed place. A row with a
// missing value, or in a water with no prototype, is left out.
std::vector<Place> train_forbidden(const Barriers& barriers, std::span<const Place> rows,
                                   std::span<const double> weights, const Lattice& lattice,
                                   const Training& training = {}, std::span<const Place> start = {},
                                   const Observer& observer = {});

std::vector<Place> as_places(const Matrix<double>& values);
Matrix<double> as_matrix(const std::vector<Place>& places);

}  // namespace tessom
