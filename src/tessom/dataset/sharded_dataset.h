// Rows in other processes, which are reached by messages.
#pragma once

#include "tessom/dataset/dataset.h"

namespace tessom {

class ShardedDataset final : public Dataset {
 public:
  // Borrows `shares`.
  explicit ShardedDataset(Shares& shares);

  const Table& schema() const override { return schema_; }
  void tally(const Prototypes& prototypes, Metric metric, Tally& tally) override;
  bool leads() const override { return shares_->leads(); }
  Message from_leader(Message message) override { return shares_->from_leader(std::move(message)); }
  std::vector<Answer> gather(const Request& request) override;
  std::vector<double> sum(const SumRequest& request) override;

 private:
  Starts row_starts() const override { return row_starts_; }
  void use(const Recipe& recipe) override { recipe_ = recipe; }
  std::optional<Message> run_elsewhere(const SampleRequest& request) override;

  Shares* shares_;
  Table schema_;
  Starts row_starts_ = {0};
  std::optional<Recipe> recipe_;
};

// The other end of Shares::finish().
Message run_on_samples(const Message& request, const std::vector<Message>& samples,
                       const SampleJob& job);

}  // namespace tessom
