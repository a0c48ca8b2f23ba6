// fit_and_score() for rows that are shared out, or too many for memory.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

#include "tessom/api/fit.h"
#include "tessom/dataset/shares.h"

namespace tessom {

struct Resources {
  std::size_t memory = 0;                 // In bytes, for each process. 0: default_memory().
  std::filesystem::path checkpoint = {};  // Written after epochs, and resumed from if it is there.

  std::size_t memory_or_default() const;
};

// Throws "<the rule> cannot <be split among ranks>..." unless an epoch is a sum of tallies.
void require_tallies(const FitOptions& options, std::string_view cannot);

// The rows' count, columns and notes, with no numbers or text.
Table schema_of(Shares& shares);

// The prototypes are fit()'s but for rounding, and the errors are of all the rows. The clusters and
// the usual fit come from a sample.
Fit fit_shares(Shares& shares, const FitOptions& options = {}, const Resources& resources = {});

// Holds the prepared rows if they fit and there is no checkpoint, and otherwise streams them.
Fit fit_within(const Table& table, const FitOptions& options, const Resources& resources);

}  // namespace tessom
