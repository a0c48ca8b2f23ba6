// What a map of categorical data has besides its prototypes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/core/unit.h"

namespace tessom {

// KORRESP is for a table of counts, and the others are for the answers to a survey. The strict
// KDISJ is the published one; train/paired.h says how the other differs.
enum class Method : std::uint8_t { korresp, kacm, kacm1, kdisj, kdisj_strict };

inline Names names(Method /*tag*/) {
  static constexpr std::array<std::string_view, 5> all = {"korresp", "kacm", "kacm1", "kdisj",
                                                          "kdisj-strict"};
  return all;
}

struct Categories {
  Method method = Method::korresp;
  std::vector<Unit> units = {};  // Of each feature: a column of counts, or a category.
};

}  // namespace tessom
