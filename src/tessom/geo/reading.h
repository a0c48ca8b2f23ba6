// What the readers of regions share. Private to the library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tessom::geo {

void check_bytes(std::uint64_t bytes);
void check_vertices(std::size_t vertices);
void check_nesting(std::size_t depth);

// Without a byte order mark and the blanks at the start.
std::string_view without_preamble(std::string_view text);

// Whether a name that ends in an EPSG code, such as "urn:ogc:def:crs:EPSG::27700", is surely not in
// degrees. A system that this misses is still caught by the size of its coordinates.
bool is_projected_code(std::string_view name);

}  // namespace tessom::geo
