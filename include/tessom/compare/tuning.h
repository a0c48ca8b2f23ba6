// Searches for a better schedule by the method of Nelder and Mead (1965), as López-Rubio and
// Díaz Ramos (2014) do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "tessom/search/errors.h"
#include "tessom/train/training.h"

namespace tessom {

// `order` seeks a lower MSE at no worse a topographic error. `mse` seeks the MSE alone, which turns
// a map into k-means.
enum class TuningGoal : std::uint8_t { order, mse };
TESSOM_NAMES(TuningGoal, "order", "mse")

struct Tuning {
  TuningGoal goal = TuningGoal::order;
  std::optional<std::size_t> evaluations = {};  // Default: 20 for each value that is tuned.
};

// Tunes each value above 0 of σ and, unless the rule is batch, of the rate, to three digits.
// `start` has been through with_defaults(), and is returned if nothing that was tried beats it.
Training tune(const Training& start, const Tuning& tuning,
              const std::function<Errors(const Training&)>& errors_with);

}  // namespace tessom
