#include "tessom/core/progress.h"

#include <utility>

namespace tessom {
namespace {

thread_local const Interruption* innermost_interruption = nullptr;

}  // namespace

Interruption::Interruption(std::function<bool()> goes_on)
    : goes_on_(std::move(goes_on)), outer_(std::exchange(innermost_interruption, this)) {}

Interruption::~Interruption() {
  innermost_interruption = outer_;
}

void Interruption::check() {
  if (innermost_interruption != nullptr && !innermost_interruption->goes_on_()) throw Cancelled();
}

}  // namespace tessom
