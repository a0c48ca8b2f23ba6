// Searches the same rows again and again while the prototypes change. Where the map is large enough
// it skips most units, exactly, starting from each row's last winner. See docs/search.md.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tessom/search/nearest.h"

namespace tessom {

class SearchIndex;
struct KeptSketches;

class Searcher {
 public:
  // What one search leaves for the next, where the rows cannot stay in memory between them.
  struct Hints {
    std::vector<Unit> winners;  // One for each row.
    std::size_t units = 0;      // On the map that they are from. 0 before any search.
    std::size_t dense_turns = 0;
  };

  Searcher(const Samples& samples, Search search);
  Searcher(const Samples& samples, Search search, Hints hints);

  Searcher(Searcher&&) = default;
  Searcher& operator=(Searcher&&) = default;

  Hints hints() && { return {std::move(winners_), units_, dense_turns_}; }

  // Finds the winners, and the runners-up too if there is room for one to each row. Returns the
  // arithmetic that it counted, as a share of a dense search's.
  double search(const Prototypes& prototypes, std::span<Unit> runners_up = {});
  // The same with prototypes that are ready, and so many rows to a thread at a time. Returns the
  // work that it counted for each row.
  double search(const SearchIndex& index, std::size_t run_rows, std::span<Unit> runners_up);
  static constexpr std::size_t longest_run = 2048;

  const std::vector<Unit>& winners() const& { return winners_; }
  std::vector<Unit> winners() && { return std::move(winners_); }

 private:
  void order_rows(std::span<const Unit> units, std::size_t chunk_rows);

  Samples samples_;
  Search search_;
  std::vector<Unit> winners_;
  std::size_t units_ = 0;             // On the map that the winners are from.
  std::vector<std::uint32_t> order_;  // Within each chunk of rows, counting from its first.
  std::size_t dense_turns_ = 0;
  double tree_work_ = HUGE_VAL;
  std::shared_ptr<KeptSketches> kept_;
};

}  // namespace tessom
