// Prototypes made ready for the rows that will search them. It picks the kernels, and threads may
// share it. See docs/search.md.
#pragma once

#include <cmath>
#include <cstddef>
#include <mutex>
#include <optional>
#include <span>

#include "tessom/search/block_search.h"
#include "tessom/search/layers.h"
#include "tessom/search/nearest.h"
#include "tessom/search/prototype_tree.h"
#include "tessom/search/screen.h"

namespace tessom {

// What an index is built for. It changes how fast the answers come, and not what they are.
struct Workload {
  const Samples& like;  // A few rows will do.
  std::size_t rows = like.rows();
  std::size_t ranks = 1;  // 2 with runners-up.
  bool has_guesses = false;
  KeptSketches* kept = nullptr;  // If `like` are the very rows, and are searched again and again.
  double tree_work = HUGE_VAL;   // For a row in the last search, if it walked a tree.
  bool may_walk = true;          // False where the tree has just failed to pay.
};

class SearchIndex {
 public:
  // It borrows the prototypes.
  SearchIndex(const Prototypes& prototypes, const Search& search, const Workload& workload);

  const Prototypes& prototypes() const { return prototypes_; }
  // With a tree, each row needs a guess at its winner.
  bool has_tree() const { return tree_.has_value(); }
  // Rows are best given by their guesses' places in this, so that those in turn need the same
  // units. It is empty if their order does not matter.
  std::span<const Unit> order() const;

  void guess(const Samples& samples, RowList rows, std::span<Unit> winners) const;
  // Returns the work that it counted. `runners_up` may be empty.
  double search(const Samples& samples, RowList rows, std::span<Unit> winners,
                std::span<Unit> runners_up) const;

  // The work for one row by brute force, and by the best way that needs no tree.
  double dense_work(bool has_missing) const;
  double work_without_tree(bool has_missing) const;

 private:
  struct Kinds;
  Kinds kinds_of(const Samples& samples, RowList rows) const;
  double scan(const Samples& samples, RowList rows, bool has_missing, std::span<Unit> winners,
              std::span<Unit> runners_up) const;
  bool screens(bool has_missing) const { return screen_ && (screen_->masked || !has_missing); }
  // What rows that have a bound are compared with.
  const Prototypes& points() const { return is_angle_ ? directions_ : prototypes_; }

  const Prototypes& prototypes_;
  Metric metric_;
  bool is_angle_;
  std::size_t rows_;
  std::size_t ranks_;
  Prototypes directions_;             // For an angle, unless some prototype has none.
  std::optional<LayerTable> layers_;  // If they are mixed. Then nothing else is used.
  std::optional<Screen> screen_;
  std::optional<PrototypeTree> tree_;
  mutable std::once_flag formed_;
  mutable std::optional<ProductForm> form_;
};

}  // namespace tessom
