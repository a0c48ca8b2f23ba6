// The rows and the columns of a table on one map: KORRESP and KDISJ (Cottrell, Ibbou and Letrémy
// 2004). A prototype has a part among the rows and a part among the columns. The online rule meets
// a row and a column in turn. Each wins on its own part, and the other part moves to its partner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/progress.h"
#include "tessom/core/samples.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/training.h"

namespace tessom {

// A column has a number for each row, but M columns span only M dimensions, and prototypes stay
// among them. So any points at the same distances give the same map, at no cost that grows with
// the rows.
struct Pairing {
  Matrix<float> columns;                            // A point for each, about their mean.
  std::vector<std::size_t> partner_of_row = {};     // Empty if it is the mean of the row's columns.
  std::vector<std::size_t> partner_of_column = {};  // Empty if a column moves its own part alone.
  double column_pull = 1;                           // Multiplies the rate in a column's steps.
};

// `profiles` are centred on the mean profile, and the shares are of all the counts.
// A partner is the largest entry of a profile.
Pairing korresp_pairing(const Samples& profiles, std::span<const double> row_shares,
                        std::span<const double> column_shares);

// KDISJ as published. `answers` is the corrected table of 0 and 1, and `products` the corrected
// Burt table. An individual's partner is its rarest category, drawn from those that tie.
Pairing strict_kdisj_pairing(const Samples& answers, Matrix<double> products, std::uint64_t seed);

// There, one stray answer decides a partner, and the categories spread evenly over the map wherever
// their people are. Here a partner is the mean of all the individual's categories, weighted by its
// entries, and the categories pull weakly. docs/categories.md measures the two.
Pairing kdisj_pairing(Matrix<double> products);

struct PairedMap {
  Prototypes prototypes;  // The part among the rows.
  std::vector<Unit> units_of_columns;
};

// An epoch is a pass over the rows or over the columns, whichever are more, and as many steps for
// the others. `training` must have been through with_defaults().
PairedMap train_paired(const Samples& rows, const Pairing& pairing, const Lattice& lattice,
                       const Training& training, const Progress& progress = {});

}  // namespace tessom
