// Names for the values of an option. An enum takes part by having TESSOM_NAMES beside it, which
// lists them in the order of its values and defines `names(Enum)`.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace tessom {

using Names = std::span<const std::string_view>;

#define TESSOM_NAMES(Enum, ...)                                                 \
  inline Names names(Enum /*tag*/) {                                            \
    static constexpr auto all = std::to_array<std::string_view>({__VA_ARGS__}); \
    return all;                                                                 \
  }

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
