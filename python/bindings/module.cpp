// tessom._core, which python/tessom/_core.pyi describes.
#include <chrono>

#include "bindings.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/core/version.h"

namespace tessom::python {
namespace {

nb::module_ messages() {
  return nb::module_::import_("tessom._messages");
}

// A message may quote a path, whose bytes need not be text.
nb::object as_text(std::string_view raw) {
  const std::string message = with_controls_escaped(raw);
  return nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace");
}

using Clock = std::chrono::steady_clock;
// Taking the GIL from a busy thread costs 5 ms, so it is seldom asked for.
constexpr std::chrono::milliseconds gil_pause(100);

void raise_as_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    if (PyErr_Occurred()) return;  // It is what cancelled the job.
    const nb::object raised = messages().attr("error")(as_text(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace

void take(const Settings& settings, const std::vector<cli::Group>& groups) {
  std::vector<cli::Option> options;
  for (const cli::Group& group : groups) {
    options.insert(options.end(), group.options.begin(), group.options.end());
  }
  for (const auto& setting : settings) {
    const auto option = std::ranges::find(options, setting.first, &cli::Option::name);
    if (option == options.end()) fail("{} is not an option here", setting.first);
    option->take(setting.second);
  }
}

void warn(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) messages().attr("warn")(as_text(note));
}

std::function<bool()> signal_watch() {
  return [due = Clock::now() + gil_pause]() mutable {
    if (Clock::now() < due) return true;
    const nb::gil_scoped_acquire acquire;
    if (PyErr_Occurred() || PyErr_CheckSignals() != 0) return false;
    due = Clock::now() + gil_pause;
    return true;
  };
}

Progress progress_to(nb::handle show) {
  return [show, due = Clock::now()](double share) mutable {
    if (show.is_none() || Clock::now() < due) return true;
    const nb::gil_scoped_acquire acquire;
    if (PyErr_Occurred()) return false;
    try {
      show(share);
    } catch (nb::python_error& error) {
      error.restore();
      return false;
    }
    due = Clock::now() + gil_pause;
    return true;
  };
}

nb::object to_indices(std::span<const Unit> units) {
  std::vector<std::int64_t> indices(units.size());
  std::ranges::transform(units, indices.begin(), to_index);
  return to_array(std::move(indices));
}

}  // namespace tessom::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace tessom::python;
  nb::set_leak_warnings(false);  // Other packages keep estimators until after the interpreter ends.
  nb::register_exception_translator(raise_as_python);
  module.attr("version") = std::string(tessom::version());
  module.def("printable", [](std::string_view text) { return tessom::printable(text, SIZE_MAX); });
  bind_tables(module);
  bind_maps(module);
  bind_fitting(module);
  bind_shares(module);
  bind_figures(module);
  bind_studies(module);
}
