#include "tessom/theory/simulation.h"

#include <exception>

#include "tessom/train/online.h"

namespace tessom::theory {
namespace {

// The online rule runs to its last step unless its space throws.
struct SeenEnough : std::exception {};

// Whichever row the rule asks for, this draws a new one.
class DrawnSpace final : public Space {
 public:
  DrawnSpace(const Simulation& simulation, const Prototypes& start, Random& random,
             const Watcher& watcher)
      : simulation_(&simulation),
        random_(&random),
        watcher_(&watcher),
        input_(start.columns()),
        weights_(start, Metric::euclidean) {}

  Unit winner(std::size_t /*row*/) override {
    simulation_->source(*random_, input_);
    return weights_.winner(input_);
  }

  void move(std::size_t /*row*/, std::size_t first_unit,
            std::span<const double> fractions) override {
    weights_.move(input_, first_unit, fractions);
    if (++steps_ % simulation_->watch_every != 0 || !*watcher_) return;
    if (!(*watcher_)(steps_, weights())) throw SeenEnough();
  }

  Prototypes weights() const { return weights_.prototypes(); }

 private:
  const Simulation* simulation_;
  Random* random_;
  const Watcher* watcher_;
  std::vector<float> input_;
  MovingPrototypes weights_;
  std::size_t steps_ = 0;
};

}  // namespace

Source source_of(Density density) {
  return [density](Random& random, std::span<float> input) {
    for (float& value : input) value = static_cast<float>(draw(density, random));
  };
}

Prototypes simulate(const Simulation& simulation, const Lattice& lattice, const Prototypes& start,
                    Run& run, const Watcher& watcher) {
  const Training training = {.steps = simulation.steps,
                             .order = Order::given,
                             .sigma = Schedule{static_cast<double>(simulation.neighbours)},
                             .rate = simulation.rate,
                             .decay = simulation.decay,
                             .kernel = Kernel::bubble};
  DrawnSpace space(simulation, start, run.random, watcher);
  try {
    // The space draws its own rows, so every step asks it for row 0.
    train_online(
        simulation.steps, [](std::size_t) -> std::size_t { return 0; }, lattice,
        with_defaults(training, lattice, 1), space, run.progress);
  } catch (const SeenEnough&) {
    // The weights are as the watcher last saw them.
  }
  return space.weights();
}

Prototypes random_start(const Source& source, std::size_t units, std::size_t dimensions,
                        Random& random) {
  Prototypes start(units, dimensions);
  for (std::size_t unit = 0; unit < units; ++unit) source(random, start.row(unit));
  return start;
}

Prototypes even_start(Density density, std::size_t units) {
  const std::vector<double> values = even_quantiles(density, units);
  Prototypes start(units, 1);
  for (std::size_t unit = 0; unit < units; ++unit) {
    start(unit, 0) = static_cast<float>(values[unit]);
  }
  return start;
}

std::vector<double> first_coordinates(const Prototypes& weights) {
  std::vector<double> values(weights.rows());
  for (std::size_t unit = 0; unit < values.size(); ++unit) values[unit] = weights(unit, 0);
  return values;
}

}  // namespace tessom::theory
