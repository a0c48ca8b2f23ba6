// A prototype's shares of a column's categories, or of a row's counts, add up to 1 if it is a mean
// of rows. A refined one is not, so they are made to.
#pragma once

#include "tessom/preprocess/preparation.h"

namespace tessom {

void restore_shares(const Preparation& preparation, Prototypes& prototypes);

}  // namespace tessom
