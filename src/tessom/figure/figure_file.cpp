#include "tessom/figure/figure_file.h"

#include <dlfcn.h>

#include "tessom/core/fail.h"
#include "tessom/core/output.h"
#include "tessom/core/text.h"
#include "tessom/figure/renderer.h"

namespace tessom {
namespace {

#ifdef TESSOM_RENDERER_FOLDERS
constexpr std::string_view renderer_folders = TESSOM_RENDERER_FOLDERS;
#else
constexpr std::string_view renderer_folders;
#endif

struct Renderer {
  decltype(&tessom_render) render;
  std::filesystem::path folder;
};

// Of the program or the Python module that holds this code.
std::filesystem::path own_folder() {
  Dl_info info = {};
  std::error_code missing;
  const bool is_module =
      dladdr(&renderer_folders, &info) != 0 && extension_of(info.dli_fname) == ".so";
  std::filesystem::path file;
  if (!is_module) file = std::filesystem::canonical("/proc/self/exe", missing);
  if (file.empty() && info.dli_fname) file = std::filesystem::canonical(info.dli_fname, missing);
  return file.parent_path();
}

Renderer loaded_renderer() {
  if (renderer_folders.empty()) {
    fail(
        "this build of tessom cannot write PNG or PDF; write .svg, or install Cairo and Pango "
        "(libpango1.0-dev on Debian) and build it again");
  }
  const std::filesystem::path own = own_folder();
  for (const std::string& folder : split(renderer_folders, ':')) {
    const std::filesystem::path file = own / folder / "tessom_renderer.so";
    std::error_code missing;
    if (!file.is_absolute() || !std::filesystem::exists(file, missing)) continue;
    void* const module = dlopen(file.c_str(), RTLD_NOW);
    void* const function = module ? dlsym(module, "tessom_render") : nullptr;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): its message is the thread's own.
    if (!function) fail("PNG and PDF need Cairo and Pango: {}", dlerror());
    return {reinterpret_cast<decltype(&tessom_render)>(function), file.parent_path()};
  }
  fail(
      "PNG and PDF need tessom_renderer.so, which is missing; install tessom again, or write .svg");
}

const Renderer& renderer() {
  static const Renderer loaded = loaded_renderer();
  return loaded;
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
  Rendering rendering = {svg, format == ".pdf", (renderer().folder / "fonts").string()};
  renderer().render(&rendering);
  if (!rendering.error.empty()) fail("cannot draw {}: {}", path.string(), rendering.error);
  write_file(path, FileKind::figure, rendering.bytes);
  if (rendering.text_without_font.empty()) return {};
  return {fmt::format("no font here has all the letters of {}; install one that has, such as Noto",
                      quote(rendering.text_without_font))};
}

}  // namespace tessom
