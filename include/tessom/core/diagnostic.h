// An error or a note names an option by its id, as ⟦size⟧ or ⟦rule=online⟧. Each front end then
// writes the option as its own users type it.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace tessom {

// "⟦id⟧", for a message.
std::string option_name(std::string_view id);

// `value` is empty if the message gives none.
using OptionStyle = std::function<std::string(std::string_view id, std::string_view value)>;

// Leaves `text` as it is if `style` is empty.
std::string styled(std::string_view text, const OptionStyle& style);

}  // namespace tessom
