#include "command.h"

#include <cctype>

namespace tessom::cli {

bool is_argument(std::string_view id) {
  return !id.empty() && std::isupper(static_cast<unsigned char>(id[0])) != 0;
}

std::string as_flag(std::string_view id, std::string_view value) {
  if (id == "data") return "DATA, after the model";
  if (id == "inspect") return "`tessom inspect`";
  if (is_argument(id)) return std::string(id);
  // A code for missing values is often negative, and would then pass for an option.
  const char* const joint = id == "missing" ? "=" : " ";
  return "--" + std::string(id) + (value.empty() ? "" : joint) + std::string(value);
}

}  // namespace tessom::cli
