// The rows in the order that the online rule meets them, pass after pass.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/core/random.h"
#include "tessom/core/samples.h"
#include "tessom/train/training.h"

namespace tessom {

// A pass is as long as there are rows that count. Without weights it holds each of them once; with
// weights it holds each as often as its share of the weight says, to within one.
class RowStream {
 public:
  RowStream(const Samples& samples, Order order, std::uint64_t seed);
  // Of the rows `usable`. `weights` is empty, or has one for every row, usable or not.
  RowStream(std::vector<std::size_t> usable, std::span<const double> weights, Order order,
            std::uint64_t seed);

  std::size_t rows_in_pass() const { return usable_.size(); }
  std::size_t next();

 private:
  void draw_pass();

  std::span<const double> weights_;
  Order order_;
  Random random_;
  std::vector<std::size_t> usable_;
  std::vector<std::size_t> pass_;
  std::size_t taken_ = 0;
};

}  // namespace tessom
