// From a variable's stored values to the numbers that they mean, by the CF conventions.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tessom/table/netcdf/variable.h"

namespace tessom::netcdf {

class Decoder {
 public:
  // `missing` are further values that mean none, once unpacked.
  explicit Decoder(const Variable& variable, const std::vector<std::string>& missing = {});

  // Returns how many were outside the valid range, and so became NaN.
  std::size_t decode(const std::byte* stored, std::span<double> values) const;

 private:
  double as_stored(double value) const;
  void take_packing(const Variable& variable);
  void take_range(const Variable& variable);
  std::size_t mask_invalid(std::span<double> values) const;

  NumberType type_;
  std::vector<double> fills_;
  std::vector<double> missing_;
  double scale_ = 1;
  double offset_ = 0;
  bool unpacks_to_floats_ = false;
  double least_ = -HUGE_VAL;
  double greatest_ = HUGE_VAL;
  bool is_range_unpacked_ = false;
};

// All of a small variable, such as a coordinate.
std::vector<double> values_of(const Variable& variable);

}  // namespace tessom::netcdf
