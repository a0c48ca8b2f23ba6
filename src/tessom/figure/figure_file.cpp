#include "tessom/figure/figure_file.h"

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/output.h"
#include "tessom/core/text.h"
#include "tessom/figure/renderer.h"
#include "tessom/table/formats/module.h"

namespace tessom {
namespace {

const Renderer& renderer() {
  static const void* const loaded =
      load_module("renderer",
                  "this tessom cannot write PNG or PDF; use .svg, or the wheel for Linux, or "
                  "install Cairo and Pango and build it again");
  return *static_cast<const Renderer*>(loaded);
}

bool is_rendered(const std::string& format) {
  return format == ".png" || format == ".pdf";
}

}  // namespace

void check_figure_path(const std::filesystem::path& path) {
  const std::string format = extension_of(path);
  if (is_rendered(format)) {
    renderer();
  } else if (format != ".svg" && !format.empty()) {
    fail("a figure is written as .svg, .png or .pdf, and not as {}", quote(format));
  }
}

std::vector<std::string> save_figure(std::string_view svg, const std::filesystem::path& path) {
  check_figure_path(path);
  const std::string format = extension_of(path);
  if (!is_rendered(format)) {
    write_file(path, FileKind::figure, svg);
    return {};
  }
  Rendering rendering = {svg, format == ".pdf"};
  renderer().render(rendering);
  if (!rendering.error.empty()) fail("cannot draw {}: {}", utf8_of(path), rendering.error);
  write_file(path, FileKind::figure, rendering.bytes);
  if (rendering.text_without_font.empty()) return {};
  return {fmt::format("no font here has all the letters of {}; install one that has, such as Noto",
                      quote(rendering.text_without_font))};
}

}  // namespace tessom
