// Purity: the share of the labelled rows that belong to their winner's commonest class.
#include <algorithm>
#include <unordered_map>

#include "tessom/measure/quality.h"

namespace tessom {

double purity(const Mapped& mapped, const Texts& labels) {
  double pure = 0;
  double labelled = 0;
  for (const std::vector<std::size_t>& rows : rows_by_winner(mapped)) {
    std::unordered_map<std::string_view, double> classes;
    double commonest = 0;
    for (const std::size_t row : rows) {
      if (labels[row].empty()) continue;
      labelled += mapped.placement.weight(row);
      commonest = std::max(commonest, classes[labels[row]] += mapped.placement.weight(row));
    }
    pure += commonest;
  }
  return labelled > 0 ? pure / labelled : missing_value;
}

}  // namespace tessom
