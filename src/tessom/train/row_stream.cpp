#include "tessom/train/row_stream.h"

#include "tessom/core/fail.h"

namespace tessom {

RowStream::RowStream(const Samples& samples, Order order, std::uint64_t seed)
    : RowStream(spread_rows(samples, samples.rows()), samples.weights(), order, seed) {}

RowStream::RowStream(std::vector<std::size_t> usable, std::span<const double> weights, Order order,
                     std::uint64_t seed)
    : weights_(weights), order_(order), random_(seed), usable_(std::move(usable)) {
  if (usable_.empty()) fail("no row has both a known value and a weight above 0");
}

std::size_t RowStream::next() {
  if (taken_ == pass_.size()) draw_pass();
  return pass_[taken_++];
}

void RowStream::draw_pass() {
  pass_ = usable_;
  if (!weights_.empty()) {
    // Systematic sampling: evenly spaced marks, from a random offset, along the summed weights.
    double total = 0;
    for (const std::size_t row : usable_) total += weights_[row];
    const double spacing = total / static_cast<double>(usable_.size());
    const double offset = random_.uniform();
    std::size_t at = 0;
    double reached = weights_[usable_[0]];
    for (std::size_t mark = 0; mark < pass_.size(); ++mark) {
      const double wanted = (static_cast<double>(mark) + offset) * spacing;
      while (reached <= wanted && at + 1 < usable_.size()) {
        reached += weights_[usable_[++at]];
      }
      pass_[mark] = usable_[at];
    }
  }
  if (order_ == Order::random) random_.shuffle(pass_);
  taken_ = 0;
}

}  // namespace tessom
