#include "tessom/core/version.h"

namespace tessom {

std::string_view version() {
  return TESSOM_VERSION;
}

}  // namespace tessom
