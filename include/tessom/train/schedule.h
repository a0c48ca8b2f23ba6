// How σ and the learning rate change over a training (Díaz Ramos 2020, section 4.5).
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tessom/core/choice.h"

namespace tessom {

enum class Decay : std::uint8_t { exponential, linear, linear_residual, inverse };
TESSOM_NAMES(Decay, "exponential", "linear", "linear-residual", "inverse")

struct Schedule {
  double start = 0;
  double end = start;
  std::optional<double> residual = {};  // What linear-residual drops to after reaching `end`.

  bool operator==(const Schedule&) const = default;
};

// The value at `step`, counting from 0, of `steps`.
double value_at(const Schedule& schedule, Decay decay, double ordering_share, std::size_t step,
                std::size_t steps);

// From and to "VALUE", "START:END" or "START:END:RESIDUAL".
Schedule parse_schedule(std::string_view text, std::string_view option);
std::string schedule_text(const Schedule& schedule);

}  // namespace tessom
