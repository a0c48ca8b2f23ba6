// Compensation: undoing the light that each dye spills into the other dyes' detectors.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/table/fcs/keywords.h"
#include "tessom/table/table.h"

namespace tessom {

class Spillover {
 public:
  // Marks the channels that the matrix covers, and adds a note if it cannot be used. A faulty
  // matrix is an error only once it is needed.
  Spillover(const Keywords& keywords, Table& table);

  // `values` are whole events, each `width` long.
  void compensate(std::span<double> values, std::size_t width) const;

 private:
  void read(const std::string& text, Table& table);

  std::vector<std::size_t> channels_;
  Matrix<double> inverse_;
  std::string problem_;
};

}  // namespace tessom
