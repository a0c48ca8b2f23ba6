#include "tessom/core/choice.h"

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {

std::size_t index_of_choice(Names names, std::string_view name, std::string_view option) {
  const std::string wanted = folded(name);
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == wanted) return index;
  }
  fail("{} cannot be {}; choose one of {}", option, quote(name),
       joined({names.begin(), names.end()}));
}

}  // namespace tessom
