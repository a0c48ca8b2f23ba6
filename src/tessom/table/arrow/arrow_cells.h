// Decodes chosen fields of a Parquet or Feather file, on all cores and within the reader's memory.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "tessom/table/arrow/arrow_module.h"
#include "tessom/table/read.h"

namespace tessom {

// The rows from `first` up to `last`.
struct ArrowRows {
  const ArrowFile& file;
  std::size_t first;
  std::size_t last;
};

struct ArrowNumbers {
  std::shared_ptr<const Numbers> numbers;
  std::vector<int> fields;  // In the order of their slots.
};

// The fields must rise.
ArrowNumbers decode_numbers(const ArrowRows& rows, const std::vector<int>& fields,
                            const ReadOptions& options);
std::vector<Texts> decode_text(const ArrowRows& rows, const std::vector<int>& fields,
                               const ReadOptions& options);

}  // namespace tessom
