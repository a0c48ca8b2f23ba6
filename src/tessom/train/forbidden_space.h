// The plane or the globe less some regions, as a space for the online rule. The winner has the
// shortest path to the row, and each prototype moves along its own path. Private to the library.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "tessom/geo/path_finder.h"
#include "tessom/train/space.h"

namespace tessom {

class ForbiddenSpace final : public Space {
 public:
  // Borrows `rows`. Each that is asked about must have a path to some prototype.
  ForbiddenSpace(geo::Chart chart, std::span<const Place> rows, std::span<const Place> start);

  Unit winner(std::size_t row) override;
  void move(std::size_t row, std::size_t first_unit, std::span<const double> fractions) override;

  std::vector<Place> prototypes() const;

  // The waters that hold a prototype.
  std::set<geo::Index> waters() const;

  std::size_t corners_prepared() const { return path_finder_.corners_prepared(); }

 private:
  void turn_to(std::size_t row);

  std::span<const Place> rows_;
  geo::PathFinder path_finder_;
  std::vector<geo::Target> prototypes_;
  std::vector<double> chords_;

  // A row's paths to the corners hold for every pass, so they are kept while memory allows.
  std::map<std::pair<double, double>, geo::Source> kept_;
  std::size_t kept_bytes_ = 0;
  geo::Source spare_{{}};
  geo::Source* source_ = nullptr;
  std::size_t row_ = 0;
  std::size_t bytes_before_ = 0;
};

}  // namespace tessom
