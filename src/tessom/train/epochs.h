// The steps that the batch rule's epochs are made of. Each tallies the rows, smooths the tally over
// the lattice, and moves the prototypes by its means. See docs/quality.md.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tessom/dataset/dataset.h"
#include "tessom/train/smoothing.h"
#include "tessom/train/training.h"

namespace tessom {

class Epochs {
 public:
  // It borrows them all.
  Epochs(Dataset& rows, const Lattice& lattice, const Training& training, Prototypes& prototypes);

  // The textbook's epoch. Smoothing pulls a map in from its borders and flattens its bends. Each
  // round of twicing (Tukey 1977) undoes some of that, by adding the smoothed residuals.
  void move_to_means(std::size_t epoch, double sigma, int twicing_rounds);

  // A step of refinement: each prototype moves by `rate` times the mean of the pulls around it.
  // Returns the root mean square of the moves, each as a share of the way to a linked unit.
  double follow_pulls(std::size_t epoch, double sigma, double rate);

  // A step of learning vector quantization, for rows whose last layer is their class.
  void part_classes(std::size_t epoch, double rate);

 private:
  void count(std::size_t epoch, const Neighbourhood& neighbourhood);
  std::vector<double> add_means(double rate);

  Dataset& rows_;
  const Lattice& lattice_;
  const Training& training_;
  Prototypes& prototypes_;
  Smoothing smoothing_;
  Tally tally_;
  Counting counting_;
  std::optional<Matrix<float>> box_;
};

}  // namespace tessom
