// The theory of the online rule (Cottrell, Fort and Pagès 1998), as experiments that can be run.
#pragma once

#include <string_view>

#include "tessom/core/choice.h"
#include "tessom/core/progress.h"
#include "tessom/theory/experiments.h"

namespace tessom {

// Throws for an unknown experiment, and for an option that is out of range or not one of its own.
ExperimentResult run_experiment(std::string_view experiment, const ExperimentOptions& options = {},
                                const Progress& progress = {});

Names experiment_names();

}  // namespace tessom
