#include "tessom/api/fit_shares.h"

#include <algorithm>

#include "tessom/api/fit_steps.h"
#include "tessom/core/memory.h"
#include "tessom/core/text.h"
#include "tessom/dataset/checkpoint.h"
#include "tessom/dataset/error_sums.h"
#include "tessom/dataset/footprint.h"
#include "tessom/dataset/shared_steps.h"
#include "tessom/model/description.h"
#include "tessom/train/batch.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

// Nothing if the size is left to the data.
std::optional<Lattice> lattice_asked_for(const FitOptions& options,
                                         std::vector<std::string>& notes) {
  const auto* const request = std::get_if<LatticeRequest>(&options.lattice);
  if (request && request->size.empty() && !options.start) return std::nullopt;
  return chosen_lattice(options, Samples(std::span<const float>(), 1), notes);
}

double map_bytes_for(const Table& table, const std::optional<Lattice>& lattice,
                     std::size_t dimensions) {
  const auto has_missing = [](const Column& column) { return column.missing > 0; };
  return training_bytes(lattice ? lattice->units() : default_units(table.rows), dimensions,
                        std::ranges::any_of(table.columns, has_missing));
}

// It leaves out the divisors and the centres, whose last digits depend on how the rows are shared.
std::string options_of_job(Map map, const FitOptions& options) {
  const Matrix<double> start =
      options.start ? start_values(*options.start, map.preparation) : Matrix<double>();
  for (Feature& feature : map.preparation.features) feature.centre = feature.divisor = 1;
  map.preparation.named_labels.clear();
  return description_of(map) + packed(start);
}

class SharedFit {
 public:
  SharedFit(Shares& shares, const FitOptions& options, const Resources& resources)
      : shares_(&shares),
        options_(options),
        resources_(resources),
        memory_(resources.memory_or_default()),
        table_(shares) {}

  Fit run() {
    Preparation preparation = table_.select_columns(options_.columns, notes_);
    std::optional<Lattice> lattice = lattice_asked_for(options_, notes_);
    table_.learn_scaling(scaling_needs(options_), preparation, notes_);
    note_constants(preparation, notes_);
    const double map_bytes = map_bytes_for(table_.schema(), lattice, preparation.dimensions());
    require_room(map_bytes, memory_);
    const std::uint64_t data = resources_.checkpoint.empty() ? 0 : table_.fingerprint(preparation);
    const SharedSamples samples(*shares_, {preparation, map_bytes});
    if (samples.is_streamed()) {
      notes_.emplace_back("the rows do not fit in --memory, so they were streamed from $TMPDIR");
    }

    const Stopwatch stopwatch;
    if (!lattice) {
      lattice = lattice_for(samples.counted_rows(), samples.principal_axes(2).deviations,
                            std::get<LatticeRequest>(options_.lattice));
    }
    const Training training = chosen_training(options_, *lattice, table_.schema().rows, notes_);
    Fit fit = {{std::move(*lattice), {}, std::move(preparation), training}, {}};
    std::optional<Checkpoint> checkpoint;
    if (!resources_.checkpoint.empty()) {
      checkpoint.emplace(resources_.checkpoint, data, options_of_job(fit.map, options_));
    }
    fit.map.prototypes = trained(samples, fit.map, checkpoint);
    fit.train_seconds = stopwatch.seconds();
    conclude(samples, fit);
    fit.notes = std::move(notes_);
    return fit;
  }

 private:
  Resumed resumed(const SharedSamples& samples, const Map& map,
                  const std::optional<Checkpoint>& checkpoint) {
    Resumed state;
    if (checkpoint) {
      if (shares_->leads()) state = checkpoint->read();
      state = unpacked<Resumed>(shares_->from_leader(packed(state)));
    }
    if (state.epochs > 0) {
      notes_.push_back(fmt::format("resumed from {}, after {} of {}",
                                   resources_.checkpoint.string(), state.epochs,
                                   counted(map.training.epochs.value(), "epoch")));
    } else if (options_.start) {
      state.prototypes =
          from_data_units(start_values(*options_.start, map.preparation), map.preparation);
    } else {
      state.prototypes =
          samples.starting_prototypes(map.lattice, map.training.init, map.training.seed);
    }
    check_start(state.prototypes, map.lattice, map.preparation.dimensions());
    return state;
  }

