#include "tessom/train/row_stream.h"

#include "tessom/core/fail.h"

namespace tessom {

RowStream::RowStream(const Samples& samples, Order order, std::uint64_t seed)
    : samples_(&samples), order_(order), random_(seed) {
  usable_.reserve(samples.rows());
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    if (samples.counts(row)) usable_.push_back(row);
  }
  if (usable_.empty()) fail("no row has both a known value and a weight above 0");
}

std::size_t RowStream::next() {
  if (taken_ == pass_.size()) draw_pass();
  return pass_[taken_++];
}

void RowStream::draw_pass() {
  pass_ = usable_;
  if (samples_->has_weights()) {
    // Systematic sampling: evenly spaced marks, from a random offset, along the summed weights.
    double total = 0;
    for (const std::size_t row : usable_) total += samples_->weight(row);
    const double spacing = total / static_cast<double>(usable_.size());
    const double offset = random_.uniform();
    std::size_t at = 0;
    double reached = samples_->weight(usable_[0]);
    for (std::size_t mark = 0; mark < pass_.size(); ++mark) {
      const double wanted = (static_cast<double>(mark) + offset) * spacing;
      while (reached <= wanted && at + 1 < usable_.size()) {
        reached += samples_->weight(usable_[++at]);
      }
      pass_[mark] = usable_[at];
    }
  }
  if (order_ == Order::random) random_.shuffle(pass_);
  taken_ = 0;
}

}  // namespace tessom
