// A figure as SVG, PNG or PDF. Each `svg` is the text that one of the figures' functions gave.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tessom {

// With another heading.
std::string with_title(std::string_view svg, std::string_view title);

// Throws unless the extension is .svg, .png or .pdf, or there is none, and this build can write it.
void check_figure_path(const std::filesystem::path& path);

// The extension chooses the format. Returns a note if no font has some letter.
std::vector<std::string> save_figure(std::string_view svg, const std::filesystem::path& path);

}  // namespace tessom
