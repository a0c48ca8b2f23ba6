// Placing and scoring a table of any length within a budget of memory, in bytes.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tessom/api/score.h"

namespace tessom {

// Whether the rows can all be prepared and placed at once, with `extra` bytes more for each.
bool can_hold(const Map& map, const Table& table, std::size_t memory, double extra = 0);

// Nothing if can_hold(). Otherwise rows from all over the table, for what must see them together.
std::optional<Table> subsample(const Map& map, const Table& table, std::size_t memory);

struct ExportOptions {
  bool impute = false;
  std::size_t threads = 0;
  std::size_t memory = 0;
};

// Writes the rows' places as .bm, or else as CSV, which with `impute` also has the features with
// their missing values filled. It takes a slice at a time if it must. Returns notes.
std::vector<std::string> place_and_export(const Map& map, const Table& table,
                                          const std::filesystem::path& path,
                                          const ExportOptions& options);

// Writes a copy of each FCS file of a table from read_tables(), with the channels `unit`,
// `cluster`, `map_x` and `map_y` added. `output` is a folder, or for one file an .fcs file. Returns
// notes.
std::vector<std::string> place_into_fcs(const Map& map, const Table& table,
                                        const std::filesystem::path& output,
                                        const ExportOptions& options);

// The three errors are of all the rows. Other measures come from the subsample, if there is one.
Scores score_within(const Map& map, const Table& table, const ScoreOptions& options,
                    std::size_t memory);

}  // namespace tessom
