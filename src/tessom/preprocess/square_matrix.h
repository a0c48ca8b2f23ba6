// A table that is a square matrix of dissimilarities, perhaps with names, labels and weights.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/preprocess/dissimilarity_rows.h"
#include "tessom/preprocess/selection.h"

namespace tessom {

// A relational preparation, with a feature for each row. Throws unless the matrix is square and
// symmetric, with zeros on its diagonal and no value negative or missing.
Preparation square_preparation(const Table& table, const Selection& selection, std::size_t threads);

// The same preparation, for a map of the square roots. `rows` are the training rows, prepared.
Preparation with_roots(Preparation preparation, const DissimilarityRows& rows);

// The same table, with a first column that gives each row the name of its own column.
Table with_row_names(const Table& table, const Selection& selection);

// Of such a table: these rows, and the columns of no others.
Table square_subset(const Table& named, const std::vector<std::size_t>& rows);

}  // namespace tessom
