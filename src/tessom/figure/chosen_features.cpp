#include "tessom/figure/chosen_features.h"

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/raw_features.h"

namespace tessom {
namespace {

std::vector<std::size_t> distinct_features(const Preparation& preparation) {
  std::vector<std::size_t> chosen;
  for (const auto& [name, first, last, is_categorical] : feature_columns_of(preparation)) {
    for (std::size_t k = last - first == 2 ? first + 1 : first; k < last; ++k) {
      if (!preparation.features[k].is_constant) chosen.push_back(k);
    }
  }
  return chosen;
}

}  // namespace

std::vector<std::size_t> chosen_features(const Preparation& preparation,
                                         const std::vector<std::string>& lists) {
  if (lists.empty()) return distinct_features(preparation);
  const std::vector<Feature>& features = preparation.features;
  const auto is_named = [](const Feature& feature, const std::string& name) {
    return folded(feature.column) == folded(name) || folded(feature.name()) == folded(name);
  };
  std::vector<std::size_t> chosen;
  const auto take = [&](const auto& wanted) {
    const std::size_t before = chosen.size();
    for (std::size_t k = 0; k < features.size(); ++k) {
      if (wanted(features[k])) chosen.push_back(k);
    }
    return chosen.size() > before;
  };
  for (const std::string& list : lists) {
    if (take([&](const Feature& feature) { return is_named(feature, list); })) continue;
    for (const std::string& name : split(list, ',')) {
      if (take([&](const Feature& feature) { return is_named(feature, name); })) continue;
      fail("the map has no feature {}; it has {}", quote(name),
           abridged(preparation.feature_names()));
    }
  }
  return chosen;
}

}  // namespace tessom
