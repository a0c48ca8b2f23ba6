// The named densities of the inputs. In several dimensions the coordinates are independent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/core/matrix.h"
#include "tessom/core/random.h"

namespace tessom::theory {

// 1 and 2x on [0, 1]; the standard normal; and exp(-x) from 0 on.
enum class Density : std::uint8_t { uniform, linear, normal, exponential };
TESSOM_NAMES(Density, "uniform", "linear", "normal", "exponential")

struct Interval {
  double from = 0;
  double to = 0;
};

// An endless tail is cut where less than 1e-40 remains.
Interval support(Density density);

double density_at(Density density, double x);
double cumulative(Density density, double x);

// The quantile of the density that is proportional to f^power, for a share above 0 and below 1.
double quantile(Density density, double share, double power = 1);

// The quantiles in the middle of `count` equal shares.
std::vector<double> even_quantiles(Density density, std::size_t count, double power = 1);

double draw(Density density, Random& random);

// ∫ g·f over the interval, for a smooth g.
double integral(Density density, Interval interval, const std::function<double(double)>& g);

// The first points of Sobol's sequence in the open unit cube, with their digits flipped at random.
Matrix<double> even_shares(std::size_t count, std::size_t dimensions, Random& random);

}  // namespace tessom::theory
