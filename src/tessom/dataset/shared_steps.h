// The steps before the epochs, on rows that are shared out. Each gives what its namesake would give
// on all the rows in one table, but for the order in which sums are added. Private to the library.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tessom/core/principal_axes.h"
#include "tessom/dataset/protocol.h"
#include "tessom/preprocess/scaling.h"

namespace tessom {

// Before the rows are prepared.
class SharedTable {
 public:
  explicit SharedTable(Shares& shares);

  // It has no numbers or text.
  const Table& schema() const { return schema_; }

  Preparation select_columns(const Selection& selection, std::vector<std::string>& notes) const;
  void learn_scaling(const ScalingNeeds& needs, Preparation& preparation,
                     std::vector<std::string>& notes) const;
  std::uint64_t fingerprint(const Preparation& preparation) const;

 private:
  Shares* shares_;
  Table schema_;
  Starts rows_;
};

// After.
class SharedSamples {
 public:
  // Throws if no row counts.
  SharedSamples(Shares& shares, Recipe recipe);

  const Recipe& recipe() const { return recipe_; }
  std::size_t counted_rows() const { return static_cast<std::size_t>(counted_.back()); }
  bool has_missing() const { return has_missing_; }
  bool is_streamed() const { return is_streamed_; }
  SpreadRows spread(std::size_t wanted) const { return {recipe_, counted_, wanted}; }

  PrincipalAxes principal_axes(std::size_t count) const;
  Prototypes starting_prototypes(const Lattice& lattice, Init init, std::uint64_t seed) const;

 private:
  Prototypes sample_start(std::size_t units, std::uint64_t seed) const;

  Shares* shares_;
  Recipe recipe_;
  Starts counted_;
  Starts weights_;
  bool has_missing_ = false;
  bool is_streamed_ = false;
};

}  // namespace tessom
