// The chance of a statistic at least as large as `x`, under the distributions that the tests need.
#pragma once

namespace tessom {

double normal_tail(double x);
double chi_squared_tail(double x, double degrees_of_freedom);
double student_tail(double x, double degrees_of_freedom);

}  // namespace tessom
