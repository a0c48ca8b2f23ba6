#include "tessom/table/csv/pass.h"

#include <algorithm>
#include <exception>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"

namespace tessom {
namespace {

// Each piece is read in the hope that it does not start inside quotes.
struct Attempt {
  OwnedLines lines;
  std::optional<Piece> piece = {};
  std::exception_ptr failure = {};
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
    if (!unfinished_.text.empty()) {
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

}  // namespace

Pass read_pass(TextStream stream, const PieceReader& reader, const ReadOptions& options) {
  const std::size_t threads = options.threads;
  // A piece has a count of cell types of every column, which its rows must outweigh.
  const std::size_t bytes = std::max(std::size_t{1} << 17U, 64 * reader.plans.size());
  const std::size_t workers = std::min<std::size_t>(threads == 0 ? usable_cores() : threads, 16);
  const std::size_t pieces = std::clamp((std::size_t{8} << 20U) / bytes, workers, 8 * workers);
  const PoolScope helpers;
  Joiner joiner(reader, options.memory, stream.ends_file());
  std::vector<Attempt> joining;
  std::vector<Attempt> reading;
  std::vector<Attempt> fetched;
  // While some cores read this batch, one joins the last batch and fetches the next.
  const auto join_and_fetch = [&] {
    for (Attempt& attempt : joining) joiner.join(attempt);
    joining.clear();
    while (fetched.size() < pieces) {
      OwnedLines lines = next_lines(stream, bytes, reader.layout.first_line);
      if (lines.text.empty()) break;
      fetched.push_back({std::move(lines)});
    }
  };
  do {
    parallel_for(1 + reading.size(), 1, workers, [&](std::size_t task, std::size_t /*last*/) {
      if (task == 0) return join_and_fetch();
      Attempt& attempt = reading[task - 1];
      try {
        attempt.piece = reader.read(attempt.lines.view());
      } catch (const Error&) {
        attempt.failure = std::current_exception();
      }
    });
    joining = std::exchange(reading, std::exchange(fetched, {}));
  } while (!joining.empty() || !reading.empty());
  return joiner.finish();
}

}  // namespace tessom
