// From a table to a trained map.
#pragma once

#include "tessom/fit/fit_options.h"

namespace tessom {

Map fit(const Table& table, const FitOptions& options = {});

// Also gives the errors and the notes.
Fit fit_and_score(const Table& table, const FitOptions& options = {});

}  // namespace tessom
