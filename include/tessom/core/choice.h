// Names for the values of an option. An enum takes part by having `names(Enum)` beside it, which
// lists them in the order of its values.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace tessom {

using Names = std::span<const std::string_view>;

std::size_t index_of_choice(Names names, std::string_view name, std::string_view option);

template <class Enum>
std::string_view name_of(Enum value) {
  return names(value)[static_cast<std::size_t>(value)];
}

// Throws an error that names `option` and lists the choices.
template <class Enum>
Enum choice_named(std::string_view name, std::string_view option) {
  return static_cast<Enum>(index_of_choice(names(Enum{}), name, option));
}

}  // namespace tessom
