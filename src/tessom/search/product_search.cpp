// The fused product-and-minimum kernel. |x - w|²/2 = |x|²/2 + (|w|²/2 - x·w), and the first term
// is the same for every unit.
#include <numeric>

#include "tessom/search/block_search.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/product_search.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/row_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

constexpr std::size_t tile_units = 6;

template <std::size_t units>
HWY_INLINE void score_tile(const RowBlock& block, const ProductForm& form, std::size_t first_unit,
                           Leaders& leaders) {
  const std::size_t columns = block.columns();
  const float* const vectors = form.vectors.row(first_unit).data();
  Floats scores[units][block_vectors];
  TESSOM_UNROLL for (std::size_t u = 0; u < units; ++u) {
    TESSOM_UNROLL for (Floats& score : scores[u]) {
      score = hn::Set(floats, form.biases[first_unit + u]);
    }
  }
  for (std::size_t k = 0; k < columns; ++k) {
    Floats x[block_vectors];
    TESSOM_UNROLL for (std::size_t v = 0; v < block_vectors; ++v) x[v] = block.load(k, v);
    TESSOM_UNROLL for (std::size_t u = 0; u < units; ++u) {
      const Floats w = hn::Set(floats, vectors[u * columns + k]);
      TESSOM_UNROLL for (std::size_t v = 0; v < block_vectors; ++v) {
        scores[u][v] = hn::NegMulAdd(x[v], w, scores[u][v]);
      }
    }
  }
  leaders.meet<Tracked::lead>(first_unit, scores);
}

// The lead that rounding could have made up in each lane. Errors add like a random walk, each
// step a share of the largest partial sum. A rival of the winner has |w| ≤ |x| + distance, which
// keeps that sum within a small multiple of |x|² + distance².
void doubtful_leads(const RowBlock& block, Metric metric, const Leaders& leaders, float* leads) {
  const Floats rounding = hn::Set(floats, (2 + std::sqrt(static_cast<float>(block.columns()))) *
                                              std::numeric_limits<float>::epsilon());
  for (std::size_t v = 0; v < block_vectors; ++v) {
    const Floats square = block.squared_lengths(v);
    const Floats best = hn::Load(floats, leaders.best + v * lanes);
    const Floats size = metric == Metric::cosine
                            ? hn::Mul(hn::Set(floats, 2), hn::Sqrt(square))
                            : hn::MulAdd(hn::Set(floats, 3), square, hn::Add(best, best));
    hn::Store(hn::Mul(rounding, size), floats, leads + v * lanes);
  }
}

}  // namespace

RowList search_by_products(const Samples& samples, const RowList& rows, const ProductForm& form,
                           std::span<Unit> winners) {
  RowList too_close;
  RowBlock block(samples.columns());
  const std::size_t units = form.biases.size();
  for (std::size_t first = 0; first < rows.size(); first += block_rows) {
    const auto members = block_at(rows, first);
    block.fill(samples.values().data(), members);
    Leaders leaders;
    std::size_t unit = 0;
    for (; unit + tile_units <= units; unit += tile_units) {
      score_tile<tile_units>(block, form, unit, leaders);
    }
    for (; unit < units; ++unit) score_tile<1>(block, form, unit, leaders);

    HWY_ALIGN float doubtful[block_rows];
    doubtful_leads(block, form.metric, leaders, doubtful);
    for (std::size_t lane = 0; lane < members.size(); ++lane) {
      winners[members[lane]] = static_cast<Unit>(leaders.best_unit[lane]);
      if (leaders.second[lane] - leaders.best[lane] <= doubtful[lane]) {
        too_close.push_back(members[lane]);
      }
    }
  }
  return too_close;
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(search_by_products);

RowList search_by_products(const Samples& samples, const RowList& rows, const ProductForm& form,
                           std::span<Unit> winners) {
  if (rows.empty()) return {};
  return HWY_DYNAMIC_DISPATCH(search_by_products)(samples, rows, form, winners);
}

namespace {

double squared_length(std::span<const float> vector) {
  return std::transform_reduce(vector.begin(), vector.end(), 0.0, std::plus(),
                               [](double w) { return w * w; });
}

}  // namespace

Prototypes directions_of(Prototypes prototypes) {
  for (std::size_t unit = 0; unit < prototypes.rows(); ++unit) {
    const double square = squared_length(prototypes.row(unit));
    const double scale = square > 0 ? 1 / std::sqrt(square) : 0;
    for (float& w : prototypes.row(unit)) w = static_cast<float>(w * scale);
  }
  return prototypes;
}

std::optional<ProductForm> product_form(const Prototypes& prototypes, Metric metric) {
  constexpr std::size_t fewest_columns = 5;
  std::vector<float> biases(prototypes.rows());
  if (metric == Metric::cosine) return ProductForm{metric, prototypes, biases};
  if (metric != Metric::euclidean || prototypes.columns() < fewest_columns) return std::nullopt;
  for (std::size_t unit = 0; unit < prototypes.rows(); ++unit) {
    biases[unit] = static_cast<float>(squared_length(prototypes.row(unit)) / 2);
  }
  return ProductForm{metric, prototypes, std::move(biases)};
}

}  // namespace tessom
#endif
