// Tables from arrays and from files.
#include "bindings.h"
#include "tessom/core/fail.h"
#include "tessom/table/arrays.h"
#include "tessom/table/names.h"
#include "tessom/table/several.h"
#include "tessom/table/sparse.h"
#include "tessom/table/with_columns.h"
#include "tessom/table/write.h"

namespace tessom::python {
namespace {

using AnyArray = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;

template <class... Items>
void point_to(const AnyArray& array, std::variant<const Items*...>& first) {
  const bool is_known = ((array.dtype() == nb::dtype<Items>() &&
                          (first = static_cast<const Items*>(array.data()), true)) ||
                         ...);
  if (!is_known) fail("the array's type is not a plain real number");
}

NumberArray borrowed(nb::handle part, std::size_t rows) {
  const auto array = nb::cast<AnyArray>(part);
  if (array.shape(0) != rows) fail("an array has {} rows, and not {}", array.shape(0), rows);
  NumberArray numbers = {
      {}, array.shape(1), array.stride(0), array.stride(1), std::make_shared<AnyArray>(array)};
  point_to(array, numbers.first);
  return numbers;
}

TextArray copied_text(const nb::list& cells, ColumnKind kind) {
  TextArray text = {{}, kind};
  for (const nb::handle cell : cells) {
    Py_ssize_t size = 0;
    const char* const bytes = PyUnicode_AsUTF8AndSize(cell.ptr(), &size);
    if (!bytes) throw nb::python_error();
    text.cells.push_back({bytes, static_cast<std::size_t>(size)});
  }
  return text;
}

template <class Number>
using Vector = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// From CSR's starts, indices and values, and the number of columns.
SparseRows copied_sparse(const nb::tuple& csr, std::size_t threads) {
  const auto starts = nb::cast<Vector<std::int64_t>>(csr[0], false);
  CompressedRows rows = {nb::cast<std::size_t>(csr[3]), {starts.data(), starts.size()}, {}, {}};
  if (Vector<std::int32_t> narrow; nb::try_cast(csr[1], narrow, false)) {
    rows.indices = std::span(narrow.data(), narrow.size());
  } else {
    const auto wide = nb::cast<Vector<std::int64_t>>(csr[1], false);
    rows.indices = std::span(wide.data(), wide.size());
  }
  rows.values = borrowed(csr[2], nb::len(nb::object(csr[1]))).first;
  return without_gil([&] { return sparse_rows(rows, threads); });
}

// `others` are the columns that follow, or None.
Table sparse_table_over(const nb::tuple& csr, std::vector<std::string> names, const Table* others,
                        std::size_t threads, const std::string& source) {
  return sparse_table(copied_sparse(csr, threads), std::move(names),
                      others ? *others : Table{source});
}

// A part is a pair: its kind, and an array of numbers or a list of text.
Table table_over(std::size_t rows, const nb::list& parts, std::vector<std::string> names,
                 bool find_ids, nb::handle weights, std::size_t threads, std::string source) {
  Arrays arrays = {.source = std::move(source),
                   .rows = rows,
                   .names = std::move(names),
                   .find_ids = find_ids,
                   .threads = threads};
  for (const nb::handle part : parts) {
    const auto kind = choice_named<ColumnKind>(nb::cast<std::string_view>(part[0]), "kind");
    if (nb::isinstance<nb::list>(part[1])) {
      arrays.parts.emplace_back(copied_text(nb::cast<nb::list>(part[1]), kind));
    } else {
      NumberArray numbers = borrowed(part[1], rows);
      numbers.kind = kind;
      arrays.parts.emplace_back(std::move(numbers));
    }
  }
  if (!weights.is_none()) arrays.weights = borrowed(weights, rows);
  return without_gil([&] { return table_of(std::move(arrays)); });
}

Table table_in_files(const std::vector<std::filesystem::path>& paths, const Settings& settings,
                     std::vector<std::string> spelled, std::vector<std::string> only,
                     std::vector<std::string> ignored) {
  ReadOptions reading = {.spelled = std::move(spelled)};
  const auto others = only.empty() ? ColumnsInUse::Others::all : ColumnsInUse::Others::none;
  reading.in_use = {others, std::move(only), std::move(ignored)};
  take(settings, {options::reading_group(reading)});
  return without_gil([&] {
    Table table = read_tables(paths, reading);
    if (paths.size() > 1 || reading.sheets.size() > 1) add_file_column(table);
    return table;
  });
}

nb::object cells_of(const Table& table, std::size_t index) {
  const Column& column = table.columns.at(index);
  if (column.is_numeric()) return to_array(numbers_of(table, column));
  const Texts text = text_of(table, column);
  nb::list cells;
  for (std::size_t row = 0; row < table.rows; ++row) cells.append(text[row]);
  return cells;
}

nb::list summary_of(const Table& table) {
  nb::list columns;
  for (const Column& column : table.columns) {
    columns.append(nb::make_tuple(column.name, name_of(column.kind), column.missing, column.mean,
                                  in_python_terms(column.problem)));
  }
  return columns;
}

auto guesses_of(const Table& table) {
  std::vector<std::pair<std::string, std::string>> guesses;
  for (const Guess& guess : table.guesses) guesses.emplace_back(guess.subject, guess.value);
  return guesses;
}

}  // namespace

void bind_tables(nb::module_& module) {
  nb::class_<Table>(module, "Table")
      .def_ro("source", &Table::source)
      .def_ro("rows", &Table::rows)
      .def_prop_ro("notes", [](const Table& table) { return in_python_terms(table.notes); })
      .def("names", column_names)
      .def("summary", summary_of)
      .def("guesses", guesses_of)
      .def("cells", cells_of)
      .def("with_columns", with_columns)
      .def("write", [](const Table& table, const std::filesystem::path& path) {
        warn(without_gil([&] { return write_table(table, path); }));
      });
  module.attr("weights_column") = weights_of_arrays;
  module.def("table_over", table_over, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg(), nb::arg());
  module.def("sparse_table_over", sparse_table_over, nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg(), nb::arg());
  module.def("read_table", table_in_files);
}

}  // namespace tessom::python
