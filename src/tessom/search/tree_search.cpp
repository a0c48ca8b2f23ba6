#include "tessom/search/tree_search.h"

#include <memory>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/core/prefetch.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/tree_search.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/node_bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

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

template <class Traits, bool masked>
class Walk {
 public:
  explicit Walk(const TreeSearch& search)
      : podium_(search.runners_up.empty() ? 1 : 2),
        search_(search),
        tree_(search.tree),
        block_(search.samples.columns()),
        taken_by_(tree_.nodes.size()),
        queue_(tree_.nodes.size()),
        bounded_(new Bounded[tree_.nodes.size()]) {}

  double work() const {
    const std::size_t for_column = is_euclidean<Traits> && !masked ? 5 : 7;
    return static_cast<double>(tiles_ * walk_rows * (for_column * block_.columns() + 16));
  }

  void guess(std::span<const std::size_t> rows) {
    start(rows);
    meet_tiles(tree_.landmarks, 0, tree_.landmarks.rows());
    announce(rows);
  }

  void search(std::span<const std::size_t> rows, std::span<const std::size_t> next_rows) {
    // Short rows arrive in time without help.
    if (block_.columns() > 16) {
      next_block_.start(search_.samples.values().data(), block_.columns(), next_rows);
    }
    start(rows);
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
    descend();
    announce(rows);
  }

 private:
  struct Bounded {
    NodeBounds bounds;
    std::uint32_t node;
  };

  void start(std::span<const std::size_t> rows) {
    block_.fill(search_.samples.values().data(), rows);
    for (std::size_t v = 0; search_.is_angle && v < walk_vectors; ++v) block_.make_unit_length(v);
    podium_.clear();
  }

  void meet_tiles(const Matrix<float>& tiles, std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) {
      const float* const tile = tiles.row(index).data();
      Floats scores[tile_width][walk_vectors];
      score_tile<Traits>(block_, tile + tile_width, scores);
      podium_.meet(tile, scores);
      next_block_.step();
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
      if constexpr (is_euclidean<Traits>) {
        start_slab_bounds(block_, tree_, node, fresh[i].bounds);
      } else {
        set_box_bounds<Traits>(block_, tree_, node, fresh[i].bounds.least);
      }
      next_block_.step();
    }
    for (std::size_t i = 0; is_euclidean<Traits> && i < count; ++i) {
      finish_slab_bounds(tree_.nodes[fresh[i].node].slab, fresh[i].bounds);
    }
    tiles_ += count;
    bounded_count_ += count;
  }

  // Takes each node that could hold a unit within some row's limit, a level at a time.
  void descend() {
    const PerRow& limits = podium_.limits();
    std::size_t first = 0;
    while (queued_ > 0 || first < bounded_count_) {
      bound_queue();
      for (; first < bounded_count_; ++first) {
        const Bounded& next = bounded_[first];
        if (rows_within(next.bounds.least, limits) == 0 || taken_by_[next.node] == blocks_) {
          continue;
        }
        if (tree_.nodes[next.node].children == 0) {
          enter_leaf(next.node);
        } else {
          taken_by_[next.node] = blocks_;
          queue_children(next.node);
        }
      }
    }
  }

  void announce(std::span<const std::size_t> rows) const {
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      search_.winners[rows[lane]] = static_cast<Unit>(podium_.units[0].of_row[lane]);
      if (podium_.ranks == 2) {
        search_.runners_up[rows[lane]] = static_cast<Unit>(podium_.units[1].of_row[lane]);
      }
    }
  }

  TopTwo podium_;
  const TreeSearch& search_;
  const PrototypeTree& tree_;
  Block<masked> block_;
  Fetcher next_block_;
  std::uint32_t blocks_ = 0;
  std::vector<std::uint32_t> taken_by_;  // The last block that needed no more bounds on each node.
  std::vector<std::uint32_t> entered_;   // This block's leaves,
  std::vector<std::uint32_t> expected_;  // and the last one's.
  std::vector<std::uint32_t> opened_;
  std::vector<std::uint32_t> queue_;
  std::size_t queued_ = 0;
  std::unique_ptr<Bounded[]> bounded_;
  std::size_t bounded_count_ = 0;
  std::size_t tiles_ = 0;
};

// Calls `job(walk)`.
template <class Job>
void with_walk(const TreeSearch& search, const Job& job) {
  with_traits(search.tree.metric, [&]<class Traits>(Traits /*tag*/) HWY_ATTR {
    if constexpr (has_node_bounds<Traits>) {
      search.has_missing ? job(Walk<Traits, true>(search)) : job(Walk<Traits, false>(search));
    }
  });
}

}  // namespace

bool can_walk(Metric metric) {
  return with_traits(metric, []<class Traits>(Traits /*tag*/) { return has_node_bounds<Traits>; });
}

void guess_winners(const TreeSearch& search, const RowList& rows) {
  with_walk(search, [&](auto walk) HWY_ATTR {
    for (std::size_t first = 0; first < rows.size(); first += walk_rows) {
      walk.guess(block_at(rows, first, walk_rows));
    }
  });
}

double search_by_tree(const TreeSearch& search, double budget, RowList& rows) {
  std::size_t done = 0;
  double work = 0;
  with_walk(search, [&](auto walk) HWY_ATTR {
    while (done < rows.size() && work <= static_cast<double>(done + walk_rows) * budget) {
      const auto members = block_at(rows, done, walk_rows);
      done += members.size();
      walk.search(members, block_at(rows, done, walk_rows));
      work = walk.work();
    }
  });
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(done));
  return work;
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(can_walk);
HWY_EXPORT(guess_winners);
HWY_EXPORT(search_by_tree);

bool can_walk(Metric metric) {
  return HWY_DYNAMIC_DISPATCH(can_walk)(metric);
}

void guess_winners(const TreeSearch& search, const RowList& rows) {
  if (!rows.empty()) HWY_DYNAMIC_DISPATCH(guess_winners)(search, rows);
}

double search_by_tree(const TreeSearch& search, double budget, RowList& rows) {
  return rows.empty() ? 0 : HWY_DYNAMIC_DISPATCH(search_by_tree)(search, budget, rows);
}

}  // namespace tessom
#endif
