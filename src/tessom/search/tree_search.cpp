#include "tessom/search/tree_search.h"

#include <bit>
#include <memory>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/tree_search.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/top_two-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

// Lower bounds on the squared distances from a block of rows to the points in a slab.
//
// A row's distance to a slab has a part along each axis, by which the row overshoots the box, and
// one across them all. This sets `bounds` to the squares of the first, less what rounding could
// have added, and `across` to the square of the second as if the slab had no thickness.
HWY_INLINE void start_bounds(const Block& block, const float* frame, const Slab& slab,
                             float rounding, PerRow& bounds, PerRow& across) {
  Floats squares[walk_vectors];
  Floats along[walk_vectors][slab_axes];
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    squares[v] = hn::Zero(floats);
    TESSOM_UNROLL for (Floats& sum : along[v]) sum = hn::Zero(floats);
  }
  for (std::size_t k = 0; k < block.columns(); ++k) {
    const float* const column = frame + k * tile_width;
    Floats y[walk_vectors];
    TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
      y[v] = hn::Sub(block.load(k, v), hn::Set(floats, column[0]));
      squares[v] = hn::MulAdd(y[v], y[v], squares[v]);
    }
    TESSOM_UNROLL for (std::size_t a = 0; a < slab_axes; ++a) {
      TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
        along[v][a] = hn::MulAdd(y[v], hn::Set(floats, column[a + 1]), along[v][a]);
      }
    }
  }
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    Floats bound =
        hn::NegMulAdd(hn::Set(floats, rounding), squares[v], hn::Set(floats, -least_square));
    Floats rest = hn::Add(squares[v], bound);
    TESSOM_UNROLL for (std::size_t a = 0; a < slab_axes; ++a) {
      const Floats t = along[v][a];
      const Floats over = hn::Sub(
          t, hn::Min(hn::Max(t, hn::Set(floats, slab.low[a])), hn::Set(floats, slab.high[a])));
      bound = hn::MulAdd(over, over, bound);
      rest = hn::NegMulAdd(t, t, rest);
    }
    bounds.store(v, bound);
    across.store(v, rest);
  }
}

// After this no point in the slab has a score below its bound.
HWY_INLINE void finish_bounds(const Slab& slab, const PerRow& across, PerRow& bounds) {
  const Floats zero = hn::Zero(floats);
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    const Floats length = hn::Sqrt(hn::Max(zero, across.load(v)));
    const Floats over = hn::Max(zero, hn::Sub(length, hn::Set(floats, slab.thickness)));
    bounds.store(v, hn::MulAdd(over, over, bounds.load(v)));
  }
}

HWY_INLINE void score_tile(const Block& block, const float* tile,
                           Floats (&scores)[tile_width][walk_vectors]) {
  TESSOM_UNROLL for (auto& of_unit : scores) {
    TESSOM_UNROLL for (Floats& score : of_unit) score = hn::Zero(floats);
  }
  for (std::size_t k = 0; k < block.columns(); ++k) {
    TESSOM_UNROLL for (std::size_t u = 0; u < tile_width; ++u) {
      const Floats w = hn::Set(floats, tile[k * tile_width + u]);
      TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
        scores[u][v] = add_square(scores[u][v], hn::Sub(block.load(k, v), w));
      }
    }
  }
}

