#include "tessom/table/csv/pass.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/core/progress.h"

namespace tessom {
namespace {

// Each piece is read in the hope that it does not start inside quotes.
struct Attempt {
  OwnedLines lines;
  std::optional<Piece> piece = {};
  std::exception_ptr failure = {};  // With no lines, it is the stream's.
};

class Joiner {
 public:
  Joiner(const PieceReader& reader, std::size_t memory, bool ends_file)
      : reader_(&reader),
        pass_{Rows(reader.plans), {}, {}, {}},
        allowance_(memory / 2),
        ends_file_(ends_file) {
    const auto width = std::ranges::count_if(
        reader.plans, [](const Plan& plan) { return plan.numbers.has_value(); });
    pass_.numbers = std::make_shared<StoredNumbers>(static_cast<std::size_t>(width), memory / 2);
  }

  void join(Attempt& attempt) {
    if (!unfinished_.text.empty() && !attempt.lines.text.empty()) {
      unfinished_.append(attempt.lines.view());
      if (unfinished_.text.size() > longest_row) refuse_open_quote();
      if (attempt.lines.text.find('"') == std::string::npos) return;
      attempt.lines = std::exchange(unfinished_, {});
      attempt.piece = reader_->read(attempt.lines.view());
    } else if (attempt.failure) {
      std::rethrow_exception(attempt.failure);
    }
    const Piece& piece = attempt.piece.value();
    if (piece.rows.count > 0 || doubtful_.text.size() > longest_row) {
      if (!doubtful_.text.empty()) add(reader_->read_all(std::exchange(doubtful_, {}).view()));
      add(piece);
    }
    doubtful_.append(piece.doubtful);
    unfinished_.append(piece.unfinished);
  }

  Pass finish() {
    if (!unfinished_.text.empty()) refuse_open_quote();
    const Footer footer = ends_file_ ? find_footer(doubtful_.view(), reader_->layout)
                                     : Footer{doubtful_.view(), {}, {}};
    add(reader_->read_all(footer.rows));
    pass_.footer = footer.guess;
    pass_.note = footer.note;
    return std::move(pass_);
  }

 private:
  void add(const Piece& piece) {
    pass_.rows.append(piece.rows);
    pass_.numbers->append(piece.numbers);
    allowance_.keep(pass_.rows.text);
  }

  [[noreturn]] void refuse_open_quote() const {
    if (!ends_file_ && unfinished_.text.size() <= longest_row) {
      fail(
          "line {} opens a quote that is not closed where the next rank's share starts; if that "
          "field has several lines, split the file between its rows",
          unfinished_.first);
    }
    fail("line {} opens a quote that is not closed within the limit for a row, {} MiB",
         unfinished_.first, longest_row >> 20U);
  }

  const PieceReader* reader_;
  Pass pass_;
  TextAllowance allowance_;
  bool ends_file_;
  OwnedLines doubtful_;
  OwnedLines unfinished_;
};

OwnedLines next_lines(TextStream& stream, std::size_t bytes, std::size_t first_line) {
  while (true) {
    const std::size_t first = stream.line();
    std::string text = stream.next(bytes);
    if (first >= first_line || text.empty()) return {std::move(text), first};
    const Lines rest = after({text, first}, first_line - first);
    if (!rest.text.empty()) return {std::string(rest.text), rest.first};
  }
}

// Each worker fetches a piece, reads it, and joins it if its turn has come. So a piece mostly stays
// in one core's cache from the file to the table.
class Pipeline {
 public:
  Pipeline(TextStream& stream, const PieceReader& reader, Joiner& joiner, std::size_t workers)
      : stream_(&stream),
        reader_(&reader),
        joiner_(&joiner),
        most_waiting_(std::clamp((std::size_t{8} << 20U) / bytes_, workers, 8 * workers)) {}

  void work() {
    try {
      while (Entry* const entry = fetch()) {
        Interruption::check();
        try {
          if (!entry->attempt.failure) {
            entry->attempt.piece = reader_->read(entry->attempt.lines.view());
          }
        } catch (const Error&) {
          entry->attempt.failure = std::current_exception();
        }
        join_up_to_unread(*entry);
      }
    } catch (...) {
      const std::scoped_lock lock(queue_mutex_);
      has_failed_ = true;
      has_room_.notify_all();
      throw;
    }
  }

 private:
  struct Entry {
    Attempt attempt;
    bool is_read = false;
  };

  // Null when there is no more to do.
  Entry* fetch() {
    const std::scoped_lock stream_lock(stream_mutex_);
    if (has_ended_) return nullptr;
    Attempt attempt;
    try {
      attempt.lines = next_lines(*stream_, bytes_, reader_->layout.first_line);
    } catch (const Error&) {
      attempt.failure = std::current_exception();
    }
    has_ended_ = attempt.lines.text.empty();
    std::unique_lock lock(queue_mutex_);
    has_room_.wait(lock, [&] { return queue_.size() < most_waiting_ || has_failed_; });
    if (has_failed_ || (has_ended_ && !attempt.failure)) return nullptr;
    queue_.push_back({std::move(attempt)});
    return &queue_.back();
  }

  void join_up_to_unread(Entry& entry) {
    std::unique_lock lock(queue_mutex_);
    entry.is_read = true;
    if (std::exchange(is_joining_, true)) return;
    while (!queue_.empty() && queue_.front().is_read) {
      Attempt& attempt = queue_.front().attempt;
      lock.unlock();
      joiner_->join(attempt);
      lock.lock();
      queue_.pop_front();
      has_room_.notify_all();
    }
    is_joining_ = false;
  }

  TextStream* stream_;
  const PieceReader* reader_;
  Joiner* joiner_;
  // A piece has a count of cell types of every column, which its rows must outweigh.
  std::size_t bytes_ = std::max(std::size_t{1} << 17U, 64 * reader_->plans.size());
  std::size_t most_waiting_;

  std::mutex stream_mutex_;
  bool has_ended_ = false;

  std::mutex queue_mutex_;
  std::condition_variable has_room_;
  std::deque<Entry> queue_;  // Fetched and not yet joined, in the file's order.
  bool is_joining_ = false;
  bool has_failed_ = false;
};

}  // namespace

Pass read_pass(TextStream stream, const PieceReader& reader, const ReadOptions& options) {
  const std::size_t threads = options.threads;
  const std::size_t workers = std::min<std::size_t>(threads == 0 ? usable_cores() : threads, 16);
  Joiner joiner(reader, options.memory, stream.ends_file());
  Pipeline pipeline(stream, reader, joiner, workers);
  parallel_for(workers, 1, workers,
               [&](std::size_t /*first*/, std::size_t /*last*/) { pipeline.work(); });
  return joiner.finish();
}

}  // namespace tessom
