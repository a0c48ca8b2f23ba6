// A report's findings in words. All but the first two are pieces of HTML.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "tessom/cluster/findings.h"

namespace tessom {

// "344 rows form 3 stable groups", and the reasons.
std::string headline_of(const Map& map, const Findings& findings);
std::string reasons_of(const Map& map, const Findings& findings);

// Escaped, and isolated, so that a name written from right to left does not turn the sentence.
std::string users_text(std::string_view text, std::size_t most_letters = 60);

std::string clusters_html(const Map& map, const Findings& findings);
std::string ranking_html(const Map& map, const Findings& findings);
std::string unusual_html(const Map& map, const Findings& findings);

}  // namespace tessom
