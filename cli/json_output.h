// What --json prints. It is apart from print.h because the JSON library is slow to compile.
#pragma once

#include <nlohmann/json.hpp>

#include "tessom/search/errors.h"

namespace tessom::cli {

// NaN is printed as null.
using JsonObject = nlohmann::ordered_json;

void print_json(const JsonObject& json);
void add_errors(const Errors& errors, JsonObject& json);

}  // namespace tessom::cli
