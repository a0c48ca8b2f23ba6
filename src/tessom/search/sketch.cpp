#include "tessom/search/sketch.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/parallel.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/random.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/sketch.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

// Long sums are added up in parts of this length, which bounds their rounding.
constexpr std::size_t part_length = 128;

template <std::size_t rows, std::size_t vectors>
HWY_INLINE void multiply_tile(const float* left, std::size_t row_step, std::size_t term_step,
                              std::size_t terms, const float* right, std::size_t width,
                              float* product) {
  Floats sums[rows][vectors];
  TESSOM_UNROLL for (auto& of_row : sums) {
    TESSOM_UNROLL for (Floats& sum : of_row) sum = hn::Zero(floats);
  }
  for (std::size_t k = 0; k < terms; ++k) {
    TESSOM_UNROLL for (std::size_t r = 0; r < rows; ++r) {
      const Floats x = hn::Set(floats, left[r * row_step + k * term_step]);
      TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
        sums[r][v] = hn::MulAdd(x, hn::LoadU(floats, right + k * width + v * lanes), sums[r][v]);
      }
    }
  }
  TESSOM_UNROLL for (std::size_t r = 0; r < rows; ++r) {
    TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
      float* const to = product + r * width + v * lanes;
      hn::StoreU(hn::Add(hn::LoadU(floats, to), sums[r][v]), floats, to);
    }
  }
}

HWY_INLINE float squared_length(const float* values, std::size_t count) {
  Floats squares = hn::Zero(floats);
  std::size_t k = 0;
  for (; k + lanes <= count; k += lanes) {
    const Floats x = hn::LoadU(floats, values + k);
    squares = hn::MulAdd(x, x, squares);
  }
  float square = sum_of(squares);
  for (; k < count; ++k) square += values[k] * values[k];
  return square;
}

}  // namespace

// product = L·right, where L(r, k) is left[r·row_step + k·term_step]. The width of `right` must be
// a multiple of 16.
void multiply(const float* left, std::size_t row_step, std::size_t term_step,
              const Matrix<float>& right, std::span<float> product) {
  constexpr std::size_t vectors = lanes == 16 ? 1 : 2;
  constexpr std::size_t tile_rows = 12 / vectors;
  const std::size_t width = right.columns();
  const std::size_t rows = product.size() / width;
  std::ranges::fill(product, 0.0F);
  for (std::size_t k = 0; k < right.rows(); k += part_length) {
    const std::size_t terms = std::min(part_length, right.rows() - k);
    for (std::size_t column = 0; column < width; column += vectors * lanes) {
      const float* const part = &right.row(k)[column];
      std::size_t row = 0;
      for (; row + tile_rows <= rows; row += tile_rows) {
        multiply_tile<tile_rows, vectors>(left + row * row_step + k * term_step, row_step,
                                          term_step, terms, part, width,
                                          &product[row * width + column]);
      }
      for (; row < rows; ++row) {
        multiply_tile<1, vectors>(left + row * row_step + k * term_step, row_step, term_step, terms,
                                  part, width, &product[row * width + column]);
      }
    }
  }
}

// The last number is rounded up by `margin` of the squared length: too long a remainder only brings
// sketches closer, while one that had cancelled to nothing would part them.
void sketch_points(std::span<const float> points, std::span<const float> origin,
                   const Matrix<float>& axes, float margin, std::span<float> sketches) {
  constexpr std::size_t batch = 24;
  const std::size_t columns = origin.size();
  const std::size_t width = axes.columns();
  const std::size_t rows = points.size() / columns;
  Matrix<float> centred(batch, columns);
  for (std::size_t first = 0; first < rows; first += batch) {
    const std::size_t count = std::min(batch, rows - first);
    for (std::size_t i = 0; i < count; ++i) {
      const float* const point = &points[(first + i) * columns];
      float* const offset = centred.row(i).data();
      for (std::size_t k = 0; k < columns; ++k) offset[k] = point[k] - origin[k];
    }
    multiply(centred.values().data(), columns, 1, axes,
             sketches.subspan(first * width, count * width));
    for (std::size_t i = 0; i < count; ++i) {
      float* const sketch = &sketches[(first + i) * width];
      float square = 0;
      for (std::size_t k = 0; k < columns; k += part_length) {
        square += squared_length(&centred(i, k), std::min(part_length, columns - k));
      }
      const float left_out = square * (1 + margin) - squared_length(sketch, width);
      sketch[width - 1] = std::sqrt(std::max(0.0F, left_out) + least_square);
    }
  }
}

