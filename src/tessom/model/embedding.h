// A row's continuous place on the lattice. As in EmbedSOM (Kratochvíl et al. 2019), it is fitted to
// the row's projections on the lines between prototypes: here, from the winner to each linked unit.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/model/map.h"
#include "tessom/search/placement.h"

namespace tessom {

// It borrows the map. Threads may share it.
class Embedding {
 public:
  Embedding(const Map& map, std::size_t threads);

  // As many coordinates for each row as the lattice has axes. They are NaN for a row with no unit.
  std::vector<double> places(const Prepared& rows, std::span<const Unit> winners,
                             std::size_t threads) const;

 private:
  // A unit and its links, as they lie on the lattice.
  struct Star {
    std::vector<Unit> units;  // Itself, and then those linked to it.
    std::vector<Point> axes;  // Unit vectors, at right angles, that span the links.
    std::vector<Point>
        gradients;     // Of the share of each link that an offset along the axes covers.
    double reach = 0;  // The longest link, less room for rounding.
  };

  // A link, as it lies in the data.
  struct Length {
    double weight;
    double per_square;  // 1 / (2·length²), or 0 if the link tells nothing.
  };

  static Star star_of(const Lattice& lattice, Unit unit);
  // `squares` are the squared distances to a star's units: from its own prototype, or from a row.
  static std::vector<Length> lengths_of(std::span<const double> squares);
  static Point offset_of(const Star& star, std::span<const Length> lengths,
                         std::span<const double> squares);

  std::vector<double> squares_on_known(const Prepared& rows, std::span<const std::size_t> some,
                                       std::span<const Unit> winners, std::size_t threads) const;
  void place_block(const Prepared& rows, std::size_t first, std::size_t last,
                   std::span<const Unit> winners, std::size_t threads,
                   std::span<double> places) const;

  const Map* map_;
  double precision_;  // Places are rounded to one over this.
  std::vector<Star> stars_;
  std::vector<std::vector<Length>> lengths_;  // Of each star's links.
};

}  // namespace tessom
