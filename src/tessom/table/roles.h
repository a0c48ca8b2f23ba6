// Which columns of numbers are not features: ids, and labels such as a class.
#pragma once

#include <cstdint>
#include <string_view>

#include "tessom/table/table.h"

namespace tessom {

// Sets the roles that the columns' names and whole numbers show.
void guess_roles(Table& table);

// Whether a column of numbers with this name could be taken for one.
bool is_named_as_id_or_label(std::string_view name);

// Its sum over the rows is WholeNumbers::hash.
std::uint64_t hash_of_whole(double value);

}  // namespace tessom
