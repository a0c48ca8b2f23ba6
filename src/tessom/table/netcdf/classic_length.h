// libnetcdf reads zeros beyond the end of a classic file, so a cut one must be found beforehand.
#pragma once

#include "tessom/core/file.h"

namespace tessom::netcdf {

// Throws unless the header is whole, and the file holds all the values that it promises.
void require_classic_length(const File& file);

}  // namespace tessom::netcdf
