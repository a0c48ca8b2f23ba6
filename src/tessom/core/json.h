// JSON from a file that may be anything. Private to the library.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace tessom {

using Json = nlohmann::json;

// Refuses deep nesting first, since each level costs far more memory than its one bracket.
Json parse_json(std::string_view text);

}  // namespace tessom
