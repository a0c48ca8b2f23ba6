#include "tessom/api/theory.h"

#include <array>

#include "tessom/theory/record.h"

namespace tessom {

Names experiment_names() {
  static constexpr std::array<std::string_view, 6> all = {
      "ordering", "equilibrium", "stability", "magnification", "quantize", "integrate"};
  return all;
}

ExperimentResult run_experiment(std::string_view experiment, const ExperimentOptions& options,
                                const Progress& progress) {
  const std::size_t index = index_of_choice(experiment_names(), experiment, "the experiment");
  theory::Record record(experiment_names()[index], options, progress);
  return theory::run_experiment(index, record);
}

}  // namespace tessom
