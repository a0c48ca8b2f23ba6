// fit_and_score() for rows that are shared out, or too many for memory.
#pragma once

#include "tessom/api/fit.h"
#include "tessom/dataset/shares.h"

namespace tessom {

// The rows' count, columns and notes, with no numbers or text.
Table schema_of(Shares& shares);

// The prototypes are fit()'s but for rounding, and the errors are of all the rows. The clusters and
// the usual fit come from a sample.
Fit fit_shares(Shares& shares, const FitOptions& options = {}, const Resources& resources = {});

// For Shares::finish().
Message finish_on_samples(const Message& request, const std::vector<Message>& samples);

// Holds the prepared rows if they fit and there is no checkpoint, and otherwise streams them.
Fit fit_within(const Table& table, const FitOptions& options, const Resources& resources);

}  // namespace tessom
