#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "tessom/core/parallel.h"
#include "tessom/core/prefetch.h"
#include "tessom/search/screen.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/screen_search.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/race-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

// A bit for each of a panel's bounds that is at most the limit.
HWY_INLINE std::uint64_t units_within(const float* bounds, Floats limit) {
  std::uint64_t units = 0;
  TESSOM_UNROLL for (std::size_t v = 0; v < panel_vectors; ++v) {
    units |= bits_of(hn::Le(hn::LoadU(floats, bounds + v * lanes), limit)) << (v * lanes);
  }
  return units;
}

// The place of the least of some whole panels.
std::size_t least_of(std::span<const float> bounds) {
  Floats least[panel_vectors];
  Floats where[panel_vectors];
  TESSOM_UNROLL for (std::size_t v = 0; v < panel_vectors; ++v) {
    least[v] = hn::Set(floats, infinity);
    where[v] = hn::Zero(floats);
  }
  Floats panel = hn::Zero(floats);
  for (std::size_t first = 0; first < bounds.size(); first += panel_width) {
    TESSOM_UNROLL for (std::size_t v = 0; v < panel_vectors; ++v) {
      const Floats bound = hn::LoadU(floats, &bounds[first + v * lanes]);
      where[v] = hn::IfThenElse(hn::Lt(bound, least[v]), panel, where[v]);
      least[v] = hn::Min(least[v], bound);
    }
    panel = hn::Add(panel, hn::Set(floats, panel_width));
  }
  float values[panel_width];
  float firsts[panel_width];
  Floats lowest = least[0];
  TESSOM_UNROLL for (std::size_t v = 0; v < panel_vectors; ++v) {
    hn::StoreU(least[v], floats, values + v * lanes);
    hn::StoreU(where[v], floats, firsts + v * lanes);
    lowest = hn::Min(lowest, least[v]);
  }
  const int at = std::countr_zero(units_within(values, hn::MinOfLanes(floats, lowest)));
  return static_cast<std::size_t>(firsts[at]) + static_cast<std::size_t>(at);
}

class Sieve {
 public:
  Sieve(const Screen& screen, const Prototypes& prototypes, std::size_t ranks)
      : screen_(screen),
        rows_(screen),
        race_(screen, prototypes, ranks),
        added_(rows_.margin() * code_length * code_length),
        first_sieve_(screen.balls ? screen.balls->centres : screen.sketches),
        bounds_(Matrix<float>::unfilled(batch_rows, first_sieve_.biases.size())),
        in_panels_(screen.balls ? screen.sketches.biases.size() : 0),
        panels_(screen.sketches.panels.rows()) {
    std::iota(panels_.begin(), panels_.end(), 0);
  }

  double work(std::size_t rows) const {
    const std::size_t axes = screen_.axes.rows() * panel_width;
    return static_cast<double>(rows) * screening_work(screen_.terms(), axes, bounds_.columns()) -
           static_cast<double>(rows - sketched_) * sketching_work(screen_.terms(), axes) +
           static_cast<double>(race_.work() + opened_ * (24 * axes + 400));
  }

  HWY_NOINLINE void start(const Samples& samples, std::span<const std::size_t> rows) {
    sketched_ += rows_.fill(samples, rows);
    float* const bounds = bounds_.values().data();
    const std::size_t step = bounds_.columns();
    const Bounder bounder(first_sieve_, added_);
    multiply(rows_.codes(), rows.size(), first_sieve_.panels,
             [&](std::size_t i, std::size_t place, Floats products) HWY_ATTR {
               hn::StoreU(bounder(place, products, rows_[i].scale), floats,
                          bounds + i * step + place);
             });
  }

  Podium settle(std::size_t i) {
    race_.start(rows_[i]);
    const std::span<float> bounds = screen_.balls ? open_balls(i, *screen_.balls) : bounds_.row(i);
    measure_least(bounds);
    for (std::size_t first = 0; first < bounds.size(); first += 4 * panel_width) {
      std::uint64_t left = 0;
      const std::size_t count = std::min(4 * panel_width, bounds.size() - first);
      for (std::size_t at = 0; at < count; at += panel_width) {
        left |= units_within(&bounds[first + at], hn::Set(floats, race_.limit())) << at;
      }
      for (; left != 0; left &= left - 1) {
        measure(bounds, first + static_cast<std::size_t>(std::countr_zero(left)));
      }
    }
    return race_.finish();
  }

 private:
  // From a product of codes to a bound on |v|²/2 - y·v.
  struct Bounder {
    Bounder(const Sketches& sketches, float margin)
        : lengths(sketches.lengths.data()), biases(sketches.biases.data()), added(margin) {}

    HWY_INLINE Floats operator()(std::size_t place, Floats products, float scale) const {
      const Floats most =
          hn::Mul(hn::Add(products, hn::Set(floats, added)), hn::LoadU(floats, lengths + place));
      return hn::NegMulAdd(most, hn::Set(floats, scale), hn::LoadU(floats, biases + place));
    }

    const float* lengths;
    const float* biases;
    float added;
  };

  // `bounds` are those of the first few of `panels_`.
  void measure(std::span<float> bounds, std::size_t at) {
    if (!(bounds[at] <= race_.limit())) return;
    bounds[at] = infinity;
    race_.measure(screen_.units[panels_[at / panel_width] * panel_width + at % panel_width]);
  }

  // The units with the least bounds give a limit, which most of the others are above.
  void measure_least(std::span<float> bounds) {
    for (std::size_t rank = 0; rank < race_.ranks(); ++rank) measure(bounds, least_of(bounds));
  }

