#include "tessom/geo/reading.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geo/region_file.h"

namespace tessom::geo {

void check_bytes(std::uint64_t bytes) {
  if (bytes > largest_region_file) {
    fail("it is over the limit of {} MiB; clip or simplify it", largest_region_file >> 20U);
  }
}

void check_vertices(std::size_t vertices) {
  if (vertices > most_region_vertices) {
    fail("it is over the limit of {} vertices; clip or simplify it", most_region_vertices);
  }
}

void check_nesting(std::size_t depth) {
  if (depth > deepest_region_nesting) {
    fail("its brackets are nested over {} deep", deepest_region_nesting);
  }
}

std::string_view without_preamble(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

bool is_projected_code(std::string_view name) {
  const double code =
      parse_number(name.substr(name.find_last_not_of("0123456789") + 1)).value_or(0);
  // Systems in degrees are from 4000 to 4999, among the newer mixed codes, or ESRI's from 104000.
  const bool is_early = code >= 2000 && code < 3800;
  const bool is_web_mercator = code == 3857 || code == 900913 || code == 102100;
  return is_early || is_web_mercator || (code >= 21000 && code < 33000);
}

}  // namespace tessom::geo
