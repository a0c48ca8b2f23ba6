#include "tessom/search/placer.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/search/searcher.h"

namespace tessom {
namespace {

// Rows that walk a tree together must be alike, so each leaf needs a good many from the run.
std::size_t rows_in_run(const SearchIndex& index, std::size_t rows) {
  const Prototypes& prototypes = index.prototypes();
  const std::size_t best = index.has_tree()
                               ? 32 * prototypes.rows()
                               : std::max<std::size_t>(32'768 / prototypes.columns(), 192);
  const std::size_t worth_a_thread = grain_for(prototypes.values().size() / 16 + 16);
  const std::size_t wanted = std::max(std::min(best, rows / 8), worth_a_thread);
  return divide_up(wanted, most_block_rows) * most_block_rows;
}

}  // namespace

Placer placer_for(const Prototypes& prototypes, const Search& search, const Workload& workload,
                  bool with_distances) {
  const auto index = std::make_shared<const SearchIndex>(prototypes, search, workload);
  const Search alone = {search.metric, 1};
  const auto place = [index, alone, with_distances, ranks = workload.ranks](const Samples& run) {
    Placement placement;
    placement.runners_up.resize(ranks == 2 ? run.rows() : 0, no_unit);
    Searcher searcher(run, alone);
    searcher.search(*index, Searcher::longest_run, placement.runners_up);
    placement.winners = std::move(searcher).winners();
    if (with_distances) {
      placement.distances = distances_to(run, index->prototypes(), placement.winners, alone);
    }
    return placement;
  };
  return {rows_in_run(*index, workload.rows), place};
}

Placement place_runs(std::size_t rows, std::size_t run_rows, std::size_t threads,
                     const std::function<Placement(std::size_t first, std::size_t last)>& place) {
  Placement all;
  std::mutex sizing;
  parallel_for(rows, run_rows, threads, [&](std::size_t first, std::size_t last) {
    const Placement some = place(first, last);
    const auto take = [&](auto field) {
      if ((some.*field).empty()) return;
      const std::size_t width = (some.*field).size() / (last - first);
      std::unique_lock lock(sizing);
      (all.*field).resize(rows * width);
      auto* const to = &(all.*field)[first * width];
      lock.unlock();
      std::ranges::copy(some.*field, to);
    };
    take(&Placement::winners);
    take(&Placement::runners_up);
    take(&Placement::distances);
    take(&Placement::misfits);
    take(&Placement::places);
  });
  return all;
}

Placement place(const Samples& samples, const Prototypes& prototypes, const Search& search,
                bool with_runners_up) {
  const PoolScope helpers;
  const Placer placer =
      placer_for(prototypes, search, {.like = samples, .ranks = with_runners_up ? 2U : 1U}, true);
  Placement all = place_runs(
      samples.rows(), placer.run_rows, search.threads,
      [&](std::size_t first, std::size_t last) { return placer.place(samples.run(first, last)); });
  all.weights.assign(samples.weights().begin(), samples.weights().end());
  return all;
}

}  // namespace tessom
