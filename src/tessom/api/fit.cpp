#include "tessom/api/fit.h"

#include "tessom/api/fit_shares.h"
#include "tessom/dataset/footprint.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/fit/finish.h"
#include "tessom/fit/flow.h"
#include "tessom/fit/lattice_choice.h"
#include "tessom/fit/relevance.h"
#include "tessom/train/relational.h"

namespace tessom {
namespace {

// What fit_and_score() would hold. Categories are counted only if they could tip the balance.
double bytes_to_hold(Dataset& rows, const FitOptions& options, std::size_t memory) {
  const Table& table = rows.schema();
  const auto bytes_for = [&](std::size_t dimensions) {
    return static_cast<double>(table.rows) * bytes_per_row(dimensions) +
           map_bytes(table, options, dimensions);
  };
  // A target's columns are held beside the features, and for a while by themselves too.
  std::vector<std::string> no_notes;
  const bool has_target = !options.columns.target.empty();
  const double most = bytes_for((has_target ? 2 : 1) * table.columns.size() *
                                std::min(table.rows, most_categories));
  if (fits(most, memory)) return most;
  if (options.method) return bytes_for(table.columns.size());  // It chooses its own features.
  const std::size_t features = rows.select_columns(options.columns, no_notes).features.size();
  if (!has_target) return bytes_for(features);
  return bytes_for(2 * (features + rows.select_target(options.columns, no_notes).features.size()));
}

}  // namespace

Map fit(const Table& table, const FitOptions& options) {
  return options.clusters == no_clusters ? train_map(table, options)
                                         : fit_and_score(table, options).map;
}

Fit fit_and_score(const Table& table, const FitOptions& options) {
  return fit_dataset(*held_dataset(table, options.training.threads), options);
}

Table schema_of(Shares& shares) {
  return sharded_dataset(shares)->schema();
}

Fit fit_shares(Shares& shares, const FitOptions& options, const Resources& resources) {
  require_tallies(options, "be split among workers");
  return fit_dataset(*sharded_dataset(shares), options, resources);
}

Message finish_on_samples(const Message& request, const std::vector<Message>& samples) {
  return run_on_samples(request, samples, [](SampleTask task) -> SampleJob {
    return task == SampleTask::finish ? finish_on_sample : relevance_on_sample;
  });
}

Fit fit_within(const Table& table, const FitOptions& options, const Resources& resources) {
  const std::size_t memory = resources.memory_or_default();
  if (table.is_sparse()) {
    require_room_for_sparse(table, options.units_asked_for(), memory);
    return fit_dataset(*held_dataset(table, options.training.threads), options, resources);
  }
  LocalDataset rows(table, ShardOptions{.memory = memory, .threads = options.training.threads});
  if (options.is_precomputed && resources.checkpoint.empty()) {
    // The matrix stays where it is, so only the map takes memory.
    const std::size_t asked = options.units_asked_for();
    const std::size_t units =
        asked > 0 ? asked
                  : default_units(options, table.rows, options.geometry().most_default_units);
    require_room(relational_bytes(units, std::min(table.rows, table.columns.size())), memory);
    return fit_and_score(table, options);
  }
  if (resources.checkpoint.empty()) {
    const double bytes = bytes_to_hold(rows, options, memory);
    if (fits(bytes, memory)) return fit_and_score(table, options);
    require_tallies(options, fmt::format("stream rows that need ⟦memory⟧ {}", memory_for(bytes)));
  }
  require_tallies(options, "keep a ⟦checkpoint⟧");
  return fit_dataset(rows, options, resources);
}

}  // namespace tessom
