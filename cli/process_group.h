// The processes that run one command together. Only tessom-mpi has a process group.
#pragma once

#include <cstddef>
#include <memory>

#include "tessom/dataset/shares.h"

namespace tessom::cli {

class ProcessGroup {
 public:
  virtual ~ProcessGroup() = default;

  // From here on, only the first process prints.
  virtual void join() = 0;
  virtual void leave() = 0;

  // Prints the message, and ends every process.
  virtual void fail(const char* message, int status) = 0;

  virtual std::size_t rank() const = 0;
  virtual std::size_t size() const = 0;
  virtual std::size_t size_on_this_machine() const = 0;

  // Every process's message, in the order of their ranks.
  virtual std::vector<Message> gather(const Message& own) = 0;

  // `own` is this process's share of the rows.
  virtual std::unique_ptr<Shares> shares(const Table& own, const ShardOptions& options) = 0;
};

inline std::unique_ptr<ProcessGroup>& process_group() {
  static std::unique_ptr<ProcessGroup> joined;
  return joined;
}

inline bool leads() {
  return !process_group() || process_group()->rank() == 0;
}

}  // namespace tessom::cli
