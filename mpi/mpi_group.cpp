// All of tessom-mpi that is not tessom. Every rank runs `train` on its own share of the rows.
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <cstdio>
#include <numeric>
#include <thread>

#include "process_group.h"
#include "tessom/core/fail.h"

namespace tessom::cli {
namespace {

using namespace std::chrono_literals;

int as_count(std::size_t count) {
  if (count > INT_MAX) fail("a message of {} items is beyond MPI's limit", count);
  return static_cast<int>(count);
}

std::size_t size_of(MPI_Comm ranks) {
  int size = 0;
  MPI_Comm_size(ranks, &size);
  return static_cast<std::size_t>(size);
}

// MPI's own errors end the job, so no call's result is checked.
std::vector<Message> from_every_rank(const Message& own) {
  const int length = as_count(own.size());
  std::vector<int> lengths(size_of(MPI_COMM_WORLD));
  MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
  Message all(as_count(std::accumulate(lengths.begin(), lengths.end(), std::size_t{0})), '\0');
  std::vector<int> starts(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  MPI_Allgatherv(own.data(), length, MPI_BYTE, all.data(), lengths.data(), starts.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  std::vector<Message> messages;
  for (std::size_t i = 0; i < starts.size(); ++i) messages.emplace_back(all, starts[i], lengths[i]);
  return messages;
}

class RankShares final : public Shares {
 public:
  RankShares(const Table& own, const ShardOptions& options)
      : shard_(own, options), leads_(options.index == 0) {}

  std::vector<Message> gather(const Message& question) override {
    return from_every_rank(shard_.answer(question));
  }

  std::vector<double> sum(const Message& question) override {
    std::vector<double> totals = shard_.totals(question);
    MPI_Allreduce(MPI_IN_PLACE, totals.data(), as_count(totals.size()), MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
    return totals;
  }

  bool leads() const override { return leads_; }

  Message from_leader(Message message) override {
    int length = as_count(message.size());
    MPI_Bcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD);
    message.resize(length);
    MPI_Bcast(message.data(), length, MPI_BYTE, 0, MPI_COMM_WORLD);
    return message;
  }

 private:
  Shard shard_;
  bool leads_;
};

class MpiGroup final : public ProcessGroup {
 public:
  void join() override {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_dup(MPI_COMM_WORLD, &failures_);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine_);
    messages_ = dup(STDERR_FILENO);
    if (rank_ == 0) return;
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
  }

  // The first rank may yet fail to write the model, and an abort must not meet MPI_Finalize.
  void leave() override {
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
  }

  // An error that every rank meets, such as a bad option, is told once and needs no abort.
  void fail(const char* message, int status) override {
    if (all_fail()) {
      if (rank_ == 0) dprintf(messages_, "tessom: %s\n", message);
      return leave();
    }
    dprintf(messages_, "tessom: rank %d: %s\n", rank_, message);
    MPI_Abort(MPI_COMM_WORLD, status);
  }

  std::size_t rank() const override { return static_cast<std::size_t>(rank_); }
  std::size_t size() const override { return size_of(MPI_COMM_WORLD); }
  std::size_t size_on_this_machine() const override { return size_of(machine_); }

  std::vector<Message> gather(const Message& own) override { return from_every_rank(own); }

  std::unique_ptr<Shares> shares(const Table& own, const ShardOptions& options) override {
    return std::make_unique<RankShares>(own, options);
  }

 private:
  bool all_fail() const {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(failures_, &request);
    int have_all = 0;
    const auto end = std::chrono::steady_clock::now() + 500ms;
    while (have_all == 0 && std::chrono::steady_clock::now() < end) {
      std::this_thread::sleep_for(1ms);
      MPI_Test(&request, &have_all, MPI_STATUS_IGNORE);
    }
    return have_all != 0;
  }

  int rank_ = 0;
  int messages_ = STDERR_FILENO;
  MPI_Comm failures_ = MPI_COMM_NULL;
  MPI_Comm machine_ = MPI_COMM_NULL;
};

[[maybe_unused]] const std::unique_ptr<ProcessGroup>& mpi_group = process_group() =
    std::make_unique<MpiGroup>();

}  // namespace
}  // namespace tessom::cli
