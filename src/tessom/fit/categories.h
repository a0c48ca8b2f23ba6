// Maps of categorical data (Cottrell, Ibbou and Letrémy 2004). Whatever the method, the map keeps
// its prototypes among the table's rows, so rows are placed, scored and clustered as on any map.
#pragma once

#include "tessom/fit/fit_options.h"
#include "tessom/geometry/geometry.h"

namespace tessom {

// The two steps of a fit that `options.method` takes in its own way.
class CategoryMethod {
 public:
  // Borrows the options. Throws for one that the method cannot take.
  explicit CategoryMethod(const FitOptions& options);

  Setup set_up(const Table& table, std::vector<std::string>& notes);
  Fit train(Dataset& rows, Preparation preparation) const;

 private:
  const FitOptions* options_;
  std::vector<double> row_shares_;  // Of a table of counts.
};

}  // namespace tessom
