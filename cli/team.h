// The processes that run one command together. Only tessom-mpi has a team.
#pragma once

#include <cstddef>
#include <memory>

#include "tessom/stream/shares.h"

namespace tessom::cli {

class Team {
 public:
  virtual ~Team() = default;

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
  virtual std::unique_ptr<Shares> shares(const Table& own, const ShareOptions& options) = 0;
};

inline std::unique_ptr<Team>& team() {
  static std::unique_ptr<Team> joined;
  return joined;
}

inline bool leads() {
  return !team() || team()->rank() == 0;
}

}  // namespace tessom::cli
