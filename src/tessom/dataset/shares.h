// Rows that are spread over shares: MPI's ranks, Dask's partitions, or one table too large for
// memory. A training asks every share the same question, and only the answers travel.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "tessom/table/table.h"

namespace tessom {

using Message = std::string;

struct ShardOptions {
  std::size_t index = 0;    // Its place among the shares, whose rows follow each other.
  std::size_t memory = 0;   // In bytes. 0: default_memory().
  std::size_t threads = 0;  // 0: all usable cores.
};

// A question holds all that its answer needs. So a share that is lost can be made again from its
// table, and what a share keeps between questions only saves time.
class Shard {
 public:
  // Borrows the table, which may have no rows.
  explicit Shard(const Table& table, const ShardOptions& options = {});
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;
  ~Shard();

  Message answer(const Message& question);
  std::vector<double> totals(const Message& question);

 private:
  class Answers;
  std::unique_ptr<Answers> answers_;
};

// The clusters and the usual fit of a trained map, from each share's sample of its rows.
Message conclusion(const Message& question, const std::vector<Message>& samples);

// How questions reach the shares.
class Shares {
 public:
  virtual ~Shares() = default;

  // Each share's answer(), in their order.
  virtual std::vector<Message> gather(const Message& question) = 0;

  // The sum of their totals().
  virtual std::vector<double> sum(const Message& question) = 0;

  // This is the only step whose answers are rows, so it may be taken nearer to them.
  virtual Message conclude(const Message& question) {
    return conclusion(question, gather(question));
  }

  // Where every process runs the training, one of them keeps the checkpoint and tells the others.
  virtual bool leads() const { return true; }
  virtual Message from_leader(Message message) { return message; }
};

// All the rows, in this process.
class OnlyShare final : public Shares {
 public:
  explicit OnlyShare(const Table& table, const ShardOptions& options = {})
      : shard_(table, options) {}

  std::vector<Message> gather(const Message& question) override {
    return {shard_.answer(question)};
  }
  std::vector<double> sum(const Message& question) override { return shard_.totals(question); }

 private:
  Shard shard_;
};

}  // namespace tessom
