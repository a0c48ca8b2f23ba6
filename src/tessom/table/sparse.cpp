#include "tessom/table/sparse.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/core/sparse_statistics.h"
#include "tessom/core/text.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

template <class Index, class Value>
void copy_nonzeros(const CompressedRows& from, std::span<const Index> indices, const Value* values,
                   std::size_t row, Nonzeros& to) {
  const auto last = static_cast<std::size_t>(from.starts[row + 1]);
  try {
    for (auto i = static_cast<std::size_t>(from.starts[row]); i < last; ++i) {
      if (indices[i] < 0 || static_cast<std::size_t>(indices[i]) >= from.columns) {
        fail("the index {} is outside the {}", indices[i], counted(from.columns, "column"));
      }
      to[i] = {static_cast<std::uint32_t>(indices[i]),
               sparse_value(static_cast<double>(values[i]))};
    }
  } catch (const Error& error) {
    fail("row {}: {}", row + 1, error.what());
  }
}

std::span<const Column> other_columns(const Table& table) {
  return std::span(table.columns).subspan(table.numbers->sparse()->rows.columns());
}

void require_like(const Table& first, const Table& part) {
  if (!first.is_sparse() || !part.is_sparse()) {
    fail("{} and {} cannot be one table, since only one is sparse", first.source, part.source);
  }
  const SparseNumbers& a = *first.numbers->sparse();
  const SparseNumbers& b = *part.numbers->sparse();
  if (a.indices && b.indices && a.indices->first != b.indices->first) {
    fail("only one of {} and {} has the index 0; if both count from 0, give ⟦first-index=0⟧",
         first.source, part.source);
  }
  const auto is_same = [](auto& x, auto& y) {
    return x.name == y.name && x.slot.has_value() == y.slot.has_value();
  };
  if (!std::ranges::equal(other_columns(first), other_columns(part), is_same) ||
      (!(a.indices && b.indices) && a.rows.columns() != b.rows.columns())) {
    fail("{} and {} cannot be one table, since their columns differ", first.source, part.source);
  }
}

}  // namespace

void SparseNumbers::read(std::size_t first_row, std::span<double> values) const {
  std::ranges::fill(values, 0.0);
  for (std::size_t row = first_row; !values.empty(); ++row, values = values.subspan(width())) {
    for (const auto [column, value] : rows.row(row).nonzeros()) values[column] = value;
    if (others.columns() > 0) std::ranges::copy(others.row(row), &values[rows.columns()]);
  }
}

std::vector<double> SparseNumbers::column(std::size_t slot) const {
  std::vector<double> values(rows.rows());
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (slot >= rows.columns()) {
      values[row] = others(row, slot - rows.columns());
      continue;
    }
    const std::span<const Nonzero> own = rows.row(row).nonzeros();
    const auto found = std::ranges::lower_bound(own, slot, {}, &Nonzero::column);
    if (found != own.end() && found->column == slot) values[row] = found->value;
  }
  return values;
}

std::shared_ptr<SparseNumbers> rows_at(const SparseNumbers& all,
                                       std::span<const std::size_t> indices) {
  auto some = std::make_shared<SparseNumbers>();
  some->rows = rows_at(all.rows, indices);
  some->others = rows_at(all.others, indices);
  some->indices = all.indices;
  return some;
}

float sparse_value(double value) {
  if (std::abs(value) <= largest_sample_value) {
    return std::abs(value) < 1e-30 ? 0 : static_cast<float>(value);
  }
  if (std::isnan(value)) fail("a value is NaN, and sparse rows cannot have missing values");
  fail("the value {} is beyond the limit of {:g}", value, largest_sample_value);
}

void check_sparse_columns(std::size_t columns) {
  if (columns <= most_columns) return;
  fail("the limit is {} columns, and there are {}; keep the commonest, or hash them to fewer",
       most_columns, columns);
}

