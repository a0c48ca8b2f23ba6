// Rows in this process: one shard, which answers with no serialising.
#pragma once

#include <optional>

#include "tessom/dataset/chunks.h"
#include "tessom/dataset/dataset.h"

namespace tessom {

class LocalDataset final : public Dataset {
 public:
  // Each borrows its rows. This one holds them all once they are prepared.
  explicit LocalDataset(const Table& table, std::size_t threads = 0);
  // This one takes them a chunk at a time. The table may have no rows.
  LocalDataset(const Table& table, const ShardOptions& options);
  // These are prepared already.
  explicit LocalDataset(const Samples& samples, std::size_t threads = 0,
                        Pruning pruning = Pruning::automatic);

  const Table& schema() const override { return *table_; }
  bool is_held() const override { return is_held_; }
  Samples samples() const override { return is_held_ ? samples_.value() : Dataset::samples(); }
  Prepared& rows() override { return is_held_ ? rows_ : Dataset::rows(); }
  void tally(const Prototypes& prototypes, const Counting& counting, Tally& tally) override;
  void end_epochs() override { chunks_.value().forget_winners(); }
  std::vector<Answer> gather(const Request& request) override;
  std::vector<double> sum(const SumRequest& request) override;
  void use(const Recipe& recipe) override;

 private:
  struct Replies;

  Starts row_starts() const override { return {0, static_cast<double>(table_->rows)}; }

  Table no_table_;
  const Table* table_;
  ShardOptions options_;
  bool is_held_ = true;
  std::optional<Recipe> recipe_;
  Prepared rows_;
  std::optional<Samples> samples_;
  std::optional<Chunks> chunks_;
  SpreadRows spread_of_;
  std::optional<Prepared> spread_;  // Kept between the passes that find the principal axes.
};

}  // namespace tessom
