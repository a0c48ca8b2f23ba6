// A picture of few colours, which a figure holds as a PNG.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tessom/core/matrix.h"

namespace tessom {

struct Raster {
  Matrix<std::uint8_t> pixels;       // Row 0 is at the top.
  std::vector<std::string> palette;  // Of "#rrggbb". With none, the pixels are greys.
  bool is_blocky = false;            // Its pixels are cells, which stay sharp when it is enlarged.
};

std::string data_uri_of(const Raster& raster);

}  // namespace tessom
