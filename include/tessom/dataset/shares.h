// Rows that are divided into shards: MPI's ranks, or Dask's partitions. A training sends every
// shard the same request, and only the answers travel.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tessom/table/table.h"

namespace tessom {

using Message = std::string;

struct ShardOptions {
  std::size_t index = 0;    // Its place among the shards, whose rows follow each other.
  std::size_t memory = 0;   // In bytes. 0: default_memory().
  std::size_t threads = 0;  // 0: all usable cores.
};

class LocalDataset;

// A request holds all that its answer needs. So a shard that is lost can be made again from its
// table, and what a shard keeps between requests only saves time.
class Shard {
 public:
  // Borrows the table, which may have no rows.
  explicit Shard(const Table& table, const ShardOptions& options = {});

  Message answer(const Message& request);
  std::vector<double> totals(const Message& request);

 private:
  std::shared_ptr<LocalDataset> rows_;
};

// How requests reach the shards.
class Shares {
 public:
  virtual ~Shares() = default;

  // Each shard's answer(), in their order.
  virtual std::vector<Message> gather(const Message& request) = 0;
  // The sum of their totals().
  virtual std::vector<double> sum(const Message& request) = 0;
  // Only the last request is answered with rows. To keep those near the shards, return what
  // finish_on_samples() gives there for their answers.
  virtual std::optional<Message> finish(const Message& /*request*/) { return {}; }

  // Where every process runs the training, one of them keeps the checkpoint and tells the others.
  virtual bool leads() const { return true; }
  virtual Message from_leader(Message message) { return message; }
};

}  // namespace tessom
