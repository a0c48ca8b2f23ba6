#include "tessom/preprocess/shares.h"

#include <map>
#include <string>
#include <vector>

namespace tessom {

void restore_shares(const Preparation& preparation, Prototypes& prototypes) {
  if (preparation.is_of_directions()) return;
  struct Part {
    const Feature* feature;
    std::size_t column;  // Of the prototypes.
  };
  std::map<std::string, std::vector<Part>> wholes;
  const bool is_one_whole =
      preparation.scaling == Scaling::chi_square && preparation.is_of_counts();
  for (std::size_t column = 0; const Feature& feature : preparation.features) {
    if (feature.is_constant) continue;
    if (is_one_whole || feature.category) {
      wholes[is_one_whole ? "" : feature.column].push_back({&feature, column});
    }
    ++column;
  }
  for (const auto& whole : wholes) {
    const std::vector<Part>& parts = whole.second;
    // A boolean column has one feature.
    for (std::size_t unit = 0; parts.size() > 1 && unit < prototypes.rows(); ++unit) {
      const auto share = [&](const Part& part) {
        return part.feature->unprepared(prototypes(unit, part.column));
      };
      double sum = 0;
      for (const Part& part : parts) sum += share(part);
      if (sum <= 0) continue;
      for (const Part& part : parts) {
        prototypes(unit, part.column) =
            static_cast<float>(part.feature->prepared(share(part) / sum));
      }
    }
  }
}

}  // namespace tessom
