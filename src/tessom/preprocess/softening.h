// Keeps a column's few wild values, or its heavy tail, from setting its scale. docs/training.md
// gives the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tessom/preprocess/histogram.h"
#include "tessom/preprocess/moments.h"
#include "tessom/preprocess/preparation.h"

namespace tessom {

// Otherwise the feature is well behaved, and needs no histogram.
bool may_have_far_values(const Moments& moments);

// Sets the feature's limits and its soft scale if it needs them, and then its moments to those of
// the softened values.
void soften(const std::vector<Bin>& bins, Feature& feature, Moments& moments);

// A least or greatest value that lies far from all the others, as a slip or a code does.
struct FarValue {
  double value = 0;
  double weight = 0;
  std::string column;
};
void add_far_values(const std::vector<Bin>& bins, const Moments& moments, const std::string& column,
                    std::vector<FarValue>& found);
inline constexpr std::string_view far_values_heading = "far from all other values";
std::string note_on(const std::vector<FarValue>& found);

}  // namespace tessom
