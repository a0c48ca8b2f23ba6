// A table whose first columns are sparse. A few others, such as labels and weights, may follow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "tessom/core/sparse_rows.h"
#include "tessom/table/arrays.h"

namespace tessom {

// An svmlight file does not say how many columns it has, nor whether it counts them from 0 or 1.
struct SvmlightIndices {
  std::size_t first = 1;
  bool is_given = false;  // Otherwise it is 0 if some index is.
};

struct SparseNumbers final : Numbers {
  SparseRows rows;
  Matrix<double> others;  // The slots that follow.
  std::optional<SvmlightIndices> indices;

  std::size_t width() const override { return rows.columns() + others.columns(); }
  void read(std::size_t first_row, std::span<double> values) const override;
  const SparseNumbers* sparse() const override { return this; }

  std::vector<double> column(std::size_t slot) const;
};

std::shared_ptr<SparseNumbers> rows_at(const SparseNumbers& all,
                                       std::span<const std::size_t> indices);

// `names` are those of the sparse columns, or empty. `others` has the source, and any further
// columns with as many rows.
Table sparse_table(SparseRows rows, std::vector<std::string> names = {},
                   Table others = {"the data"}, std::optional<SvmlightIndices> indices = {});

// Compressed rows, as SciPy's CSR. A row's indices may be in any order, and may repeat.
struct CompressedRows {
  std::size_t columns = 0;
  std::span<const std::int64_t> starts;  // Of each row, and then the end of the last.
  std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>> indices;
  NumberArray::First values;  // As many as the indices.
};

// Copies the nonzeros, as floats.
SparseRows sparse_rows(const CompressedRows& compressed, std::size_t threads = 0);

// Throws unless a sparse row can hold it.
float sparse_value(double value);
void check_sparse_columns(std::size_t columns);

// The rows of each in turn. All are sparse, and have the same columns.
Table joined_sparse(const std::vector<Table>& parts);

}  // namespace tessom
