// The dense kernels behind nearest(). The two main ones keep a block of rows, one to a vector
// lane, against a few prototypes in registers, and never write a distance.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/samples.h"
#include "tessom/core/unit.h"
#include "tessom/search/metric.h"

namespace tessom {

using RowList = std::vector<std::size_t>;

// Kernels count their *work* in about the time of one lane of a multiply-add, so that the choice
// between them needs no clock.

// Every target's block divides this.
inline constexpr std::size_t most_block_rows = 64;

// Prototypes arranged so that the winner has the least score, bias - x·vector.
struct ProductForm {
  Metric metric;
  Matrix<float> vectors;
  std::vector<float> biases;
};

// Each scaled to length 1, unless it is 0.
Prototypes directions_of(Prototypes prototypes);

// Nothing for a metric that is not a product, or for rows so short that differences are as fast.
// For the cosine, the prototypes must have length 1.
std::optional<ProductForm> product_form(const Prototypes& prototypes, Metric metric);

// One multiply-add for each number, on rows without missing values. Products cancel, so it returns
// the rows whose two best scores are too close to call.
RowList search_by_products(const Samples& samples, const RowList& rows, const ProductForm& form,
                           std::span<Unit> winners);

// Euclidean, on rows without missing values, one at a time. It too returns those that are too close
// to call.
RowList search_lone_rows(const Samples& samples, const RowList& rows, const Prototypes& prototypes,
                         std::span<Unit> winners);

// Twice the arithmetic and no cancellation, for any metric. `runners_up` may be empty. For an angle
// without `has_missing`, no row may be 0, and the prototypes must have length 1.
void search_by_differences(const Samples& samples, const RowList& rows, bool has_missing,
                           const Prototypes& prototypes, Metric metric, std::span<Unit> winners,
                           std::span<Unit> runners_up);

}  // namespace tessom
