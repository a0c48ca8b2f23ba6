#include "tessom/search/matrix_product.h"

#include <algorithm>

#include "tessom/core/parallel.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/matrix_product.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

// Entry (r, k) is first[r·row_step + k·term_step].
struct Strided {
  const float* first;
  std::size_t row_step;
  std::size_t term_step;
};

template <std::size_t rows, std::size_t vectors>
HWY_INLINE void multiply_tile(Strided left, std::size_t terms, const float* right,
                              std::size_t width, float* product) {
  Floats sums[rows][vectors];
  TESSOM_UNROLL for (auto& of_row : sums) {
    TESSOM_UNROLL for (Floats& sum : of_row) sum = hn::Zero(floats);
  }
  for (std::size_t k = 0; k < terms; ++k) {
    TESSOM_UNROLL for (std::size_t r = 0; r < rows; ++r) {
      const Floats x = hn::Set(floats, left.first[r * left.row_step + k * left.term_step]);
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

constexpr std::size_t scatter_tile = 3;

// At the edge of the matrix, the last row stands in for those beyond it.
HWY_INLINE void add_scatter_tile(const Matrix<float>& points, std::span<const float> weights,
                                 std::size_t first, std::size_t row, std::size_t column,
                                 Matrix<double>& scatter) {
  const float* lefts[scatter_tile];
  const float* rights[scatter_tile];
  Floats sums[scatter_tile][scatter_tile];
  TESSOM_UNROLL for (std::size_t r = 0; r < scatter_tile; ++r) {
    lefts[r] = &points.row(std::min(row + r, points.rows() - 1))[first];
    rights[r] = &points.row(std::min(column + r, points.rows() - 1))[first];
    TESSOM_UNROLL for (Floats& sum : sums[r]) sum = hn::Zero(floats);
  }
  for (std::size_t i = 0; i < weights.size(); i += lanes) {
    TESSOM_UNROLL for (std::size_t r = 0; r < scatter_tile; ++r) {
      const Floats left = hn::Mul(hn::LoadU(floats, lefts[r] + i), hn::LoadU(floats, &weights[i]));
      TESSOM_UNROLL for (std::size_t c = 0; c < scatter_tile; ++c) {
        sums[r][c] = hn::MulAdd(left, hn::LoadU(floats, rights[c] + i), sums[r][c]);
      }
    }
  }
  TESSOM_UNROLL for (std::size_t r = 0; r < scatter_tile; ++r) {
    TESSOM_UNROLL for (std::size_t c = 0; c < scatter_tile; ++c) {
      if (row + r >= points.rows() || column + c > row + r) continue;
      scatter(row + r, column + c) += sum_of(sums[r][c]);
    }
  }
}

// Forward substitution, in which each step is one row of `steps` times the point so far.
template <std::size_t vectors>
HWY_INLINE void whiten_tile(Matrix<float>& points, std::size_t first, const Matrix<float>& steps,
                            std::span<const double> direction, Matrix<float>& found) {
  const std::size_t width = points.columns();
  float* const tile = points.values().data() + first;
  float* const squares = &found(0, first);
  float* const along = &found(1, first);
  for (std::size_t k = 0; k < points.rows(); ++k) {
    const float* const step = steps.row(k).data();
    Floats sums[vectors];
    TESSOM_UNROLL for (Floats& sum : sums) sum = hn::Zero(floats);
    for (std::size_t j = 0; j <= k; ++j) {
      TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
        const Floats x = hn::LoadU(floats, tile + j * width + v * lanes);
        sums[v] = hn::MulAdd(hn::Set(floats, step[j]), x, sums[v]);
      }
    }
    const Floats towards = hn::Set(floats, static_cast<float>(direction[k]));
    TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
      const std::size_t at = v * lanes;
      hn::StoreU(sums[v], floats, tile + k * width + at);
      hn::StoreU(add_square(hn::LoadU(floats, squares + at), sums[v]), floats, squares + at);
      hn::StoreU(hn::MulAdd(sums[v], towards, hn::LoadU(floats, along + at)), floats, along + at);
    }
  }
}

}  // namespace

Matrix<double> scatter_of(const Matrix<float>& points, std::span<const float> weights) {
  constexpr std::size_t part = 2 * product_part;
  Matrix<double> scatter(points.rows(), points.rows());
  for (std::size_t first = 0; first < points.columns(); first += part) {
    const auto some = weights.subspan(first, std::min(part, points.columns() - first));
    for (std::size_t row = 0; row < points.rows(); row += scatter_tile) {
      for (std::size_t column = 0; column <= row; column += scatter_tile) {
        add_scatter_tile(points, some, first, row, column, scatter);
      }
    }
  }
  return scatter;
}

Matrix<float> whiten(Matrix<float>& points, const Matrix<double>& lower,
                     std::span<const double> direction) {
  auto steps = Matrix<float>::unfilled(lower.rows(), lower.rows());
  for (std::size_t k = 0; k < lower.rows(); ++k) {
    const double inverse = 1 / lower(k, k);
    for (std::size_t j = 0; j < k; ++j) steps(k, j) = static_cast<float>(-lower(k, j) * inverse);
    steps(k, k) = static_cast<float>(inverse);
  }
  Matrix<float> found(2, points.columns());
  std::size_t first = 0;
  for (; first + 8 * lanes <= points.columns(); first += 8 * lanes) {
    whiten_tile<8>(points, first, steps, direction, found);
  }
  for (; first < points.columns(); first += product_width) {
    whiten_tile<product_width / lanes>(points, first, steps, direction, found);
  }
  return found;
}

