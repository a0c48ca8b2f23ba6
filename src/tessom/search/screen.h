// The pruned Euclidean kernel for long rows. Every unit gets a lower bound on its distance, from a
// short product of 16-bit integers, and only the few that could win get their true distance.
//
// With y and v for a row and a prototype less the origin, |y - v|²/2 = |y|²/2 + |v|²/2 - y·v. A map
// is smooth, so its prototypes lie near a few axes P even when the rows do not, and
// y·v ≤ Py·Pv + |rest of y|·|rest of v|. That is the product of their *sketches*.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tessom/search/block_search.h"

namespace tessom {

inline constexpr std::size_t panel_width = 16;

constexpr std::size_t whole_panels(std::size_t count) {
  return (count + panel_width - 1) / panel_width * panel_width;
}

// Vectors that are scaled to one length and rounded to integers. A row holds `panel_width` of them,
// and each of its numbers is two neighbouring entries of one vector.
using Panels = Matrix<std::int32_t>;

struct Sketches {
  Panels panels;
  std::vector<float> lengths;
  std::vector<float> biases;  // |v|²/2, and infinite in the places that fill up the last panel.
};

// A ball around each panel of units, along the axes. A row skips those that are too far from it.
struct Balls {
  Sketches centres;
  std::vector<float> radii;  // This and the next two are the greatest of a ball's units,
  std::vector<float> rests;
  std::vector<float> lengths;
  std::vector<float> floors;  // and this is their least |v|² - |Pv|².
};

// What the bounds need of a row, besides its code.
struct RowSketch {
  float square = 0;  // |y|²
  float scale = 0;   // From a product of codes to that of the sketch with a unit vector. Never 0.
  float along = 0;   // The lengths of the sketch's two parts.
  float rest = 0;
};

// The rows' sketches from one search. They serve the next too, while their axes fit the map.
struct KeptSketches {
  std::vector<float> origin;
  float missing_weight = 1;
  Panels axes;
  double work = 0;  // For a row, when they were made.
  Matrix<std::int16_t> codes;
  std::vector<RowSketch> rows;  // Each is filled when the row is first screened.
};

// The most that they take for a row: a quarter of its own size.
constexpr std::size_t kept_sketch_bytes(std::size_t columns) {
  return columns <= 128 ? 0 : std::min<std::size_t>(columns, 320);
}

struct Screen {
  bool is_angle = false;  // Rows are scaled to length 1.
  // A missing value takes its v²/2 out of the sum. That is a product too, so each vector gets a
  // second half: `missing_weight` where a row is missing, and v²/2 over that for a prototype.
  bool masked = false;
  float missing_weight = 1;
  std::vector<float> origin = {};

  Panels axes = {};              // Without any, a vector is its own sketch.
  float axes_error = 0;          // The most that they are from orthonormal.
  std::vector<Unit> units = {};  // In the order of their sketches.
  Sketches sketches = {};
  std::optional<Balls> balls = {};
  double work = 0;  // For one row.
  KeptSketches* kept = nullptr;

  std::size_t terms() const { return origin.size() * (masked ? 2 : 1); }
};

struct ScreenOptions {
  const Prototypes& prototypes;
  bool is_angle;
  const Samples& like;  // It is tried on a few of these,
  std::size_t rows;     // and built for so many.
  std::size_t ranks;
  double whole_work;  // To beat, for a row without missing values and with.
  double masked_work;
  std::size_t threads;
  KeptSketches* kept;  // If the rows that it is `like` are searched again and again.
};

// With as many axes as make it fastest. Nothing if it would not pay.
std::optional<Screen> screen_for(const ScreenOptions& options);

// Returns the work that it counted. `runners_up` may be empty.
double search_by_screen(const Screen& screen, const Prototypes& prototypes, const Samples& samples,
                        const RowList& rows, std::span<Unit> winners, std::span<Unit> runners_up);

// The work for a row, apart from its true distances. A vector has `terms` numbers.
double screening_work(std::size_t terms, std::size_t axes, std::size_t units);

// The part of that which goes on making the row's sketch.
double sketching_work(std::size_t terms, std::size_t axes);

// Those rows of `vectors`, which are padded to whole panels, cut to `width` numbers.
Sketches sketches_of(const Matrix<float>& vectors, std::span<const Unit> order, std::size_t width,
                     std::span<const float> biases);

// The length that vectors are scaled to. The product of two fits in 32 bits.
inline constexpr float code_length = 32760;

// The most that rounding changes a sum over so many columns, as a share of its terms.
constexpr float sum_rounding(std::size_t columns) {
  return static_cast<float>(columns + 64) * 0x1p-24F;
}

}  // namespace tessom