// The most that rounding changes a product of two sketches, as a share of their lengths' product.
float product_rounding(std::size_t columns, std::size_t width) {
  const auto additions = static_cast<float>(part_length + divide_up(columns, part_length) + 4);
  return (std::sqrt(static_cast<float>(width)) + 2) * additions *
         std::numeric_limits<float>::epsilon();
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(multiply);
HWY_EXPORT(sketch_points);
HWY_EXPORT(product_rounding);

namespace {

Matrix<float> times(const Matrix<float>& left, bool transposed, const Matrix<float>& right,
                    std::size_t threads) {
  Matrix<float> product(transposed ? left.columns() : left.rows(), right.columns());
  const std::size_t row_step = transposed ? 1 : left.columns();
  const std::size_t term_step = transposed ? left.columns() : 1;
  parallel_for(product.rows(), 48, threads, [&](std::size_t first, std::size_t last) {
    HWY_DYNAMIC_DISPATCH(multiply)
    (&left.values()[first * row_step], row_step, term_step, right,
     product.values().first(last * right.columns()).subspan(first * right.columns()));
  });
  return product;
}

}  // namespace

std::size_t sketch_width(std::size_t columns) {
  return columns < 144 ? 0 : std::min<std::size_t>((columns / 4 - 4) / 16 * 16, 64);
}

Sketcher::Sketcher(const Samples& samples, std::size_t threads)
    : axes_(samples.columns(), sketch_width(samples.columns())) {
  const std::vector<std::size_t> rows =
      spread_rows(samples, std::clamp<std::size_t>(samples.rows() / 8, 1, 2048));
  const std::vector<double> mean = mean_of(samples, rows);
  origin_.assign(mean.begin(), mean.end());
  Matrix<float> sample(std::max<std::size_t>(rows.size(), 1), samples.columns());
  parallel_for(rows.size(), 64, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      std::ranges::transform(samples.row(rows[i]), origin_, sample.row(i).begin(),
                             [](float x, float centre) { return std::isnan(x) ? 0 : x - centre; });
    }
  });

  // Subspace iteration. The axes need not be the best ones, only orthonormal.
  Random random(0);
  Matrix<float> scores(sample.rows(), axes_.columns());
  for (float& score : scores.values()) score = static_cast<float>(random.uniform() - 0.5);
  for (int pass = 0; pass < 2; ++pass) {
    if (pass > 0) scores = times(sample, false, axes_, threads);
    axes_ = orthonormal_columns(times(sample, true, scores, threads));
  }
  for (std::size_t k = 0; k < axes_.rows(); ++k) axes_.row(k).back() = 0;
}

void Sketcher::sketch(std::span<const float> points, std::span<float> sketches,
                      std::size_t threads) const {
  const std::size_t columns = axes_.rows();
  const std::size_t width = axes_.columns();
  const float margin = HWY_DYNAMIC_DISPATCH(product_rounding)(columns, width);
  const std::size_t rows = points.size() / columns;
  const std::size_t grain = 48 * std::min<std::size_t>(divide_up(rows, 2048), 16);
  parallel_for(rows, grain, threads, [&](std::size_t first, std::size_t last) {
    HWY_DYNAMIC_DISPATCH(sketch_points)
    (points.first(last * columns).subspan(first * columns), origin_, axes_, margin,
     sketches.first(last * width).subspan(first * width));
  });
}

// The squared distance between sketches is too long by at most 3·e·(|x|² + |w|²), and
// |w|² ≤ 2|x|² + 2|x - w|². The true distance is a float sum too.
float Sketcher::rounding() const {
  return 9 * HWY_DYNAMIC_DISPATCH(product_rounding)(axes_.rows(), axes_.columns()) +
         static_cast<float>(axes_.rows()) * std::numeric_limits<float>::epsilon() / 8;
}

}  // namespace tessom
#endif
