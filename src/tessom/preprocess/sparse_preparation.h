// Preparing sparse rows. Whatever is done to them must leave a 0 as it is.
#pragma once

#include "tessom/preprocess/preparation.h"
#include "tessom/search/metric.h"

namespace tessom {

// Completes a preparation of this sparse table's columns, which need no scaling to be learnt.
// Throws if it asks for what would fill in the zeros.
void keep_sparse(const Table& table, MetricFacts metric, Preparation& preparation);

// Throws unless it leaves a 0 as it is.
void require_zeros_kept(const Preparation& preparation);

// Whether prepare() gives sparse rows. Other rows on a map of sparse ones stay dense, and a map of
// dense rows has centred its columns, so it takes sparse rows as dense ones.
bool stays_sparse(const Table& table, const Preparation& preparation);

// A feature that the table lacks is 0, and a column that is no feature is left out.
Prepared prepare_sparse(const Table& table, const Preparation& preparation, std::size_t threads);

}  // namespace tessom
