// What the library shares with the renderer, a module that it loads when it first needs a PNG or a
// PDF. Linking Cairo and Pango would load forty libraries at every start.
#pragma once

#include <string>
#include <string_view>

namespace tessom {

struct Rendering {
  std::string_view svg;  // As an Svg writes it.
  bool as_pdf = false;

  std::string bytes = {};
  std::string error = {};
  std::string text_without_font = {};  // The first that has a letter which no font has.
};

struct Renderer {
  void (*render)(Rendering& rendering);
};

}  // namespace tessom
