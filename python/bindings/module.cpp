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

using Clock = std::chrono::steady_clock;
// Taking the GIL from a busy thread costs 5 ms, so it is seldom asked for.
constexpr std::chrono::milliseconds gil_pause(100);

void raise_as_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    if (PyErr_Occurred()) return;  // It is what cancelled the job.
    const nb::object raised = messages().attr("Error")(in_python_terms(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace

nb::object in_python_terms(std::string_view message) {
  // A message may quote a path, whose bytes need not be text.
  const std::string text = with_controls_escaped(styled(message, as_parameter));
  return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

nb::list in_python_terms(const std::vector<std::string>& notes) {
  nb::list list;
  for (const std::string& note : notes) list.append(in_python_terms(note));
  return list;
}

void warn(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) messages().attr("warn")(in_python_terms(note));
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
  bind_options(module);
  bind_tables(module);
  bind_maps(module);
  bind_fitting(module);
  bind_shares(module);
  bind_figures(module);
  bind_fields(module);
  bind_studies(module);
}