float dot(std::span<const float> a, std::span<const float> b) {
  Floats sums[2] = {hn::Zero(floats), hn::Zero(floats)};
  std::size_t k = 0;
  for (; k + 2 * lanes <= a.size(); k += 2 * lanes) {
    TESSOM_UNROLL for (std::size_t v = 0; v < 2; ++v) {
      const std::size_t at = k + v * lanes;
      sums[v] = hn::MulAdd(hn::LoadU(floats, &a[at]), hn::LoadU(floats, &b[at]), sums[v]);
    }
  }
  float sum = sum_of(hn::Add(sums[0], sums[1]));
  for (; k < a.size(); ++k) sum += a[k] * b[k];
  return sum;
}

void add_product_rows(const Matrix<float>& left, Transposed transposed, const Matrix<float>& right,
                      std::size_t first, std::size_t last, Matrix<float>& sum) {
  constexpr std::size_t vectors = lanes == 16 ? 1 : 2;
  constexpr std::size_t tile_rows = 12 / vectors;
  const std::size_t row_step = transposed == Transposed::yes ? 1 : left.columns();
  const std::size_t term_step = transposed == Transposed::yes ? left.columns() : 1;
  const std::size_t width = right.columns();
  for (std::size_t k = 0; k < right.rows(); k += product_part) {
    const std::size_t terms = std::min(product_part, right.rows() - k);
    for (std::size_t column = 0; column < width; column += vectors * lanes) {
      const float* const part = &right.row(k)[column];
      const auto from = [&](std::size_t row) {
        return Strided{&left.values()[row * row_step + k * term_step], row_step, term_step};
      };
      std::size_t row = first;
      for (; row + tile_rows <= last; row += tile_rows) {
        multiply_tile<tile_rows, vectors>(from(row), terms, part, width, &sum(row, column));
      }
      for (; row < last; ++row) {
        multiply_tile<1, vectors>(from(row), terms, part, width, &sum(row, column));
      }
    }
  }
}

void make_rows_orthonormal(Matrix<float>& rows, std::size_t first) {
  for (std::size_t index = first; index < rows.rows(); ++index) {
    const std::span<float> row = rows.row(index);
    // Its square could overflow.
    if (std::isinf(dot(row, row))) {
      for (float& entry : row) entry *= 0x1p-40F;
    }
    const float before = dot(row, row);
    float square = before;
    // Gram and Schmidt's process needs a second turn only where the first took most of the row.
    for (int turn = 0; turn == 0 || (turn == 1 && square < 1e-3F * before); ++turn) {
      for (std::size_t other = 0; other < index; ++other) {
        const std::span<const float> axis = rows.row(other);
        const float along = dot(row, axis);
        for (std::size_t k = 0; k < row.size(); ++k) row[k] -= along * axis[k];
      }
      square = dot(row, row);
    }
    const bool is_sound = square > least_square && square > 1e-10F * before;
    const float scale = 1 / std::sqrt(square);
    for (float& entry : row) entry = is_sound ? entry * scale : 0;
  }
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(dot);
HWY_EXPORT(add_product_rows);
HWY_EXPORT(scatter_of);
HWY_EXPORT(whiten);
HWY_EXPORT(make_rows_orthonormal);

float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot)(a, b);
}

void add_product(const Matrix<float>& left, Transposed turned, const Matrix<float>& right,
                 Matrix<float>& sum, std::size_t threads) {
  parallel_for(sum.rows(), 48, threads, [&](std::size_t first, std::size_t last) {
    HWY_DYNAMIC_DISPATCH(add_product_rows)(left, turned, right, first, last, sum);
  });
}

Matrix<float> product(const Matrix<float>& left, Transposed turned, const Matrix<float>& right,
                      std::size_t threads) {
  Matrix<float> sum(turned == Transposed::yes ? left.columns() : left.rows(), right.columns());
  add_product(left, turned, right, sum, threads);
  return sum;
}

Matrix<double> scatter_of(const Matrix<float>& points, std::span<const float> weights) {
  return HWY_DYNAMIC_DISPATCH(scatter_of)(points, weights);
}

Matrix<float> whiten(Matrix<float>& points, const Matrix<double>& lower,
                     std::span<const double> direction) {
  return HWY_DYNAMIC_DISPATCH(whiten)(points, lower, direction);
}

Matrix<float> transposed(const Matrix<float>& matrix) {
  auto turned = Matrix<float>::unfilled(matrix.columns(), matrix.rows());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t k = 0; k < matrix.columns(); ++k) turned(k, row) = matrix(row, k);
  }
  return turned;
}

void make_rows_orthonormal(Matrix<float>& rows, std::size_t first) {
  HWY_DYNAMIC_DISPATCH(make_rows_orthonormal)(rows, first);
}

}  // namespace tessom
#endif
