// The one exception that the library throws for bad input.
#pragma once

#include <stdexcept>

namespace tessom {

// Its message names the value, the cause and, where there is one, the way out.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tessom