  Prototypes trained(const SharedSamples& samples, const Map& map,
                     std::optional<Checkpoint>& checkpoint) {
    Resumed state = resumed(samples, map, checkpoint);
    Epochs epochs = {.has_missing = samples.has_missing(), .first = state.epochs};
    epochs.count = [&](const Prototypes& prototypes, Tally& tally) {
      const TallyRequest ask = {samples.recipe(), prototypes, map.training.metric,
                                samples.has_missing()};
      copy_totals(sum(*shares_, ask), tally.totals().values());
    };
    epochs.after = [&](std::size_t done, const Prototypes& prototypes) {
      const bool is_due = checkpoint && (checkpoint->is_due() || done == map.training.epochs);
      if (is_due && shares_->leads()) checkpoint->write(done, prototypes);
    };
    Prototypes prototypes = train_batch(epochs, map.lattice, map.training,
                                        std::move(state.prototypes), options_.progress);
    report(options_.progress, 1);
    return prototypes;
  }

  void conclude(const SharedSamples& samples, Fit& fit) {
    Map& map = fit.map;
    const std::string description = description_of(map);
    ErrorSums sums(map.lattice);
    copy_totals(sum(*shares_, ErrorsRequest{samples.recipe(), description, map.prototypes}),
                sums.totals);
    fit.errors = sums.errors();
    fit.hits = sums.hits();

    const std::size_t wanted = subsample_rows(bytes_per_row(map.prototypes.columns()), memory_);
    const SampleRequest ask = {samples.spread(wanted), description,
                               map.prototypes,         fit.hits,
                               options_.clusters,      options_.training.threads};
    auto found = unpacked<Conclusion>(shares_->conclude(packed(Question(ask))));
    map.clusters = std::move(found.clusters);
    map.usual = std::move(found.usual);
    if (const std::size_t left = table_.schema().rows - samples.counted_rows(); left > 0) {
      notes_.push_back(fmt::format("left out {} with {} or no weight", counted(left, "row"),
                                   why_no_unit(map.preparation)));
    }
    if (wanted < samples.counted_rows() && !map.clusters.empty()) {
      notes_.push_back(fmt::format("the clusters come from a sample of {} rows", wanted));
    }
    for (const auto& more : {cluster_count_notes(map, options_.clusters), found.notes}) {
      notes_.insert(notes_.end(), more.begin(), more.end());
    }
  }

  Shares* shares_;
  const FitOptions& options_;
  const Resources& resources_;
  std::size_t memory_;
  SharedTable table_;
  std::vector<std::string> notes_;
};

// What fit_and_score() would hold. Categories are counted only if they could tip the balance.
double bytes_to_hold(const Table& table, const FitOptions& options, Shares& shares,
                     std::size_t memory) {
  std::vector<std::string> no_notes;
  const auto* const request = std::get_if<LatticeRequest>(&options.lattice);
  const bool is_plain =
      options.training.rule != Rule::growing && (request == nullptr || !options.start);
  const std::optional<Lattice> lattice =
      is_plain ? lattice_asked_for(options, no_notes) : std::nullopt;
  const auto bytes_for = [&](std::size_t dimensions) {
    return static_cast<double>(table.rows) * bytes_per_row(dimensions) +
           map_bytes_for(table, lattice, dimensions);
  };
  const double most = bytes_for(table.columns.size() * std::min(table.rows, most_categories));
  if (fits(most, memory)) return most;
  if (options.method) return bytes_for(table.columns.size());  // It chooses its own features.
  return bytes_for(SharedTable(shares).select_columns(options.columns, no_notes).features.size());
}

}  // namespace

std::size_t Resources::memory_or_default() const {
  return memory == 0 ? default_memory() : memory;
}

void require_tallies(const FitOptions& options, std::string_view cannot) {
  const Training& training = options.training;
  check(training);
  std::string_view rule;
  if (training.rule == Rule::online || training.steps) rule = "the online rule";
  if (training.rule == Rule::growing) rule = "the growing rule";
  if (options.has_regions()) rule = "a map with forbidden regions";
  if (options.method) fail("--method needs the whole table at once, so it cannot {}", cannot);
  if (rule.empty()) return;
  fail("{} takes the rows one at a time, so it cannot {}; only the batch rule can", rule, cannot);
}

Table schema_of(Shares& shares) {
  return SharedTable(shares).schema();
}

Fit fit_shares(Shares& shares, const FitOptions& options, const Resources& resources) {
  require_tallies(options, "be split among workers");
  return SharedFit(shares, options, resources).run();
}

Fit fit_within(const Table& table, const FitOptions& options, const Resources& resources) {
  const std::size_t memory = resources.memory_or_default();
  OnlyShare share(table, {.memory = memory, .threads = options.training.threads});
  if (resources.checkpoint.empty()) {
    const double bytes = bytes_to_hold(table, options, share, memory);
    if (fits(bytes, memory)) return fit_and_score(table, options);
    require_tallies(options, fmt::format("stream rows that need --memory {}", memory_for(bytes)));
  }
  require_tallies(options, "keep a --checkpoint");
  return fit_shares(share, options, resources);
}

}  // namespace tessom
