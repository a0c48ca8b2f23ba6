// A report's findings in words. All but the first two are pieces of HTML.
#pragma once

#include <string>

#include "tessom/cluster/findings.h"

namespace tessom {

// "344 rows form 3 stable groups", and the reasons.
std::string headline_of(const Map& map, const Findings& findings);
std::string reasons_of(const Map& map, const Findings& findings);

std::string clusters_html(const Map& map, const Findings& findings);
std::string ranking_html(const Map& map, const Findings& findings);
std::string unusual_html(const Map& map, const Findings& findings);

}  // namespace tessom
