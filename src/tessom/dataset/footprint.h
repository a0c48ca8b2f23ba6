// How much memory a job takes, and how a budget is divided. An eighth of it is the reader's.
#pragma once

#include <cstddef>
#include <string>

#include "tessom/preprocess/preparation.h"

namespace tessom {

// For each number of a map of sparse rows: the prototypes, and their copies as it is finished.
inline constexpr double sparse_bytes_per_number = 12;

inline std::size_t reading_memory(std::size_t memory) {
  return memory / 8;
}

// A prepared row, with what a search and a placement hold for it.
double bytes_per_row(std::size_t dimensions);

// That, and the copies of the row's text that a slice and its output make.
double bytes_per_row(const Table& table, std::size_t dimensions);

// The prototypes, their copies in messages and searches, and the tallies.
double training_bytes(std::size_t units, std::size_t dimensions, bool has_missing);

// Whether `bytes` can be held at once.
bool fits(double bytes, std::size_t memory);

// The least budget in which they fit.
std::string memory_for(double bytes);

// Throws if the map alone does not fit. A small one is counted with the program itself.
void require_room(double map_bytes, std::size_t memory);

// The rows to take at a time, and the rows to take in place of all of them.
std::size_t rows_at_a_time(double row_bytes, double map_bytes, std::size_t memory);
std::size_t subsample_rows(double row_bytes, std::size_t memory);

// Sparse rows are never streamed, so this throws unless they and the map fit.
void require_room_for_sparse(const Table& table, std::size_t units, std::size_t memory);

}  // namespace tessom
