#include "tessom/search/searcher.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/search/index.h"

namespace tessom {
namespace {

// Where the tree has just cost more than it saved, it is not tried again at once.
constexpr std::size_t dense_turns_after_loss = 3;

// Rows are put in order a chunk at a time, so that those fetched together stay in a cache.
std::size_t chunk_rows_for(std::size_t rows, std::size_t units) {
  const std::size_t chunks = divide_up(rows, 32 * std::max<std::size_t>(units, 1024));
  return divide_up(rows, chunks * most_block_rows) * most_block_rows;
}

// Long runs fill the blocks of rows that need a second look; short ones keep cores busy.
std::size_t run_rows_for(std::size_t rows, const Prototypes& prototypes) {
  const std::size_t blocks = std::clamp<std::size_t>(rows / (48 * most_block_rows), 1,
                                                     Searcher::longest_run / most_block_rows);
  const std::size_t worth_a_thread = grain_for(prototypes.values().size() / 16 + 16);
  return std::max(blocks, divide_up(worth_a_thread, most_block_rows)) * most_block_rows;
}

RowList rows_between(std::size_t first, std::size_t last) {
  RowList rows(last - first);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

}  // namespace

Searcher::Searcher(const Samples& samples, Search search)
    : samples_(samples), search_(std::move(search)), winners_(samples.rows(), no_unit) {}

Searcher::Searcher(const Samples& samples, Search search, Hints hints)
    : samples_(samples),
      search_(std::move(search)),
      winners_(std::move(hints.winners)),
      units_(hints.units),
      dense_turns_(hints.dense_turns) {}

double Searcher::search(const Prototypes& prototypes, std::span<Unit> runners_up) {
  const PoolScope helpers;
  const SearchIndex index(prototypes, search_,
                          {.like = samples_,
                           .ranks = runners_up.empty() ? 1U : 2U,
                           .has_guesses = units_ == prototypes.rows(),
                           .kept = kept_.get(),
                           .tree_work = tree_work_,
                           .may_walk = dense_turns_ == 0});
  const double work = search(index, run_rows_for(samples_.rows(), prototypes), runners_up);
  if (!kept_) kept_ = std::make_shared<KeptSketches>();  // One search alone would not use them.
  tree_work_ = index.has_tree() ? work : HUGE_VAL;
  if (dense_turns_ > 0) --dense_turns_;
  if (index.has_tree() && work > index.work_without_tree(samples_.has_missing())) {
    dense_turns_ = dense_turns_after_loss;
  }
  return work / index.dense_work(samples_.has_missing());
}

double Searcher::search(const SearchIndex& index, std::size_t run_rows,
                        std::span<Unit> runners_up) {
  const std::size_t count = samples_.rows();
  if (count == 0) return 0;
  const bool has_guesses =
      std::exchange(units_, index.prototypes().rows()) == index.prototypes().rows();
  if (!has_guesses && index.has_tree()) {
    parallel_for(count, run_rows, search_.threads, [&](std::size_t first, std::size_t last) {
      index.guess(samples_, rows_between(first, last), winners_);
    });
  }
  const std::size_t chunk_rows = chunk_rows_for(count, units_);
  const bool is_ordered = (has_guesses || index.has_tree()) && !index.order().empty();
  if (is_ordered) order_rows(index.order(), chunk_rows);

  std::vector<double> work(divide_up(count, run_rows));
  parallel_for(count, run_rows, search_.threads, [&](std::size_t first, std::size_t last) {
    RowList rows = rows_between(first, last);
    for (std::size_t at = first; is_ordered && at < last;) {
      const std::size_t chunk = at - at % chunk_rows;
      for (; at < std::min(last, chunk + chunk_rows); ++at) rows[at - first] = chunk + order_[at];
    }
    work[first / run_rows] = index.search(samples_, std::move(rows), winners_, runners_up);
  });
  return std::reduce(work.begin(), work.end()) / static_cast<double>(count);
}

// A counting sort by the place of each row's winner among `units`, with the rows that have none
// last.
void Searcher::order_rows(std::span<const Unit> units, std::size_t chunk_rows) {
  order_.resize(samples_.rows());
  parallel_for(order_.size(), chunk_rows, search_.threads,
               [&](std::size_t first, std::size_t last) {
                 const auto none = static_cast<Unit>(units_);
                 std::vector<std::uint32_t> next(units_ + 1);
                 for (std::size_t row = first; row < last; ++row) {
                   ++next[std::min(winners_[row], none)];
                 }
                 std::uint32_t start = 0;
                 for (const Unit unit : units) {
                   start += std::exchange(next[unit], start);
                 }
                 next[none] = start;
                 for (std::size_t row = first; row < last; ++row) {
                   order_[first + next[std::min(winners_[row], none)]++] =
                       static_cast<std::uint32_t>(row - first);
                 }
               });
}

}  // namespace tessom
