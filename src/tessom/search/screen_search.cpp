#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "tessom/core/parallel.h"
#include "tessom/search/screen.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/screen_search.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

constexpr std::size_t batch_rows = 24;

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

// A bit for each of a panel's bounds that is at most the limit.
HWY_INLINE std::uint64_t units_within(const float* bounds, Floats limit) {
  std::uint64_t units = 0;
  TESSOM_UNROLL for (std::size_t v = 0; v < panel_vectors; ++v) {
    units |= bits_of(hn::Le(hn::LoadU(floats, bounds + v * lanes), limit)) << (v * lanes);
  }
  return units;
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
float square_in_order(std::span<const float> row, const float* prototype) {
  const hn::CappedTag<float, 1> one;
  auto sum = hn::Zero(one);
  for (std::size_t k = 0; k < row.size(); ++k) {
    const auto apart = hn::Set(one, std::isnan(row[k]) ? 0 : row[k] - prototype[k]);
    sum = hn::MulAdd(apart, apart, sum);
  }
  return hn::GetLane(sum);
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

// A batch of rows, on their way to their sketches.
class SketchedRows {
 public:
  struct Row : RowSketch {
    std::span<const float> values;
  };

  explicit SketchedRows(const Screen& screen)
      : screen_(screen),
        axes_(screen.axes.rows() * panel_width),
        directions_(screen.is_angle ? batch_rows : 0, screen.origin.size()),
        vector_(1, whole_panels(screen.terms())),
        codes_(batch_rows, vector_.columns()),
        sketches_(batch_rows, axes_ + panel_width),
        sketch_codes_(batch_rows, sketches_.columns()) {}

  const Row& operator[](std::size_t i) const { return rows_[i]; }
  const Matrix<std::int16_t>& codes() const { return axes_ > 0 ? sketch_codes_ : codes_; }

  // The most that rounding takes from a product of sketches, as a share of their lengths' product.
  float margin() const {
    if (axes_ == 0) return 2.1F * code_error(screen_.terms());
    return 1.2F * (code_error(screen_.terms()) + screen_.axes_error) + 2.1F * code_error(axes_ + 1);
  }

  // Returns how many sketches it had to make.
  std::size_t fill(const Samples& samples, std::span<const std::size_t> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows_[i].values =
          screen_.is_angle ? direction(i, samples.row(rows[i])) : samples.row(rows[i]);
    }
    KeptSketches* const kept = screen_.kept;
    const auto is_kept = [&](std::size_t row) { return kept && kept->rows[row].scale > 0; };
    if (std::ranges::all_of(rows, is_kept)) {
      for (std::size_t i = 0; const std::size_t row : rows) {
        std::ranges::copy(kept->codes.row(row), sketch_codes_.row(i).begin());
        static_cast<RowSketch&>(rows_[i++]) = kept->rows[row];
      }
      return 0;
    }
    for (std::size_t i = 0; i < rows.size(); ++i) encode_row(i);
    if (axes_ > 0) sketch(rows.size());
    for (std::size_t i = 0; kept && i < rows.size(); ++i) {
      std::copy_n(sketch_codes_.row(i).begin(), kept->codes.columns(),
                  kept->codes.row(rows[i]).begin());
      kept->rows[rows[i]] = static_cast<const RowSketch&>(rows_[i]);
    }
    return rows.size();
  }

 private:
  std::span<const float> direction(std::size_t i, std::span<const float> row) {
    std::ranges::copy(row, vector_.values().begin());
    const float scale = 1 / length_of(vector_.values());
    float* const to = directions_.row(i).data();
    for (std::size_t k = 0; k < row.size(); ++k) to[k] = scale * row[k];
    return directions_.row(i);
  }

  void encode_row(std::size_t i) {
    const std::span<const float> row = rows_[i].values;
    const std::size_t columns = row.size();
    float* const y = vector_.values().data();
    const float* const origin = screen_.origin.data();
    for (std::size_t k = 0; k < columns; ++k) y[k] = row[k] - origin[k];
    float known_length = 0;
    if (screen_.masked) {
      std::fill_n(y + columns, columns, 0.0F);
      for (std::size_t k = 0; k < columns; ++k) y[k] = std::isnan(y[k]) ? 0 : y[k];
      known_length = length_of(vector_.values().first(whole_panels(columns)));
      const float weight = screen_.missing_weight;
      for (std::size_t k = 0; k < columns; ++k) y[columns + k] = std::isnan(row[k]) ? weight : 0;
    }
    const float length = encode(vector_.values(), codes_.row(i).data());
    if (!screen_.masked) known_length = length;
    rows_[i] = {{known_length * known_length - least_square, length / (code_length * code_length),
                 length, length},
                row};
  }

  // The rest is rounded up, which only lowers the bounds.
  void sketch(std::size_t rows) {
    const Floats scale = hn::Set(floats, 1 / (code_length * code_length));
    multiply(codes_, rows, screen_.axes,
             [&](std::size_t i, std::size_t axis, Floats products)
                 HWY_ATTR { hn::StoreU(hn::Mul(products, scale), floats, &sketches_(i, axis)); });
    const float whole = 1 + code_error(screen_.terms());
    for (std::size_t i = 0; i < rows; ++i) {
      const float along = length_of(sketches_.row(i).first(axes_));
      sketches_(i, axes_) =
          std::sqrt(std::max(0.0F, whole * whole - (1 - screen_.axes_error) * along * along));
      rows_[i].along *= along;
      rows_[i].rest *= sketches_(i, axes_);
      rows_[i].scale *= encode(sketches_.row(i), sketch_codes_.row(i).data());
    }
  }

  const Screen& screen_;
  std::size_t axes_;
  Row rows_[batch_rows];
  Matrix<float> directions_;
  Matrix<float> vector_;
  Matrix<std::int16_t> codes_;
  Matrix<float> sketches_;
  Matrix<std::int16_t> sketch_codes_;
};

// The true distances from one row to the units that could be its nearest.
class Race {
 public:
  Race(const Prototypes& prototypes, bool masked, std::size_t ranks)
      : prototypes_(prototypes), masked_(masked), ranks_(ranks) {}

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
    const float rounding = sum_rounding(prototypes_.columns() / lanes) + tie_;
    const float to_beat = podium_.places[ranks_ - 1].first * (1 + rounding);
    limit_ = std::min(limit_, (to_beat - row_->square * (1 - rounding)) / 2 + least_square);
  }

  Podium finish() {
    const auto close_to = [&](std::size_t rank) { return podium_.places[rank].first * (1 + tie_); };
    const auto is_close = [&](const Measured& each) { return each.first <= close_to(ranks_ - 1); };
    const bool is_clear = podium_.places[1].first > close_to(0) &&
                          (ranks_ == 1 || std::ranges::count_if(measured_, is_close) == 2);
    if (is_clear) return podium_;
    Podium again;
    for (const Measured& each : measured_) {
      if (!is_close(each)) continue;
      again.meet({square_in_order(row_->values, prototypes_.row(each.second).data()), each.second});
      pairs_ += 8;
    }
    return again;
  }

 private:
  const Prototypes& prototypes_;
  bool masked_;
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

class Sieve {
 public:
  Sieve(const Screen& screen, const Prototypes& prototypes, std::size_t ranks)
      : screen_(screen),
        rows_(screen),
        race_(prototypes, screen.masked, ranks),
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
