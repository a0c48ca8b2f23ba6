// How well a target is predicted, by training again without some of the rows.
#pragma once

#include "tessom/fit/fit_options.h"

namespace tessom {

// Sets `fit.map.target->held_out`, or adds a note that says why it cannot.
void hold_out(const Table& given, FitOptions options, Fit& fit);

}  // namespace tessom
