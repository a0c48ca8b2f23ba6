// Takes vectors apart into their places along some axes, and the rest: the blocked QB factorisation
// of Martinsson and Voronin (2016). A screen's bounds hold for any axes, however badly they fit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tessom/search/screen.h"

namespace tessom {

class ScreenAxes {
 public:
  // Each vector has `terms` numbers, and is padded with zeros to whole panels.
  ScreenAxes(Matrix<float> vectors, std::size_t terms, std::size_t threads);

  // The axes that fit the rests best, or those of another screen.
  void add_panel();
  void add_panel(std::span<const std::int32_t> codes);

  std::size_t count() const { return axes_.rows(); }
  const Panels& codes() const { return codes_; }
  // The most that they are from orthonormal.
  float error() const;
  const Matrix<float>& rests() const { return rests_; }
  // Each vector's places along the axes, then the length of its rest, and zeros.
  Matrix<float> sketches() const;

 private:
  Matrix<float> next_directions() const;

  Matrix<float> rests_;
  std::size_t terms_;
  std::size_t threads_;
  Matrix<float> axes_;  // One in each row.
  Panels codes_;
  std::vector<Matrix<float>> places_;  // For each panel, a row for each vector.
  double error_squares_ = 0;
};

}  // namespace tessom
