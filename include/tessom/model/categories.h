// What a map of categorical data has besides its prototypes.
#pragma once

#include <cstdint>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/core/unit.h"

namespace tessom {

// KORRESP is for a table of counts, and the others are for the answers to a survey. The strict
// KDISJ is the published one; train/paired.h says how the other differs.
enum class Method : std::uint8_t { korresp, kacm, kacm1, kdisj, kdisj_strict };
TESSOM_NAMES(Method, "korresp", "kacm", "kacm1", "kdisj", "kdisj-strict")

struct Categories {
  Method method = Method::korresp;
  std::vector<Unit> units = {};  // Of each feature: a column of counts, or a category.
};

}  // namespace tessom
