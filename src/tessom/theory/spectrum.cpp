#include "tessom/theory/spectrum.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <utility>

#include "tessom/core/fail.h"

namespace tessom::theory {

std::vector<std::complex<double>> eigenvalues(const Matrix<double>& square) {
  const auto size = static_cast<Eigen::Index>(square.rows());
  // This reads the transpose, which has the same eigenvalues.
  const Eigen::MatrixXd matrix = Eigen::MatrixXd::Map(square.values().data(), size, size);
  const Eigen::EigenSolver<Eigen::MatrixXd> solver(matrix, false);
  if (solver.info() != Eigen::Success) fail("the eigenvalues of {} units did not converge", size);
  std::vector<std::complex<double>> values(solver.eigenvalues().begin(),
                                           solver.eigenvalues().end());
  std::ranges::sort(values, std::greater(),
                    [](std::complex<double> z) { return std::pair(z.real(), z.imag()); });
  return values;
}

}  // namespace tessom::theory
