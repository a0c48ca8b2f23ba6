// Fields as a model file keeps them, and as processes tell them to one another.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "tessom/table/fields.h"

namespace tessom {

std::string fields_json(const Fields& fields);

// Throws unless the grids make sense.
std::shared_ptr<const Fields> fields_from_json(std::string_view text);

}  // namespace tessom
