// What the files of the extension module share. Each binds one part of the library.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tessom/api/fit_shares.h"
#include "tessom/core/matrix.h"
#include "tessom/core/progress.h"
#include "tessom/core/unit.h"
#include "tessom/options/groups.h"

namespace tessom::python {

namespace nb = nanobind;

void bind_tables(nb::module_& module);
void bind_fields(nb::module_& module);
void bind_maps(nb::module_& module);
void bind_fitting(nb::module_& module);
void bind_shares(nb::module_& module);
void bind_figures(nb::module_& module);
void bind_studies(nb::module_& module);

void bind_options(nb::module_& module);

// Options by their ids, such as {"size", "12x8"}, with the object that a value may stand for.
using Settings = std::vector<std::tuple<std::string, std::string, const options::Object*>>;

void take(const Settings& settings, const std::vector<options::Group>& groups);

// Everything that a SOM's parameters say.
struct Job {
  FitOptions options;
  Resources resources;
};

// An OptionStyle: `size`, or `rule='online'`.
std::string as_parameter(std::string_view id, std::string_view value);

// With the options that it names written as parameters.
nb::object in_python_terms(std::string_view message);

nb::list in_python_terms(const std::vector<std::string>& notes);

// Shows the library's notes as Python's warnings.
void warn(const std::vector<std::string>& notes);

// Calls `show(share)` now and then, unless that is None. It borrows `show`.
Progress progress_to(nb::handle show);

// Whether no Ctrl-C has come. It is for a job that runs without the GIL.
std::function<bool()> signal_watch();

template <class Work>
auto without_gil(const Work& work) {
  const Interruption interruption(signal_watch());
  const nb::gil_scoped_release release;
  return work();
}

// The array owns `values`, a vector or a Matrix, and takes `data` from it.
template <class Values, class Data>
nb::object owning_array(Values values, const Data& data, std::initializer_list<std::size_t> shape) {
  auto held = std::make_unique<Values>(std::move(values));
  auto* const first = data(*held);
  const nb::capsule owner(held.release(),
                          [](void* each) noexcept { delete static_cast<Values*>(each); });
  return nb::cast(
      nb::ndarray<nb::numpy, std::remove_pointer_t<decltype(first)>>(first, shape, owner));
}

template <class Number>
nb::object to_array(std::vector<Number> values) {
  const std::size_t size = values.size();
  return owning_array(std::move(values), [](auto& held) { return held.data(); }, {size});
}

template <class Number>
nb::object to_array(Matrix<Number> values) {
  const std::size_t rows = values.rows();
  const std::size_t columns = values.columns();
  return owning_array(std::move(values), [](auto& held) { return held.values().data(); },
                      {rows, columns});
}

inline std::int64_t to_index(Unit unit) {
  return unit == no_unit ? -1 : std::int64_t{unit};
}

nb::object to_indices(std::span<const Unit> units);

template <class Number>
using Rows = nb::ndarray<const Number, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

template <class Number>
Matrix<Number> to_matrix(const Rows<Number>& rows) {
  Matrix<Number> matrix(rows.shape(0), rows.shape(1));
  std::copy_n(rows.data(), rows.size(), matrix.values().data());
  return matrix;
}

}  // namespace tessom::python
