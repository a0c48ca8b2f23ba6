// The files of report/assets, which cmake/embed.cmake puts into the library.
#pragma once

#include <string_view>

namespace tessom::page {

extern const std::string_view report_html;
extern const std::string_view report_css;
extern const std::string_view report_js;

}  // namespace tessom::page
