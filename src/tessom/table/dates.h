// The ways in which dates are written, and the moments that they stand for.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace tessom {

// For strptime. A time of day and a zone may follow.
inline constexpr std::array date_formats = {
    "%Y-%m-%d",     "%Y/%m/%d", "%Y.%m.%d", "%Y-%m",    "%Y/%m",     "%Y %b",
    "%Y-Q%m",       "%YQ%m",    "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y",  "%d-%m-%Y",
    "%m-%d-%Y",     "%d %b %Y", "%d-%b-%Y", "%d-%b",    "%b %d, %Y", "%b %Y",
    "%a, %d %b %Y", "%b-%Y",    "%a %b %d", "%H:%M",    "%H.%M.%S",  "%Y%m%dT"};

// Each text's moment in seconds, by every format that fits them all.
std::vector<std::vector<double>> readings_as_dates(const std::vector<std::string>& texts);

}  // namespace tessom
