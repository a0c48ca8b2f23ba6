#include "tessom/report/target_section.h"

#include <fmt/core.h>

#include "tessom/core/text.h"
#include "tessom/figure/sheet.h"

namespace tessom {

std::string describe(const HeldOut& held_out, const Target& target) {
  const std::string rows = counted_in_full(held_out.rows, "row") + " that training did not see";
  if (target.type() == TargetType::classes) {
    return fmt::format("{:.1f}% right on {}, against {:.1f}% for always naming the commonest class",
                       100 * held_out.score, rows, 100 * held_out.beside);
  }
  std::string text = fmt::format("an R² of {:.3f} on {}", held_out.score, rows);
  if (target.preparation.features.size() > 1) return text;
  return text + ", with a root mean squared error of " + short_number(held_out.beside);
}

}  // namespace tessom