  void open(std::size_t i, std::size_t index) {
    const Bounder bounder(screen_.sketches, added_);
    const std::size_t panel = panels_[index];
    multiply_panel<1>(rows_.codes(), i, screen_.sketches.panels.row(panel),
                      [&](std::size_t /*row*/, std::size_t at, Floats products) HWY_ATTR {
                        hn::StoreU(bounder(panel * panel_width + at, products, rows_[i].scale),
                                   floats, &in_panels_[index * panel_width + at]);
                      });
  }

  // Bounds the units of the nearest ball, and then those of every ball that is within their limit.
  HWY_NOINLINE std::span<float> open_balls(std::size_t i, const Balls& balls) {
    const std::span<float> to_centres = bounds_.row(i);
    panels_[0] = least_of(to_centres);
    open(i, 0);
    measure_least(std::span(in_panels_).first(panel_width));

    const SketchedRows::Row& row = rows_[i];
    const float square = row.along * row.along;
    const Floats limit = hn::Set(floats, 2 * race_.limit() + square * (1 + sum_rounding(64)));
    const Floats rounding = hn::Set(floats, 2 * added_ * row.scale);
    std::size_t count = 1;
    for (std::size_t first = 0; first < to_centres.size(); first += lanes) {
      const auto load = [&](std::span<const float> all)
                            HWY_ATTR { return hn::LoadU(floats, &all[first]); };
      const Floats apart = hn::MulAdd(load(to_centres), hn::Set(floats, 2),
                                      hn::Set(floats, square * (1 - sum_rounding(64))));
      const Floats over = hn::Max(
          hn::Zero(floats), hn::Sub(hn::Sqrt(hn::Max(apart, hn::Zero(floats))), load(balls.radii)));
      Floats bound = add_square(load(balls.floors), over);
      bound = hn::NegMulAdd(hn::Set(floats, 2 * row.rest), load(balls.rests), bound);
      bound = hn::NegMulAdd(rounding, load(balls.lengths), bound);
      for (std::uint64_t left = bits_of(hn::Le(bound, limit)); left != 0; left &= left - 1) {
        const std::size_t panel = first + static_cast<std::size_t>(std::countr_zero(left));
        if (panel != panels_[0] && panel < panels_.size()) panels_[count++] = panel;
      }
    }
    for (std::size_t index = 1; index < count; ++index) open(i, index);
    opened_ += count;
    return std::span(in_panels_).first(count * panel_width);
  }

  const Screen& screen_;
  SketchedRows rows_;
  Race race_;
  float added_;  // To a product of codes, for rounding.
  const Sketches& first_sieve_;
  Matrix<float> bounds_;
  std::vector<float> in_panels_;
  std::vector<std::size_t> panels_;
  std::size_t sketched_ = 0;
  std::size_t opened_ = 0;
};

}  // namespace

double search_by_screen(const Screen& screen, const Prototypes& prototypes, const Samples& samples,
                        const RowList& rows, std::span<Unit> winners, std::span<Unit> runners_up) {
  Sieve sieve(screen, prototypes, runners_up.empty() ? 1 : 2);
  for (std::size_t first = 0; first < rows.size(); first += batch_rows) {
    const auto batch = std::span(rows).subspan(first, std::min(batch_rows, rows.size() - first));
    sieve.start(samples, batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (first + batch_rows + i < rows.size()) prefetch(samples.row(rows[first + batch_rows + i]));
      const Podium podium = sieve.settle(i);
      winners[batch[i]] = podium.places[0].second;
      if (!runners_up.empty()) runners_up[batch[i]] = podium.places[1].second;
    }
  }
  return sieve.work(rows.size());
}

Sketches sketches_of(const Matrix<float>& vectors, std::span<const Unit> order, std::size_t width,
                     std::span<const float> biases) {
  const std::size_t pairs = divide_up(width, 2);
  const std::size_t places = whole_panels(order.size());
  Sketches sketches = {Panels(places / panel_width, pairs * panel_width),
                       std::vector<float>(places), std::vector<float>(places, infinity)};
  std::vector<std::int16_t> code(vectors.columns());
  for (std::size_t place = 0; place < order.size(); ++place) {
    sketches.lengths[place] = encode(vectors.row(order[place]), code.data());
    sketches.biases[place] = biases[order[place]];
    std::int32_t* const first = &sketches.panels(place / panel_width, place % panel_width);
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      std::memcpy(first + pair * panel_width, &code[2 * pair], sizeof *first);
    }
  }
  return sketches;
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(search_by_screen);
HWY_EXPORT(sketches_of);

double search_by_screen(const Screen& screen, const Prototypes& prototypes, const Samples& samples,
                        const RowList& rows, std::span<Unit> winners, std::span<Unit> runners_up) {
  return HWY_DYNAMIC_DISPATCH(search_by_screen)(screen, prototypes, samples, rows, winners,
                                                runners_up);
}

Sketches sketches_of(const Matrix<float>& vectors, std::span<const Unit> order, std::size_t width,
                     std::span<const float> biases) {
  return HWY_DYNAMIC_DISPATCH(sketches_of)(vectors, order, width, biases);
}

double sketching_work(std::size_t terms, std::size_t axes) {
  return (0.6 * static_cast<double>(axes) + 8) * static_cast<double>(terms);
}

double screening_work(std::size_t terms, std::size_t axes, std::size_t units) {
  const auto width = static_cast<double>(axes == 0 ? terms : axes);
  return sketching_work(terms, axes) + (0.6 * width + 8) * static_cast<double>(units) + 2000;
}

}  // namespace tessom
#endif
