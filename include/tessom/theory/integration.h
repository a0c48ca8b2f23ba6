// Integration by quantization: E g(X) is about Σ p_i·g(m_i), over a quantizer's points and the
// probabilities of their cells.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tessom/theory/quantizer.h"

namespace tessom::theory {

// The product of the coordinates' cosines; the squared length; and 1 where the first coordinate is
// below `step_edge` and 0 elsewhere, which is not smooth.
enum class Integrand : std::uint8_t { cosine, square, step };
inline constexpr double step_edge = 0.7;
TESSOM_NAMES(Integrand, "cosine", "square", "step")

struct Integral {
  Integrand integrand = Integrand::cosine;
  Density density = Density::uniform;
  std::size_t dimensions = 2;
};

// By quadrature along one axis at a time.
double exact_value(const Integral& wanted);

double quantized_value(Integrand integrand, const Quantizer& quantizer);

// The root mean square error of the mean over `points` random inputs.
double monte_carlo_error(const Integral& wanted, std::size_t points, std::size_t runs,
                         const Effort& effort);

}  // namespace tessom::theory
