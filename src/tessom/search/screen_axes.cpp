#include "tessom/search/screen_axes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/search/matrix_product.h"

namespace tessom {
namespace {

constexpr std::size_t most_vectors_for_directions = 1024;

template <class Number>
void append_rows(const Matrix<Number>& more, Matrix<Number>& matrix) {
  auto both = Matrix<Number>::unfilled(matrix.rows() + more.rows(), more.columns());
  std::ranges::copy(more.values(), std::ranges::copy(matrix.values(), both.values().begin()).out);
  matrix = std::move(both);
}

// Each call for other `first` numbers gives other rows, spread evenly.
Matrix<float> some_rows(const Matrix<float>& all, std::size_t first, std::size_t count) {
  std::vector<std::size_t> rows(count);
  for (std::size_t& row : rows) {
    const double turn = std::fmod(std::numbers::phi * static_cast<double>(++first), 1);
    row = static_cast<std::size_t>(turn * static_cast<double>(all.rows()));
  }
  return rows_at(all, rows);
}

}  // namespace

ScreenAxes::ScreenAxes(Matrix<float> vectors, std::size_t terms, std::size_t threads)
    : rests_(std::move(vectors)), terms_(terms), threads_(threads) {}

// One step of power iteration, from the rests of a few vectors.
Matrix<float> ScreenAxes::next_directions() const {
  Matrix<float> sampled;
  if (rests_.rows() > 2 * most_vectors_for_directions) {
    sampled = some_rows(rests_, count(), most_vectors_for_directions);
  }
  const Matrix<float>& rests = sampled.rows() > 0 ? sampled : rests_;
  Matrix<float> start = some_rows(rests, count(), panel_width);
  make_rows_orthonormal(start, 0);
  Matrix<float> scores = transposed(product(rests, Transposed::no, transposed(start), threads_));
  make_rows_orthonormal(scores, 0);
  return transposed(product(rests, Transposed::yes, transposed(scores), threads_));
}

void ScreenAxes::add_panel() {
  Matrix<float> all = axes_;
  append_rows(next_directions(), all);
  make_rows_orthonormal(all, count());
  std::vector<std::int32_t> codes(divide_up(terms_, 2) * panel_width);
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const auto code = [&](std::size_t k) {
      return static_cast<std::int16_t>(std::lrint(all(count() + i % panel_width, k) * code_length));
    };
    const std::size_t k = i / panel_width * 2;
    codes[i] = std::bit_cast<std::int32_t>(std::array{code(k), code(k + 1)});
  }
  add_panel(codes);
}

// The axes are what their integers say, so that rounding them costs no precision.
void ScreenAxes::add_panel(std::span<const std::int32_t> codes) {
  const std::size_t before = count();
  Panels more(1, codes.size());
  std::ranges::copy(codes, more.values().begin());
  append_rows(more, codes_);
  Matrix<float> panel(panel_width, rests_.columns());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    std::ranges::transform(std::bit_cast<std::array<std::int16_t, 2>>(codes[i]),
                           &panel(i % panel_width, i / panel_width * 2),
                           [](float code) { return code / code_length; });
  }
  append_rows(panel, axes_);
  const Matrix<float> upright = transposed(panel);

  const Matrix<float> products = product(axes_, Transposed::no, upright, threads_);
  for (std::size_t axis = 0; axis < count(); ++axis) {
    for (std::size_t k = 0; k < panel_width; ++k) {
      const double entry = products(axis, k);  // An axis of zeros does no harm.
      const double error = axis == before + k && entry != 0 ? entry - 1 : entry;
      error_squares_ += (axis < before ? 2 : 1) * error * error;
    }
  }

  places_.push_back(product(rests_, Transposed::no, upright, threads_));
  for (float& entry : panel.values()) entry = -entry;
  add_product(places_.back(), Transposed::no, panel, rests_, threads_);
}

// The second term is for the rounding in the products above.
float ScreenAxes::error() const {
  return static_cast<float>(std::sqrt(error_squares_)) +
         std::sqrt(static_cast<float>(count())) *
             sum_rounding(product_part + terms_ / product_part);
}

Matrix<float> ScreenAxes::sketches() const {
  Matrix<float> all(rests_.rows(), count() + panel_width);
  parallel_for(all.rows(), grain_for(2 * terms_), threads_, [&](auto first, auto last) {
    for (std::size_t row = first; row < last; ++row) {
      auto next = all.row(row).begin();
      for (const Matrix<float>& some : places_) next = std::ranges::copy(some.row(row), next).out;
      const float square = dot(rests_.row(row), rests_.row(row));
      *next = std::sqrt(square * (1 + sum_rounding(terms_)) + 1e-30F);
    }
  });
  return all;
}

}  // namespace tessom
