// The options of a training. One that is left unset is chosen from the lattice and the data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tessom/lattice/lattice.h"
#include "tessom/preprocess/target_type.h"
#include "tessom/search/metric.h"
#include "tessom/train/kernel.h"
#include "tessom/train/schedule.h"

namespace tessom {

enum class Rule : std::uint8_t { batch, online, growing };
TESSOM_NAMES(Rule, "batch", "online", "growing")

enum class Order : std::uint8_t { random, given };
TESSOM_NAMES(Order, "random", "given")

enum class Init : std::uint8_t { pca, samples, uniform, file };
TESSOM_NAMES(Init, "pca", "samples", "uniform", "file")

struct Training {
  std::optional<Rule> rule = {};  // Batch, unless `steps` is set.
  std::optional<std::size_t> epochs = {};
  std::optional<std::size_t> steps = {};
  Order order = Order::random;
  std::optional<Schedule> sigma = {};
  std::optional<Schedule> rate = {};
  std::optional<Decay> decay = {};
  double ordering_share = 0.5;
  Kernel kernel = Kernel::gaussian;
  Init init = Init::pca;
  Metric metric = Metric::euclidean;
  std::uint64_t seed = 1;
  std::size_t threads = 0;            // 0: all usable cores. It never changes the result.
  std::optional<double> spread = {};  // The growing rule's spread factor: more gives more units.
  // Whether the last epochs lower both errors directly. On, unless `sigma` is set.
  std::optional<bool> refine = {};
  // Whether epochs see samples of a large table, and end once they gain nothing. On where training
  // refines, unless `epochs` or `sigma` is set.
  std::optional<bool> quick = {};

  // These two describe the rows, and a fit sets them. With layers, `metric` plays no part.
  std::vector<LayerMetric> layers = {};
  std::optional<TargetType> target = {};  // Of the last layer, if that is a target.

  RowMetric row_metric() const { return {metric, layers}; }
  bool operator==(const Training&) const = default;
};

// Throws for a value out of range, or for options that contradict each other.
void check(const Training& training);

// Checks the options and sets those that were left unset and that the rule needs.
Training with_defaults(Training training, const Lattice& lattice, std::size_t rows,
                       std::size_t columns = 1);

// Before that, for a map that a target shapes: it must follow its rows more closely.
Training with_target_defaults(Training training, const Lattice& lattice);

}  // namespace tessom
