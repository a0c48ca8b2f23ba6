// The true distances from one row to the units that a screen has let through.
#if defined(TESSOM_SEARCH_RACE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_RACE_INL_H
#undef TESSOM_SEARCH_RACE_INL_H
#else
#define TESSOM_SEARCH_RACE_INL_H
#endif

#include <utility>
#include <vector>

#include "tessom/search/sketched_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

template <bool masked>
float squared_distance(std::span<const float> row, const float* prototype) {
  Floats sums[4] = {hn::Zero(floats), hn::Zero(floats), hn::Zero(floats), hn::Zero(floats)};
  const auto add = [&](Floats& sum, std::size_t k) HWY_ATTR {
    const Floats apart = hn::Sub(hn::LoadU(floats, &row[k]), hn::LoadU(floats, prototype + k));
    sum = add_square(sum, masked ? hn::IfThenElseZero(hn::Eq(apart, apart), apart) : apart);
  };
  std::size_t k = 0;
  for (; k + 4 * lanes <= row.size(); k += 4 * lanes) {
    TESSOM_UNROLL for (std::size_t v = 0; v < 4; ++v) add(sums[v], k + v * lanes);
  }
  for (; k + lanes <= row.size(); k += lanes) add(sums[0], k);
  float sum = sum_of(hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
  for (; k < row.size(); ++k) {
    if (!masked || !std::isnan(row[k])) sum += (row[k] - prototype[k]) * (row[k] - prototype[k]);
  }
  return sum;
}

using Measured = std::pair<float, Unit>;  // A squared distance.

// The two nearest units so far.
struct Podium {
  Measured places[2] = {{infinity, 0}, {infinity, 0}};

  void meet(Measured rival) {
    for (Measured& held : places) {
      if (rival < held) std::swap(rival, held);
    }
  }
};

// Added up in the order of the other kernels, so that a near tie goes the same way in all.
inline float square_in_order(std::span<const float> row, float scale, const float* prototype) {
  const hn::CappedTag<float, 1> one;
  auto sum = hn::Zero(one);
  for (std::size_t k = 0; k < row.size(); ++k) {
    const auto apart = hn::Set(one, std::isnan(row[k]) ? 0 : scale * row[k] - prototype[k]);
    sum = hn::MulAdd(apart, apart, sum);
  }
  return hn::GetLane(sum);
}

class Race {
 public:
  Race(const Screen& screen, const Prototypes& prototypes, std::size_t ranks)
      : prototypes_(prototypes),
        masked_(screen.masked),
        is_angle_(screen.is_angle),
        ranks_(ranks) {}

  std::size_t ranks() const { return ranks_; }
  std::size_t work() const { return pairs_ * (5 * prototypes_.columns() + 600); }
  // No unit whose bound is above this can place.
  float limit() const { return limit_; }

  void start(const SketchedRows::Row& row) {
    row_ = &row;
    podium_ = {};
    limit_ = std::numeric_limits<float>::max();
    measured_.clear();
  }

  void measure(Unit unit) {
    const float* const prototype = prototypes_.row(unit).data();
    podium_.meet(measured_.emplace_back(masked_ ? squared_distance<true>(row_->values, prototype)
                                                : squared_distance<false>(row_->values, prototype),
                                        unit));
    ++pairs_;
    const float rounding = sum_rounding(prototypes_.columns() / lanes);
    const float to_beat = close_to(ranks_ - 1) * (1 + rounding);
    limit_ = std::min(limit_, (to_beat - row_->square * (1 - rounding)) / 2 + least_square);
  }

  Podium finish() {
    const auto is_close = [&](const Measured& each) { return each.first <= close_to(ranks_ - 1); };
    const bool is_clear = podium_.places[1].first > close_to(0) &&
                          (ranks_ == 1 || std::ranges::count_if(measured_, is_close) == 2);
    if (is_clear) return podium_;
    Podium again;
    const float scale = is_angle_ ? inverse_length_in_order(row_->given) : 1;
    for (const Measured& each : measured_) {
      if (!is_close(each)) continue;
      again.meet(
          {square_in_order(row_->given, scale, prototypes_.row(each.second).data()), each.second});
      pairs_ += 8;
    }
    return again;
  }

 private:
  // The greatest square that may tie with that of this place. A direction is itself rounded.
  float close_to(std::size_t rank) const {
    const float square = podium_.places[rank].first;
    return square * (1 + tie_) + (is_angle_ ? tie_ * (std::sqrt(square) + 4 * tie_) : 0);
  }

  float inverse_length_in_order(std::span<const float> row) const {
    return 1 / std::sqrt(square_in_order(row, 1, zeros_.data()));
  }

  const Prototypes& prototypes_;
  bool masked_;
  bool is_angle_;
  std::vector<float> zeros_ = std::vector<float>(is_angle_ ? prototypes_.columns() : 0);
  std::size_t ranks_;
  // Rounding errors add like a random walk. Squares within this share of each other may be a tie.
  float tie_ = (2 + std::sqrt(static_cast<float>(prototypes_.columns()))) *
               std::numeric_limits<float>::epsilon();
  const SketchedRows::Row* row_ = nullptr;
  Podium podium_;
  float limit_ = 0;
  std::vector<Measured> measured_;
  std::size_t pairs_ = 0;
};

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