float squared_distance(std::span<const float> row, const float* prototype) {
  Floats sums[4] = {hn::Zero(floats), hn::Zero(floats), hn::Zero(floats), hn::Zero(floats)};
  const auto add = [&](Floats& sum, std::size_t k) HWY_ATTR {
    sum = add_square(sum, hn::Sub(hn::LoadU(floats, &row[k]), hn::LoadU(floats, prototype + k)));
  };
  std::size_t k = 0;
  for (; k + 4 * lanes <= row.size(); k += 4 * lanes) {
    TESSOM_UNROLL for (std::size_t v = 0; v < 4; ++v) add(sums[v], k + v * lanes);
  }
  for (; k + lanes <= row.size(); k += lanes) add(sums[0], k);
  float sum = sum_of(hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
  for (; k < row.size(); ++k) sum += (row[k] - prototype[k]) * (row[k] - prototype[k]);
  return sum;
}

// Fetches rows into the cache a piece at a time, between other work. A core that is asked for many
// lines at once drops most of the requests.
class Fetcher {
 public:
  HWY_INLINE void start(const float* values, std::size_t columns,
                        std::span<const std::size_t> rows) {
    values_ = values;
    columns_ = columns;
    rows_ = rows;
    fetched_ = 0;
  }

  HWY_INLINE void step() {
    constexpr std::size_t longest_piece = 208;
    if (rows_.empty()) return;
    const std::size_t piece = std::min(longest_piece, columns_ - fetched_);
    prefetch({values_ + rows_[0] * columns_ + fetched_, piece});
    fetched_ += piece;
    if (fetched_ == columns_) start(values_, columns_, rows_.subspan(1));
  }

 private:
  const float* values_ = nullptr;
  std::size_t columns_ = 0;
  std::span<const std::size_t> rows_;
  std::size_t fetched_ = 0;
};

// Work is counted for each row, in about the time of one lane of a multiply-add.
constexpr std::size_t dense_work(std::size_t columns) {
  return columns + 4;
}
constexpr std::size_t tile_work(std::size_t columns) {
  return 5 * columns + 16;
}
constexpr std::size_t pair_work(std::size_t columns) {
  return 3 * columns;
}

class Walk {
 public:
  Walk(const TreeSearch& search, std::size_t ranks)
      : podium_(ranks),
        search_(search),
        tree_(search.tree),
        sketched_(!search.sketches.empty()),
        values_((sketched_ ? search.sketches : search.samples.values()).data()),
        block_(tree_.frames.columns() / tile_width),
        rounding_(slab_rounding(block_.columns())),
        taken_by_(tree_.nodes.size()),
        queue_(tree_.nodes.size()),
        bounded_(new Bounded[tree_.nodes.size()]),
        seen_(new Seen[sketched_ ? tree_.tiles.rows() : 0]) {}

  std::size_t work() const {
    return tiles_ * walk_rows * tile_work(block_.columns()) +
           pairs_ * pair_work(search_.samples.columns());
  }

  void guess(std::span<const std::size_t> rows) {
    block_.fill(values_, rows);
    podium_.clear();
    meet_tiles(tree_.landmarks, 0, tree_.landmarks.rows());
    seen_count_ = 0;
    announce(podium_, rows);
  }

  void search(std::span<const std::size_t> rows, std::span<const std::size_t> next_rows) {
    // Short rows arrive in time without help.
    if (block_.columns() > 16) next_block_.start(values_, block_.columns(), next_rows);
    if (sketched_) {
      whole_rows_.start(search_.samples.values().data(), search_.samples.columns(), rows);
    }
    block_.fill(values_, rows);
    podium_.clear();
    ++blocks_;
    // The last block's rows were much like these, so the branches that it needed go untested.
    std::swap(entered_, expected_);
    entered_.clear();
    std::uint32_t homes[walk_rows];
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      homes[lane] = tree_.leaf_of[search_.winners[rows[lane]]];
    }
    for (const std::uint32_t leaf : std::span(homes, rows.size())) {
      if (taken_by_[leaf] != blocks_) enter_leaf(leaf);
    }
    opened_.clear();
    for (const std::uint32_t leaf : expected_) open_above(leaf);
    for (const std::uint32_t leaf : entered_) open_above(leaf);
    for (const std::uint32_t node : opened_) queue_children(node);
    bounded_count_ = 0;
    descend(podium_.limits());
    if (sketched_) {
      announce(settle(rows), rows);
    } else {
      announce(podium_, rows);
    }
  }

 private:
  struct Bounded {
    PerRow bounds;
    PerRow across;
    std::uint32_t node;
  };
  struct Seen {
    PerRow scores[tile_width];
    const float* units;
  };

  HWY_INLINE void fetch() {
    next_block_.step();
    whole_rows_.step();
  }

  void meet_tiles(const Matrix<float>& tiles, std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) {
      const float* const tile = tiles.row(index).data();
      Floats scores[tile_width][walk_vectors];
      score_tile(block_, tile + tile_width, scores);
      podium_.meet(tile, scores);
      fetch();
      if (sketched_) {
        Seen& seen = seen_[seen_count_++];
        seen.units = tile;
        TESSOM_UNROLL for (std::size_t u = 0; u < tile_width; ++u) {
          TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
            seen.scores[u].store(v, scores[u][v]);
          }
        }
      }
    }
    tiles_ += last - first;
  }

  void enter_leaf(std::uint32_t leaf) {
    taken_by_[leaf] = blocks_;
    entered_.push_back(leaf);
    const TreeNode& node = tree_.nodes[leaf];
    meet_tiles(tree_.tiles, node.first / tile_width, divide_up(node.last, tile_width));
  }

  void open_above(std::uint32_t node) {
    for (node = tree_.nodes[node].parent; taken_by_[node] != blocks_;
         node = tree_.nodes[node].parent) {
      taken_by_[node] = blocks_;
      opened_.push_back(node);
    }
  }

  HWY_INLINE void queue_children(std::uint32_t node) {
    const std::uint32_t first = tree_.nodes[node].first_child;
    const std::uint32_t last = first + tree_.nodes[node].children;
    std::size_t count = queued_;
    for (std::uint32_t child = first; child < last; ++child) {
      queue_[count] = child;
      count += taken_by_[child] != blocks_ ? 1 : 0;
    }
    queued_ = count;
  }

  // Nothing in the first loop waits for a result, and the slow roots have a loop of their own, so
  // that the core stays full.
  void bound_queue() {
    const std::size_t count = std::exchange(queued_, 0);
    Bounded* const fresh = &bounded_[bounded_count_];
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t node = queue_[i];
      fresh[i].node = node;
      start_bounds(block_, tree_.frames.row(node).data(), tree_.nodes[node].slab, rounding_,
                   fresh[i].bounds, fresh[i].across);
      fetch();
    }
    for (std::size_t i = 0; i < count; ++i) {
      finish_bounds(tree_.nodes[fresh[i].node].slab, fresh[i].across, fresh[i].bounds);
    }
    tiles_ += count;
    bounded_count_ += count;
  }

  // Takes each node that could hold a unit within some row's limit, a level at a time.
  void descend(const PerRow& limits) {
    std::size_t first = 0;
    while (queued_ > 0 || first < bounded_count_) {
      bound_queue();
      for (; first < bounded_count_; ++first) {
        const Bounded& next = bounded_[first];
        if (rows_within(next.bounds, limits) == 0 || taken_by_[next.node] == blocks_) continue;
        if (tree_.nodes[next.node].children == 0) {
          enter_leaf(next.node);
        } else {
          taken_by_[next.node] = blocks_;
          queue_children(next.node);
        }
      }
    }
  }

  // Sketches are never further apart than their points. So the true distance to the nearest sketch
  // is a limit, and only the units whose sketches are within it need their true distances.
  TopTwo settle(std::span<const std::size_t> rows) {
    const TopTwo by_sketch = podium_;
    TopTwo truly(podium_.ranks);
    PerRow limits;
    limits.fill(-infinity);
    const PerRow slack = rounding_of_rows();
    const auto measure = [&](std::size_t lane, Unit unit) {
      truly.meet(
          lane, static_cast<float>(unit),
          squared_distance(search_.samples.row(rows[lane]), search_.prototypes.row(unit).data()));
      limits.of_row[lane] =
          truly.limits().of_row[lane] * (1 + search_.sketch_rounding) + slack.of_row[lane];
      ++pairs_;
    };
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      for (const PerRow& units : std::span(by_sketch.units, podium_.ranks)) {
        measure(lane, static_cast<Unit>(units.of_row[lane]));
      }
    }

    descend(limits);
    for (const Seen& seen : std::span(seen_.get(), std::exchange(seen_count_, 0))) {
      for (std::size_t u = 0; u < tile_width; ++u) {
        const float unit = seen.units[u];
        if (unit == most_units) continue;
        std::uint64_t left = rows_within(seen.scores[u], limits);
        for (; left != 0; left &= left - 1) {
          const auto lane = static_cast<std::size_t>(std::countr_zero(left));
          const bool measured = by_sketch.units[0].of_row[lane] == unit ||
                                by_sketch.units[podium_.ranks - 1].of_row[lane] == unit;
          if (!measured) measure(lane, static_cast<Unit>(unit));
        }
      }
    }
    return truly;
  }

  PerRow rounding_of_rows() const {
    PerRow slack;
    for (std::size_t v = 0; v < walk_vectors; ++v) {
      Floats square = hn::Zero(floats);
      for (std::size_t k = 0; k < block_.columns(); ++k) {
        square = hn::MulAdd(block_.load(k, v), block_.load(k, v), square);
      }
      slack.store(v, hn::MulAdd(square, hn::Set(floats, search_.sketch_rounding),
                                hn::Set(floats, least_square)));
    }
    return slack;
  }

  void announce(const TopTwo& top_two, std::span<const std::size_t> rows) const {
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      search_.winners[rows[lane]] = static_cast<Unit>(top_two.units[0].of_row[lane]);
      if (top_two.ranks == 2) {
        search_.runners_up[rows[lane]] = static_cast<Unit>(top_two.units[1].of_row[lane]);
      }
    }
  }

  TopTwo podium_;
  const TreeSearch& search_;
  const PrototypeTree& tree_;
  bool sketched_;
  const float* values_;
  Block block_;
  float rounding_;
  Fetcher next_block_;
  Fetcher whole_rows_;
  std::uint32_t blocks_ = 0;
  std::vector<std::uint32_t> taken_by_;  // The last block that needed no more bounds on each node.
  std::vector<std::uint32_t> entered_;   // This block's leaves,
  std::vector<std::uint32_t> expected_;  // and the last one's.
  std::vector<std::uint32_t> opened_;
  std::vector<std::uint32_t> queue_;
  std::size_t queued_ = 0;
  std::unique_ptr<Bounded[]> bounded_;
  std::size_t bounded_count_ = 0;
  std::unique_ptr<Seen[]> seen_;  // The scores of sketches.
  std::size_t seen_count_ = 0;
  std::size_t tiles_ = 0;
  std::size_t pairs_ = 0;
};

}  // namespace

void guess_winners(const TreeSearch& search, const RowList& rows) {
  Walk walk(search, 1);
  for (std::size_t first = 0; first < rows.size(); first += walk_rows) {
    walk.guess(block_at(rows, first, walk_rows));
  }
}

double search_by_tree(const TreeSearch& search, RowList& rows) {
  Walk walk(search, search.runners_up.empty() ? 1 : 2);
  const std::size_t dense_row = search.prototypes.rows() * dense_work(search.samples.columns());
  std::size_t done = 0;
  while (done < rows.size() && walk.work() <= (done + walk_rows) * dense_row) {
    const auto members = block_at(rows, done, walk_rows);
    done += members.size();
    walk.search(members, block_at(rows, done, walk_rows));
  }
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(done));
  return static_cast<double>(walk.work()) / static_cast<double>(dense_row);
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(guess_winners);
HWY_EXPORT(search_by_tree);

void guess_winners(const TreeSearch& search, const RowList& rows) {
  HWY_DYNAMIC_DISPATCH(guess_winners)(search, rows);
}

double search_by_tree(const TreeSearch& search, RowList& rows) {
  return rows.empty() ? 0 : HWY_DYNAMIC_DISPATCH(search_by_tree)(search, rows);
}

}  // namespace tessom
#endif
