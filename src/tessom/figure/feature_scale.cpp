#include "tessom/figure/feature_scale.h"

#include <algorithm>
#include <cmath>

#include "tessom/figure/sheet.h"

namespace tessom {

std::vector<double> shares_along_scale(const Feature& feature, std::vector<double> values) {
  // Rounding can leave a value with no logarithm.
  for (double& value : values) {
    value = std::fmax(feature.measure(value), feature.is_curved() ? -700 : value);
  }
  const auto [least, greatest] = std::ranges::minmax(values);
  for (double& value : values) value = share_along(value, least, greatest);
  return values;
}

std::string end_of_scale(const Feature& feature, double value, double least, double greatest) {
  // A prototype has a float's digits, so less than this is only rounding.
  if (std::abs(value) < 1e-5 * (greatest - least) && !feature.log_shift) value = 0;
  if (feature.category) return percent(std::clamp(value, 0.0, 1.0));
  return short_number(value, digits_to_tell(greatest, greatest - least));
}

std::string_view scale_name(const Feature& feature) {
  if (feature.log_shift) return "log";
  return feature.is_curved() ? "asinh" : "";
}

}  // namespace tessom
