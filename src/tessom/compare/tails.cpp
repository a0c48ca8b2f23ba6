#include "tessom/compare/tails.h"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace tessom {

double normal_tail(double x) {
  return cdf(complement(boost::math::normal(), x));
}

double chi_squared_tail(double x, double degrees_of_freedom) {
  return cdf(complement(boost::math::chi_squared(degrees_of_freedom), x));
}

double student_tail(double x, double degrees_of_freedom) {
  return cdf(complement(boost::math::students_t(degrees_of_freedom), x));
}

}  // namespace tessom
