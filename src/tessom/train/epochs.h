// The steps that the batch rule's epochs are made of. Each tallies the rows, smooths the tally over
// the lattice, and moves the prototypes by its means. See docs/quality.md.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tessom/dataset/dataset.h"
#include "tessom/search/vector_math.h"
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
  // The tally of some columns, and what moving those columns of the prototypes needs. Once the
  // winners are known, no column bears on another.
  struct Slice {
    Tally& tally;
    std::size_t first_column;
    std::size_t columns;
    Smoothing& smoothing;
    std::size_t threads;
    std::span<double> moves;  // Of each unit, squared. A step adds to them.
  };

  void step_on_tally(const std::function<void(const Slice&)>& step, std::span<double> moves);
  std::vector<double> step_by_slice(std::size_t epoch, const Neighbourhood& neighbourhood,
                                    const std::function<void(const Slice&)>& step);
  MeanRow row_of(const Slice& slice, std::size_t unit) const;
  void move_by_means(const Slice& slice, double rate);

  Dataset& rows_;
  const Lattice& lattice_;
  const Training& training_;
  Prototypes& prototypes_;
  Smoothing smoothing_;
  Tally tally_;  // Of every column, unless the rows are sparse.
  Counting counting_;
  std::optional<Matrix<float>> box_;
};

}  // namespace tessom
