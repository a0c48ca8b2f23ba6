#include "tessom/search/searcher.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/search/block_search.h"
#include "tessom/search/tree_search.h"

namespace tessom {
namespace {

// Below these, building a tree or walking it costs more than it saves.
constexpr std::size_t fewest_rows_to_prune = 1000;
constexpr std::size_t fewest_units_to_prune = 128;

// So few rows do not repay arranging the prototypes for a block.
constexpr std::size_t most_lone_rows = 4;

// Where pruning has just cost more than it saved, it is not tried again at once.
constexpr std::size_t dense_turns_after_loss = 3;

// Rows are put in order a chunk at a time, so that those fetched together stay in a cache.
std::size_t chunk_rows_for(std::size_t rows, std::size_t units) {
  const std::size_t chunks = divide_up(rows, 32 * std::max<std::size_t>(units, 1024));
  return divide_up(rows, chunks * most_block_rows) * most_block_rows;
}

// Long runs fill the blocks of rows that need a second look; short ones keep cores busy.
std::size_t run_rows_for(std::size_t rows, const Prototypes& prototypes) {
  const std::size_t blocks = std::clamp<std::size_t>(rows / (48 * most_block_rows), 1, 32);
  const std::size_t worth_a_thread = grain_for(prototypes.values().size() / 16 + 16);
  return std::max(blocks, divide_up(worth_a_thread, most_block_rows)) * most_block_rows;
}

RowList rows_between(std::size_t first, std::size_t last) {
  RowList rows(last - first);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

// Leaves the rows without missing values, and returns those of the others that have something
// known.
RowList take_rows_with_gaps(const Samples& samples, RowList& rows) {
  RowList with_missing;
  if (!samples.has_missing()) return with_missing;
  std::erase_if(rows, [&](std::size_t row) {
    const std::size_t known = known_columns(samples.row(row));
    if (known > 0 && known < samples.columns()) with_missing.push_back(row);
    return known < samples.columns();
  });
  return with_missing;
}

// Compares rows with every unit.
class DenseSearch {
 public:
  DenseSearch(const Samples& samples, const Prototypes& prototypes, Metric metric,
              std::span<Unit> winners, std::span<Unit> runners_up)
      : samples_(samples),
        prototypes_(prototypes),
        metric_(metric),
        winners_(winners),
        runners_up_(runners_up) {}

  void operator()(RowList whole, const RowList& with_missing) {
    if (runners_up_.empty() && metric_ == Metric::euclidean && samples_.rows() <= most_lone_rows) {
      whole = search_lone_rows(samples_, whole, prototypes_, winners_);
    } else if (!whole.empty() && runners_up_.empty()) {
      std::call_once(formed_, [&] { form_ = product_form(prototypes_, metric_); });
      if (form_) whole = search_by_products(samples_, whole, *form_, winners_);
    }
    search_by_differences(samples_, whole, false, prototypes_, metric_, winners_, runners_up_);
    search_by_differences(samples_, with_missing, true, prototypes_, metric_, winners_,
                          runners_up_);
  }

 private:
  const Samples& samples_;
  const Prototypes& prototypes_;
  Metric metric_;
  std::span<Unit> winners_;
  std::span<Unit> runners_up_;
  std::once_flag formed_;
  std::optional<ProductForm> form_;
};

}  // namespace

Searcher::Searcher(const Samples& samples, const Search& search)
    : samples_(samples), search_(search), winners_(samples.rows(), no_unit) {}

Searcher::Searcher(const Samples& samples, const Search& search, Hints hints)
    : samples_(samples),
      search_(search),
      winners_(std::move(hints.winners)),
      units_(hints.units),
      dense_turns_(hints.dense_turns),
      sketcher_(std::move(hints.sketcher)) {}

double Searcher::search(const Prototypes& prototypes, std::span<Unit> runners_up) {
  if (prototypes.rows() == 0 || prototypes.rows() > most_units) {
    fail("a search needs from 1 to {} prototypes, not {}", most_units, prototypes.rows());
  }
  if (prototypes.columns() != samples_.columns()) {
    fail("the rows have {} columns but the prototypes have {}", samples_.columns(),
         prototypes.columns());
  }
  if (dense_turns_ > 0) {
    --dense_turns_;
  } else if (search_.pruning == Pruning::automatic && search_.metric == Metric::euclidean &&
             samples_.rows() >= fewest_rows_to_prune &&
             prototypes.rows() >= fewest_units_to_prune) {
    const double share = search_pruned(prototypes, runners_up);
    if (share > 1) dense_turns_ = dense_turns_after_loss;
    return share;
  }
  DenseSearch dense(samples_, prototypes, search_.metric, winners_, runners_up);
  parallel_for(samples_.rows(), run_rows_for(samples_.rows(), prototypes), search_.threads,
               [&](std::size_t first, std::size_t last) {
                 RowList rows = rows_between(first, last);
                 const RowList with_missing = take_rows_with_gaps(samples_, rows);
                 dense(std::move(rows), with_missing);
               });
  units_ = prototypes.rows();
  return 1;
}

double Searcher::search_pruned(const Prototypes& prototypes, std::span<Unit> runners_up) {
  const PoolScope helpers;
  const std::size_t count = samples_.rows();
  const PrototypeTree tree = tree_of(prototypes);
  const TreeSearch job = {samples_,
                          prototypes,
                          tree,
                          {sketches_.get(), count * sketch_width(samples_.columns())},
                          sketcher_ ? sketcher_->rounding() : 0,
                          winners_,
                          runners_up};
  const std::size_t run_rows = run_rows_for(count, prototypes);
  if (units_ != prototypes.rows()) {
    parallel_for(count, run_rows, search_.threads, [&](std::size_t first, std::size_t last) {
      RowList rows = rows_between(first, last);
      take_rows_with_gaps(samples_, rows);
      guess_winners(job, rows);
    });
    units_ = prototypes.rows();
  }
  const std::size_t chunk_rows = chunk_rows_for(count, units_);
  order_rows(tree, chunk_rows);

  DenseSearch dense(samples_, prototypes, search_.metric, winners_, runners_up);
  std::vector<double> work(divide_up(count, run_rows));
  parallel_for(count, run_rows, search_.threads, [&](std::size_t first, std::size_t last) {
    RowList rows(last - first);
    for (std::size_t at = first; at < last;) {
      const std::size_t chunk = at - at % chunk_rows;
      for (; at < std::min(last, chunk + chunk_rows); ++at) rows[at - first] = chunk + order_[at];
    }
    const RowList with_missing = take_rows_with_gaps(samples_, rows);
    const double by_tree = search_by_tree(job, rows);
    work[first / run_rows] = by_tree + static_cast<double>(rows.size() + with_missing.size());
    dense(std::move(rows), with_missing);
  });
  return std::reduce(work.begin(), work.end()) / static_cast<double>(count);
}

PrototypeTree Searcher::tree_of(const Prototypes& prototypes) {
  const std::size_t width = sketch_width(samples_.columns());
  if (width == 0) return prototype_tree(prototypes, search_.threads);
  if (!sketcher_) sketcher_.emplace(samples_, search_.threads);
  if (!sketches_) {
    sketches_.reset(new float[samples_.rows() * width]);
    sketcher_->sketch(samples_.values(), {sketches_.get(), samples_.rows() * width},
                      search_.threads);
  }
  Prototypes sketches(prototypes.rows(), width);
  sketcher_->sketch(prototypes.values(), sketches.values(), search_.threads);
  return prototype_tree(sketches, search_.threads);
}

// A counting sort by the place of each row's winner in the tree, with the rows that have none last.
void Searcher::order_rows(const PrototypeTree& tree, std::size_t chunk_rows) {
  order_.resize(samples_.rows());
  parallel_for(order_.size(), chunk_rows, search_.threads,
               [&](std::size_t first, std::size_t last) {
                 const auto none = static_cast<Unit>(units_);
                 std::vector<std::uint32_t> next(units_ + 1);
                 for (std::size_t row = first; row < last; ++row) {
                   ++next[std::min(winners_[row], none)];
                 }
                 std::uint32_t start = 0;
                 for (const Unit unit : tree.units) {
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
