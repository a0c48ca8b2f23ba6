// What the library shares with the renderer, a module that it loads when it first needs a PNG or a
// PDF. Linking Cairo and Pango would load forty libraries at every start.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tessom {

struct Rendering {
  std::string_view svg;  // As an Svg writes it.
  bool as_pdf = false;
  std::string font_folder = {};  // Its fonts join the system's. It need not exist.

  std::string bytes = {};
  std::string error = {};
  std::string text_without_font = {};  // The first that has a letter which no font has.
};

}  // namespace tessom

extern "C" void tessom_render(tessom::Rendering* rendering);
