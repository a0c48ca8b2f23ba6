// The plane or the globe less some regions, as a space for the online rule. The winner has the
// shortest path to the row, and each prototype moves along its own path. Private to the library.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tessom/geo/origins.h"
#include "tessom/train/row_stream.h"
#include "tessom/train/space.h"

namespace tessom {

// Any call may throw geo::OutOfReach or geo::OffChart, after which the space is of no more use.
class ForbiddenSpace final : public Space {
 public:
  // The paths from the rows are found ahead of time, so it must be asked for the winner and the
  // move of each of the first `steps` rows of `stream`, in turn. Each must have a path to some
  // prototype. `reach` is that of geo::Origins.
  ForbiddenSpace(geo::Chart chart, std::span<const geo::Site> rows,
                 std::span<const geo::Site> start, RowStream stream, std::size_t steps,
                 double reach, std::size_t threads);

  Unit winner(std::size_t row) override;
  void move(std::size_t row, std::size_t first_unit, std::span<const double> fractions) override;

  std::vector<Place> prototypes();

  std::size_t corners_prepared() const { return origins_->corners(); }

 private:
  // One thread's units, which are every so many of them. It shares no cache line with another.
  struct alignas(128) Lane {
    std::size_t first_unit = 0;
    std::vector<geo::Traveller> prototypes;
    std::vector<double> chords;
    geo::Origins::Paths paths;
    std::pair<double, Unit> nearest;
  };

  std::vector<geo::Site> distinct_sites(std::span<const geo::Site> rows);
  geo::Index next_origin(std::size_t row);
  void find_nearest(Lane& lane) const;
  void make_moves(Lane& lane) const;
  geo::Traveller& prototype(std::size_t unit) {
    return lanes_[unit % lanes_.size()].prototypes[unit / lanes_.size()];
  }

  geo::Chart chart_;
  std::size_t units_;
  std::vector<Lane> lanes_;
  std::optional<geo::Origins> origins_;
  std::vector<geo::Index> origin_of_;  // For each row that the stream gives.

  RowStream stream_;
  std::size_t steps_;
  std::size_t step_ = 0;
  std::vector<geo::Index> batch_;  // The origins of a few steps.

  // A move is put off until the next winner is wanted, so that the threads meet once in a step.
  std::size_t first_moved_ = 0;
  std::vector<double> fractions_;
};

}  // namespace tessom
