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

std::string_view scale_name(const Feature& feature) {
  if (feature.log_shift) return "log";
  if (feature.logicle) return "logicle";
  return feature.is_curved() ? "asinh" : "";
}

}  // namespace tessom
