#include "tessom/train/schedule.h"

#include <cmath>
#include <vector>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {

double value_at(const Schedule& schedule, Decay decay, double ordering_share, std::size_t step,
                std::size_t steps) {
  const double p = steps > 1 ? static_cast<double>(step) / static_cast<double>(steps - 1) : 1;
  const auto& [start, end, residual] = schedule;
  if (decay == Decay::linear_residual) {
    return p > ordering_share ? residual.value_or(end) : std::lerp(start, end, p / ordering_share);
  }
  // The curves cannot start or end at 0. A line also gives each end, and a constant, exactly.
  const bool curved = start > 0 && end > 0 && start != end && p < 1;
  if (!curved || decay == Decay::linear) return std::lerp(start, end, p);
  if (decay == Decay::inverse) return start / (1 + (start / end - 1) * p);
  return start * std::pow(end / start, p);
}

Schedule parse_schedule(std::string_view text, std::string_view option) {
  std::vector<double> values;
  for (const std::string& part : split(text, ':')) {
    const std::optional<double> value = parse_number(part);
    if (!value || values.size() == 3) {
      fail("{} cannot be {}; give one number, START:END or START:END:RESIDUAL", option,
           quote(text));
    }
    values.push_back(*value);
  }
  Schedule schedule = {values[0], values[values.size() > 1 ? 1 : 0]};
  if (values.size() == 3) schedule.residual = values[2];
  return schedule;
}

std::string schedule_text(const Schedule& schedule) {
  std::string text = format_number(schedule.start);
  if (schedule.end != schedule.start || schedule.residual) {
    text += ":" + format_number(schedule.end);
  }
  if (schedule.residual) text += ":" + format_number(*schedule.residual);
  return text;
}

}  // namespace tessom
