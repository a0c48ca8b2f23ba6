// What the library asks of Apache Arrow. modules/arrow.cpp does the work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/table/cell_type.h"

namespace tessom {

enum class ArrowKind : std::uint8_t { whole, real, boolean, text, date, timestamp, null, nested };

struct ArrowField {
  std::string name;
  ArrowKind kind = ArrowKind::null;
  bool fits_float = false;  // Whether float32 holds every value of its type.
  bool has_categories = false;
};

// Some rows of some fields, which are counted in the order that they were asked for.
class ArrowBatch {
 public:
  virtual ~ArrowBatch() = default;

  virtual std::size_t rows() const = 0;

  // The rows from `first` up to `last` go to `values`, `step` apart. A null is NaN.
  virtual void numbers(std::size_t field, std::size_t first, std::size_t last, float* values,
                       std::size_t step) const = 0;
  virtual void numbers(std::size_t field, std::size_t first, std::size_t last, double* values,
                       std::size_t step) const = 0;

  // Valid UTF-8, and empty for a null. The view may be of `buffer`.
  virtual std::string_view text(std::size_t field, std::size_t row, std::string& buffer) const = 0;
};

struct ArrowContents {
  std::vector<ArrowField> fields;
  std::vector<std::size_t> group_starts = {0};  // Of each group of rows, and last the rows in all.
  std::string pandas;                           // The JSON that pandas adds.
};

class ArrowFile {
 public:
  virtual ~ArrowFile() = default;

  virtual const ArrowContents& contents() const = 0;

  // Visits the rows of the groups from `first` up to `last` in order, until `visit` gives false.
  // The fields must rise. Threads may call it at once.
  virtual void scan(std::size_t first, std::size_t last, const std::vector<int>& fields,
                    const std::function<bool(const ArrowBatch&)>& visit) const = 0;
};

// A column's cells in one group of rows. Each row has an entry in `reals` or in `wholes`: a whole
// number, a truth, days or microseconds since 1970, or where its text ends.
struct ArrowCells {
  std::vector<bool> is_known;
  std::vector<double> reals;
  std::vector<std::int64_t> wholes;
  std::string text;
};

class ParquetSink {
 public:
  virtual ~ParquetSink() = default;

  virtual void write_group(std::span<const ArrowCells> columns) = 0;
  virtual void finish() = 0;
};

// Each borrows the descriptor of a plain file.
struct ArrowModule {
  std::unique_ptr<ArrowFile> (*open_parquet)(int descriptor);
  std::unique_ptr<ArrowFile> (*open_feather)(int descriptor);
  std::unique_ptr<ParquetSink> (*create_parquet)(int descriptor, std::span<const Heading> headings,
                                                 const std::string& creator);
};

const ArrowModule& arrow_module();

}  // namespace tessom
