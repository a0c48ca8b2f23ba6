// A table's prepared rows, in chunks. Those that memory has no room for wait in a scratch file,
// so that an epoch reads floats and neither parses nor scales.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tessom/core/file.h"
#include "tessom/core/tally.h"
#include "tessom/dataset/protocol.h"
#include "tessom/search/searcher.h"

namespace tessom {

// Calls `visit(slice, its first row)` for slices that fit, without the text that no feature needs.
void for_each_slice(const Table& table, const Preparation& preparation, std::size_t rows,
                    const std::function<void(const Table&, std::size_t)>& visit);

// The same for the rows of a recipe, and for a target that may be among their labels.
void for_each_slice(const Table& table, Preparation preparation,
                    const std::optional<Preparation>& target, std::size_t rows,
                    const std::function<void(const Table&, std::size_t)>& visit);

Prepared prepare(const Table& table, const Recipe& recipe, std::size_t threads);

class Chunks {
 public:
  Chunks(const Table& table, const Recipe& recipe, const ShardOptions& options);
  // One chunk, which it borrows.
  Chunks(const Samples& samples, std::size_t threads, Pruning pruning);

  const RowCounts& counts() const { return counts_; }

  // The samples last until `visit` returns.
  void for_each(const std::function<void(const Samples&)>& visit);

  // For each rising mark, the row that holds it. The rows that count follow each other from
  // `start` on, and each is as long as its weight, or else 1.
  Prepared rows_at(std::span<const double> marks, double start, bool by_weight);

  // The tally may have a weight for each column even if these rows have no missing value.
  void tally(const Prototypes& prototypes, const Counting& counting, Tally& total);
  // Of the rows at these marks along the weights, each with a weight of 1.
  void tally_at(std::span<const double> marks, double start, const Prototypes& prototypes,
                const Counting& counting, Tally& total);
  void forget_winners();

 private:
  struct Chunk {
    std::size_t rows = 0;
    double counted = 0;  // Those of them that count, and their weight.
    double weight = 0;
    std::optional<Samples> held = {};
    Prepared owned = {};
    std::optional<Searcher> searcher = {};  // Of held rows.
    std::uint64_t offset = 0;               // Of the others, in `values_`.
    bool has_weights = false;
    std::size_t dense_turns = 0;
  };

  Chunk& add(const Samples& samples);
  void keep(Prepared rows, bool hold);
  Samples samples_of(const Chunk& chunk, bool has_missing);
  void fill_rows(std::span<const double> marks, double start, bool by_weight,
                 std::span<float> values, std::vector<double>& weights);
  void copy_rows(const Chunk& chunk, std::span<const double> marks, double start,
                 std::span<float> values) const;
  void find_rows(const Chunk& chunk, std::span<const double> marks, double start, bool by_weight,
                 std::span<float> values, std::vector<double>& weights);
  void count(Searcher& searcher, const Samples& samples, const Prototypes& prototypes,
             const Counting& counting, Tally& tally) const;

  std::size_t columns_;
  std::size_t threads_;
  Pruning pruning_ = Pruning::automatic;
  RowCounts counts_ = {.columns = columns_};
  std::deque<Chunk> chunks_;
  std::optional<File> values_;   // For each chunk, its rows and then its weights.
  std::optional<File> winners_;  // From the last epoch: where the next search starts.
  Searcher::Hints hints_;
  Matrix<float> drawn_;  // Kept between epochs, since fresh memory costs more than the copying.
  std::vector<float> loaded_;
  std::vector<double> loaded_weights_;
};

}  // namespace tessom
