// Which columns of numbers are not features: ids, and labels such as a class.
#pragma once

#include <cstdint>

#include "tessom/table/table.h"

namespace tessom {

// Sets the roles that the columns' names and whole numbers show.
void guess_roles(Table& table);

// Its sum over the rows is WholeNumbers::hash.
std::uint64_t hash_of_whole(double value);

}  // namespace tessom