SparseRows sparse_rows(const CompressedRows& compressed, std::size_t threads) {
  check_sparse_columns(compressed.columns);
  const std::span<const std::int64_t> starts = compressed.starts;
  const auto held = std::visit([](auto each) { return std::ssize(each); }, compressed.indices);
  if (starts.empty() || starts[0] != 0 || !std::ranges::is_sorted(starts) || starts.back() > held) {
    fail("the starts of the sparse rows do not match their indices");
  }
  Nonzeros nonzeros(static_cast<std::size_t>(starts.back()));
  const std::vector<std::size_t> ends(starts.begin() + 1, starts.end());
  parallel_for(ends.size(), 4096, threads, [&](std::size_t first, std::size_t last) {
    const auto copy = [&](auto indices, const auto* values) {
      for (std::size_t row = first; row < last; ++row) {
        copy_nonzeros(compressed, indices, values, row, nonzeros);
      }
    };
    std::visit(copy, compressed.indices, compressed.values);
  });
  SparseRows rows(compressed.columns);
  rows.append(std::move(nonzeros), ends, threads);
  return rows;
}

Table sparse_table(SparseRows rows, std::vector<std::string> names, Table others,
                   std::optional<SvmlightIndices> indices) {
  const std::size_t width = rows.columns();
  check_sparse_columns(width);
  if (rows.rows() == 0 || width == 0) fail("it has no {}", width == 0 ? "columns" : "rows");
  if (!names.empty() && names.size() != width) {
    fail("there are {} for {}", counted(names.size(), "name"), counted(width, "column"));
  }
  if (!others.columns.empty() && others.rows != rows.rows()) {
    fail("there are {} for {}", counted(others.rows, "label"), counted(rows.rows(), "row"));
  }
  const auto numbers = std::make_shared<SparseNumbers>();
  if (others.numbers && others.numbers->width() > 0) {
    numbers->others = Matrix<double>::unfilled(rows.rows(), others.numbers->width());
    others.numbers->read(0, numbers->others.values());
  }
  Table table = std::move(others);
  table.rows = rows.rows();
  table.has_names = !names.empty();
  // A term that is itself "label" gives way.
  std::vector<std::string> all = column_names(table);
  for (std::size_t k = 0; k < width; ++k) {
    all.push_back(names.empty() || names[k].empty() ? numbered_name(k) : std::move(names[k]));
  }
  all = made_unique(std::move(all));
  std::vector<Column> columns;
  columns.reserve(all.size());
  for (const double mean : mean_of(rows, {})) {
    columns.push_back({.name = std::move(all[table.columns.size() + columns.size()]),
                       .kind = ColumnKind::number,
                       .mean = mean,
                       .slot = columns.size()});
  }
  for (Column& column : table.columns) {
    if (column.slot) *column.slot += width;
    if (column.role == Role::data) column.role = Role::label;
    columns.push_back(std::move(column));
  }
  table.columns = std::move(columns);
  table.guesses.push_back({"nonzeros", std::to_string(rows.nonzeros())});
  numbers->rows = std::move(rows);
  numbers->indices = indices;
  table.numbers = numbers;
  return table;
}

Table joined_sparse(const std::vector<Table>& parts) {
  const Table& first = parts.at(0);
  for (const Table& part : parts) require_like(first, part);
  const SparseNumbers& own = *first.numbers->sparse();
  const auto numbers = std::make_shared<StoredNumbers>(own.others.columns());
  Table others = {.source = fmt::format("{} and {} more", first.source, parts.size() - 1),
                  .numbers = numbers};
  for (const Column& column : other_columns(first)) {
    Column& kept = others.columns.emplace_back(column.without_cells());
    if (kept.slot) *kept.slot -= own.rows.columns();
  }
  SparseRows rows;
  std::optional<SvmlightIndices> indices = own.indices;
  for (const Table& part : parts) {
    if (indices) indices->is_given &= part.numbers->sparse()->indices.value_or(*indices).is_given;
    rows.append(part.numbers->sparse()->rows);
    if (numbers->width() > 0) numbers->append(part.numbers->sparse()->others.values());
    for (std::size_t k = 0; k < others.columns.size(); ++k) {
      others.columns[k].text.append(other_columns(part)[k].text);
      others.columns[k].missing += other_columns(part)[k].missing;
    }
    others.notes.insert(others.notes.end(), part.notes.begin(), part.notes.end());
  }
  others.rows = rows.rows();
  std::vector<std::string> names = column_names(first);
  names.resize(first.has_names ? rows.columns() : 0);
  return sparse_table(std::move(rows), std::move(names), std::move(others), indices);
}

}  // namespace tessom
