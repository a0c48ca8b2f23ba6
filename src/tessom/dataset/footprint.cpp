#include "tessom/dataset/footprint.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/search/screen.h"
#include "tessom/table/sparse.h"

namespace tessom {
namespace {

constexpr double job_share = 0.8;
constexpr double small_map_bytes = 0x1p25;

// A larger chunk is no faster, and a row of a smaller one is further from its neighbours in a
// search.
constexpr double largest_chunk_bytes = 0x1p25;

}  // namespace

double bytes_per_row(std::size_t dimensions) {
  return static_cast<double>(4 * dimensions + kept_sketch_bytes(dimensions) + 64);
}

double bytes_per_row(const Table& table, std::size_t dimensions) {
  std::size_t text = 0;
  for (const Column& column : table.columns) text += column.text.bytes();
  return bytes_per_row(dimensions) +
         3 * static_cast<double>(text) / static_cast<double>(std::max<std::size_t>(table.rows, 1));
}

double training_bytes(std::size_t units, std::size_t dimensions, bool has_missing) {
  constexpr double lattice_bytes_per_unit = 256;
  const double bytes_per_number = 16 + 5 * (has_missing ? 16 : 8);
  return static_cast<double>(units) *
         (lattice_bytes_per_unit + bytes_per_number * static_cast<double>(dimensions));
}

bool fits(double bytes, std::size_t memory) {
  return bytes <= job_share * static_cast<double>(memory);
}

std::string memory_for(double bytes) {
  return memory_text(bytes / job_share);
}

void require_room(double map_bytes, std::size_t memory) {
  if (map_bytes <= small_map_bytes || fits(map_bytes, memory)) return;
  fail("the map alone needs ⟦memory⟧ {}, and the limit is {}; raise it, or give a smaller ⟦size⟧",
       memory_for(map_bytes), memory_text(static_cast<double>(memory)));
}

void require_room_for_sparse(const Table& table, std::size_t units, std::size_t memory) {
  const SparseRows& rows = table.numbers->sparse()->rows;
  const double bytes =
      static_cast<double>(sizeof(Nonzero) * rows.nonzeros()) +
      bytes_per_row(0) * static_cast<double>(rows.rows()) +
      sparse_bytes_per_number * static_cast<double>(units) * static_cast<double>(rows.columns());
  if (fits(bytes, memory)) return;
  fail("sparse rows are not streamed, so these and their map need ⟦memory⟧ {}, and the limit is {}",
       memory_for(bytes), memory_text(static_cast<double>(memory)));
}

std::size_t rows_at_a_time(double row_bytes, double map_bytes, std::size_t memory) {
  const auto budget = static_cast<double>(memory);
  const double room = std::max(job_share * budget - map_bytes, budget / 8);
  return std::max<std::size_t>(
      static_cast<std::size_t>(std::min(room / 4, largest_chunk_bytes) / row_bytes), 64);
}

std::size_t subsample_rows(double row_bytes, std::size_t memory) {
  const double bytes = std::max(static_cast<double>(memory) / 16, 0x1p22);
  return std::clamp<std::size_t>(static_cast<std::size_t>(bytes / row_bytes), 100, 200'000);
}

}  // namespace tessom
