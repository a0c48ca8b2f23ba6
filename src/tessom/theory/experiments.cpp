#include "tessom/theory/experiments.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/theory/figures.h"
#include "tessom/theory/record.h"
#include "tessom/theory/spectrum.h"

namespace tessom::theory {
namespace {

constexpr std::size_t most_theory_runs = 10'000;
constexpr std::size_t most_theory_steps = 1'000'000'000;
constexpr std::size_t most_neighbours = 100;

double real_of(std::size_t count) {
  return static_cast<double>(count);
}

// Units that share nearly all their neighbours come closer than a float can tell.
void require_distinct_units(const Chain& chain) {
  const std::vector<double> weights = equilibrium(chain);
  const auto meet = [&](double a, double b) { return (b - a) * real_of(chain.units) < 1e-2; };
  if (std::ranges::adjacent_find(weights, meet) == weights.end()) return;
  fail(
      "with ⟦neighbours⟧ {} some of {} would end in one place; give more units or fewer neighbours",
      chain.neighbours, counted(chain.units, "unit"));
}

// The time by which this share of all the runs had ended, or NaN if they had not.
double time_of_share(std::vector<double> times, std::size_t runs, double share) {
  const auto rank = static_cast<std::size_t>(std::ceil(share * real_of(runs)));
  std::ranges::sort(times);
  return rank <= times.size() ? times[rank - 1] : NAN;
}

void record_ordering(const OrderingFindings& found, Record& record) {
  const std::size_t runs = found.trials.runs;
  const bool all_ordered = found.times.size() == runs;
  const Estimate steps = all_ordered ? estimate_of(found.times) : Estimate{NAN, NAN};
  record.add("mean_steps", steps.mean);
  record.add("standard_error", steps.standard_error);
  record.add("ordered_runs", real_of(found.times.size()));
  if (!all_ordered) {
    record.note(fmt::format("{} of {} had no order after {}, so there is no mean; raise ⟦steps⟧",
                            runs - found.times.size(), counted(runs, "run"),
                            counted(found.trials.steps, "step")));
  }
  ExperimentTable shares = {
      "shares", "Steps until a share of the runs is in order", {"share", "steps"}};
  for (const double share : {0.1, 0.25, 0.5, 0.75, 0.9, 1.0}) {
    shares.rows.push_back({share, time_of_share(found.times, runs, share)});
  }
  record.add(shares);
}

void record_exits(const std::vector<ExitsAtRate>& all, Record& record) {
  ExperimentTable table = {
      "exits",
      "Runs that left an ordered start within " + counted(all[0].trials.steps, "step"),
      {"rate", "runs", "chains_left", "grids_left", "grid_median_steps"}};
  for (const ExitsAtRate& exits : all) {
    const Trials& trials = exits.trials;
    table.rows.push_back({trials.rate, real_of(trials.runs), real_of(exits.chain.size()),
                          real_of(exits.grid.times.size()),
                          time_of_share(exits.grid.times, trials.runs, 0.5)});
    if (exits.chain.empty()) continue;
    record.note(fmt::format(
        "at the rate {} neighbours round to the same float, and such a tie can undo the order",
        trials.rate));
  }
  record.add(table);
}

ExperimentResult ordering_experiment(Record& record) {
  OrderingFindings found;
  Chain& chain = found.chain;
  chain = {record.count("units", 10, 3, 100), record.count("neighbours", 1, 1, most_neighbours),
           record.choice("density", Density::uniform)};
  require_distinct_units(chain);
  // A run's length grows about as the cube of the units.
  const std::size_t cube = chain.units * chain.units * chain.units;
  found.trials = {
      record.number("rate", 0.1, 1e-4, 0.99).value(),
      record.count("runs", std::clamp<std::size_t>(5'000'000 / cube, 10, 5000), 1, 10'000'000),
      record.count("steps", 20'000'000, 1, most_theory_steps)};
  found.grid_side = {record.count("side", 6, 2, 30), 1, chain.density};
  const Effort effort = record.begin();

  found.times = ordering_times(chain, found.trials, effort.part(0, 2));
  found.trace = ordering_trace(chain, found.trials, effort.part(0, 2));
  // At a small rate a grid takes too long to be seen leaving, so larger ones stand beside it.
  const std::set<double> rates = {found.trials.rate, 0.2, 0.3, 0.5};
  for (const double rate : rates) {
    const Trials trials = {rate, std::min<std::size_t>(found.trials.runs, 20),
                           std::min<std::size_t>(found.trials.steps, 20'000)};
    const Effort part = effort.part(1, 2).part(found.exits.size(), rates.size());
    found.exits.push_back({trials, chain_exit_times(chain, trials, part.part(0, 2)),
                           grid_exits(found.grid_side, trials, part.part(1, 2))});
  }
  record_ordering(found, record);
  record_exits(found.exits, record);
  return record.finish(ordering_svg(found));
}

void record_equilibrium(const EquilibriumFindings& found, Record& record) {
  const Density density = found.chain.density;
  record.add("mse", distortion_on_line(density, found.weights));
  record.add("slowest_decay", -found.eigenvalues.front().real());
  record.add_list("weights", found.weights);
  const std::vector<double> probabilities = cell_probabilities(density, found.weights);
  ExperimentTable cells = {"cells",
                           "The equilibrium, and where the online rule ends",
                           {"unit", "weight", "probability", "simulated"}};
  ExperimentTable spectrum = {"eigenvalues", "The Jacobian's eigenvalues", {"real", "imaginary"}};
  for (std::size_t i = 0; i < found.chain.units; ++i) {
    cells.rows.push_back({real_of(i), found.weights[i], probabilities[i],
                          found.approaches.empty() ? NAN : found.approaches.back().weights[i]});
    spectrum.rows.push_back({found.eigenvalues[i].real(), found.eigenvalues[i].imag()});
  }
  record.add(cells);
  record.add(spectrum);
  if (found.chain.units > 1 && found.chain.units <= 2 * found.chain.neighbours) {
    record.note("some units have all the others as neighbours, so they rest in the same place");
  }
}

void record_approaches(const EquilibriumFindings& found, std::size_t steps, Record& record) {
  const double decay = -found.eigenvalues.front().real();
  ExperimentTable constant = {"constant_gains",
                              "Constant gains: the mean of |m - m*|^2 over the second half",
                              {"gain", "error", "standard_error", "error_over_gain"}};
  ExperimentTable falling = {"falling_gains",
                             "Robbins-Monro gains: |m - m*|^2 at the end, and its power of t",
                             {"gain", "error", "standard_error", "power", "expected_power"}};
  for (const Approach& each : found.approaches) {
    const double size = each.gain.size;
    const Estimate error = each.error;
    if (each.gain.falls) {
      falling.rows.push_back({gain_text(each.gain), error.mean, error.standard_error, each.power,
                              -std::min(1.0, 2 * size * decay)});
      continue;
    }
    constant.rows.push_back({size, error.mean, error.standard_error, error.mean / size});
    // The start's share of the error falls as exp(-2·gain·decay·t).
    if (const double needed = 8 / (size * decay); real_of(steps) < needed) {
      record.note(fmt::format("the gain {} needs about {:.0f} steps to forget its start",
                              gain_text(each.gain), needed));
    }
  }
  record.add(constant);
  record.add(falling);
}

void record_descent(const Descent& descent, Record& record) {
  ExperimentTable stages = {"descent",
                            "The distortion on " + counted(descent.rows.size(), "row"),
                            {"step", "distortion", "gradient", "changed_winners"}};
  for (const DescentStage& stage : descent.stages) {
    stages.rows.push_back(
        {real_of(stage.steps), stage.distortion, stage.gradient, real_of(stage.changes)});
  }
  record.add(stages);
  record.add_list("descent_rows", descent.rows);
  record.add_list("descent_weights", descent.weights);
}

ExperimentResult equilibrium_experiment(Record& record) {
  EquilibriumFindings found;
  Chain& chain = found.chain;
  chain = {record.count("units", 5, 1, 1000), record.count("neighbours", 1, 0, most_neighbours),
           record.choice("density", Density::uniform)};
  const double rate = record.number("rate", 0.1, 1e-4, 0.99).value();
  const std::size_t runs = record.count("runs", 20, 0, most_theory_runs);
  const std::size_t steps = record.count("steps", 50'000, 100, most_theory_steps);
  const std::size_t rows = record.count("rows", 50, 2, 100'000);
  const Effort effort = record.begin();

  found.weights = equilibrium(chain);
  found.eigenvalues = eigenvalues(jacobian(chain, found.weights));
  if (runs > 0) {
    const std::array<Gain, 5> gains = {{{rate}, {rate / 4}, {rate / 16}, {1, true}, {10, true}}};
    for (const Gain gain : gains) {
      const Effort part = effort.part(found.approaches.size(), gains.size() + 1);
      found.approaches.push_back(approach(chain, found.weights, gain, runs, steps, part));
    }
    found.descent = descend(chain, rows, steps, effort.part(gains.size(), gains.size() + 1));
  }
  record_equilibrium(found, record);
  if (runs > 0) {
    record_approaches(found, steps, record);
    record_descent(found.descent, record);
  }
  return record.finish(equilibrium_svg(found));
}

ExperimentResult stability_experiment(Record& record) {
  const std::size_t units = record.count("units", 10, 2, 200);
  const std::size_t neighbours = record.count("neighbours", 1, 0, most_neighbours);
  require_distinct_units({units, neighbours});
  const std::optional<double> height = record.number("height", {}, 1e-3, 100);
  const std::size_t runs = record.count("runs", 4, 1, most_theory_runs);
  const std::size_t steps = record.count("steps", 10'000 * units, 100, most_theory_steps);
  const Effort effort = record.begin();

  const Strip strip(units, neighbours);
  const double threshold = strip.threshold();
  std::vector<double> heights = {0.5, 0.7, 0.9, 1.1, 1.3, 1.5, 2};
  for (double& each : heights) each *= threshold;
  if (height) heights = {*height};

  std::vector<Strip::Folding> foldings;
  ExperimentTable table = {"heights",
                           "The mean ODE's growth of a bend, and the online rule's bend over H",
                           {"height", "growth", "state", "bend", "standard_error"}};
  for (const double each : heights) {
    const Strip::Folding& folding = foldings.emplace_back(
        strip.fold(each, runs, steps, effort.part(foldings.size(), heights.size())));
    table.rows.push_back({each, folding.growth, folding.growth < 0 ? "stable" : "folds",
                          folding.bend.mean, folding.bend.standard_error});
  }
  record.add("threshold", threshold);
  record.add(table);
  return record.finish(stability_svg(units, threshold, foldings));
}

ExperimentResult magnification_experiment(Record& record) {
  const std::size_t units = record.count("units", 640, 10, 10'000);
  std::vector<std::size_t> reaches = {0, 1, 2};
  if (const auto given = record.count("neighbours", 0, most_neighbours)) reaches = {*given};
  const Density density = record.choice("density", Density::linear);
  require_distinct_units({units, reaches.back(), density});
  const std::size_t runs = record.count("runs", 4, 0, most_theory_runs);
  const std::size_t steps = record.count("steps", 1'000'000, 100, most_theory_steps);
  const Effort effort = record.begin();

  // A long chain settles far too slowly to be simulated, so only the shortest is.
  std::vector<std::size_t> sizes = {units};
  while (sizes[0] / 2 >= std::max<std::size_t>(12, 6 * reaches.back())) {
    sizes.insert(sizes.begin(), sizes[0] / 2);
  }
  ExperimentTable exponents = {
      "exponents",
      "The points' density as a power of the inputs'",
      {"neighbours", "units", "exponent", "claimed", "simulated", "standard_error"}};
  ExperimentTable distances = {"distances",
                               "The points' Kolmogorov distance from the inputs' distribution",
                               {"neighbours", "units", "weighted", "unweighted"}};
  std::vector<std::vector<Spread>> spreads;
  for (const std::size_t neighbours : reaches) {
    Estimate simulated = simulated_exponent({sizes[0], neighbours, density}, runs, steps,
                                            effort.part(spreads.size(), reaches.size()));
    std::vector<Spread>& list = spreads.emplace_back();
    for (const std::size_t size : sizes) {
      const Spread& spread = list.emplace_back(spread_of({size, neighbours, density}));
      exponents.rows.push_back({real_of(neighbours), real_of(size), spread.exponent,
                                claimed_exponent(neighbours), simulated.mean,
                                simulated.standard_error});
      distances.rows.push_back({real_of(neighbours), real_of(size), spread.weighted_distance,
                                spread.unweighted_distance});
      simulated = {NAN, NAN};
    }
  }
  if (density == Density::uniform) {
    record.note("every power of a uniform density is the same, so there is no exponent to measure");
  }
  record.add(exponents);
  record.add(distances);
  return record.finish(magnification_svg(spreads));
}

QuantizerSearch read_search(Record& record, Density density, std::size_t units,
                            std::size_t dimensions) {
  dimensions = record.count("dimensions", dimensions, 1, 10);
  return {record.choice("density", density),
          record.count("units", units, 1, dimensions == 1 ? 10'000 : 1024), dimensions,
          record.count("starts", 1, 1000).value_or(0)};
}

ExperimentResult quantize_experiment(Record& record) {
  const QuantizerSearch search = read_search(record, Density::normal, 8, 1);
  const std::vector<Quantizer> quantizers = quantize_by_halves(search, record.begin());
  const Quantizer& found = quantizers.back();

  ExperimentTable cells = {"cells", "The points, and their cells' probabilities", {}};
  for (std::size_t k = 0; k < search.dimensions; ++k) {
    cells.columns.push_back(fmt::format("x{}", k));
  }
  cells.columns.emplace_back("probability");
  for (std::size_t i = 0; i < search.units; ++i) {
    cells.rows.emplace_back(found.points.row(i).begin(), found.points.row(i).end());
    cells.rows.back().emplace_back(found.probabilities[i]);
  }
  const double power = -2 / real_of(search.dimensions);
  ExperimentTable sizes = {"sizes",
                           "The distortion by the number of points n; scaled is times n^(2/d)",
                           {"units", "distortion", "scaled"}};
  std::vector<double> distortions;
  for (const Quantizer& each : quantizers) {
    const double units = real_of(each.points.rows());
    distortions.push_back(each.distortion);
    sizes.rows.push_back({units, each.distortion, each.distortion / std::pow(units, power)});
  }
  record.add("distortion", found.distortion);
  record.add("power", power_of_size(quantizers, distortions));
  record.add("expected_power", power);
  record.add_list("points", found.points);
  record.add_list("probabilities", found.probabilities);
  record.add(cells);
  record.add(sizes);
  if (search.dimensions > 1) {
    record.note("beyond one dimension this is the best local optimum found; ⟦starts⟧ tries more");
  }
  return record.finish(quantizer_svg(search.density, quantizers));
}

ExperimentResult integrate_experiment(Record& record) {
  const QuantizerSearch search = read_search(record, Density::uniform, 128, 2);
  const Integral wanted = {record.choice("function", Integrand::cosine), search.density,
                           search.dimensions};
  const std::size_t runs = record.count("runs", 400, 1, most_theory_runs);
  const Effort effort = record.begin();

  const std::vector<Quantizer> quantizers = quantize_by_halves(search, effort);
  const double exact = exact_value(wanted);
  std::vector<double> errors;
  std::vector<double> random_errors;
  ExperimentTable sizes = {"sizes",
                           "By the number of points; Monte Carlo's error is a root mean square",
                           {"units", "estimate", "error", "monte_carlo_error"}};
  for (const Quantizer& each : quantizers) {
    const std::size_t units = each.points.rows();
    const double estimate = quantized_value(wanted.integrand, each);
    const Effort brief = {effort.part(quantizers.size() + units, 1).seed, effort.threads};
    errors.push_back(std::abs(estimate - exact));
    random_errors.push_back(monte_carlo_error(wanted, units, runs, brief));
    sizes.rows.push_back({real_of(units), estimate, errors.back(), random_errors.back()});
  }
  record.add("exact", exact);
  record.add("estimate", quantized_value(wanted.integrand, quantizers.back()));
  record.add("error", errors.back());
  record.add("monte_carlo_error", random_errors.back());
  record.add("power", power_of_size(quantizers, errors));
  record.add("expected_power",
             wanted.integrand == Integrand::step ? NAN : -2 / real_of(search.dimensions));
  record.add("monte_carlo_power", power_of_size(quantizers, random_errors));
  record.add(sizes);
  return record.finish(integration_svg(wanted, quantizers, errors, random_errors));
}

}  // namespace

}  // namespace tessom::theory

namespace tessom {

Names experiment_names() {
  static constexpr std::array<std::string_view, 6> all = {
      "ordering", "equilibrium", "stability", "magnification", "quantize", "integrate"};
  return all;
}

ExperimentResult run_experiment(std::string_view experiment, const ExperimentOptions& options,
                                const Progress& progress) {
  static constexpr std::array by_name = {
      theory::ordering_experiment,  theory::equilibrium_experiment,
      theory::stability_experiment, theory::magnification_experiment,
      theory::quantize_experiment,  theory::integrate_experiment};
  const std::size_t index = index_of_choice(experiment_names(), experiment, "the experiment");
  theory::Record record(experiment_names()[index], options, progress);
  return by_name.at(index)(record);
}

}  // namespace tessom
