#include "tessom/dataset/chunks.h"

#include <algorithm>

#include "tessom/core/os/file.h"
#include "tessom/core/parallel.h"
#include "tessom/core/prefetch.h"
#include "tessom/dataset/footprint.h"
#include "tessom/search/class_pulls.h"
#include "tessom/table/subset.h"

namespace tessom {

void for_each_slice(const Table& table, const Preparation& preparation, std::size_t rows,
                    const std::function<void(const Table&, std::size_t)>& visit) {
  if (table.rows > 0 && rows >= table.rows) return visit(table, 0);
  std::vector<std::string> unused = preparation.ignored;
  unused.insert(unused.end(), preparation.ids.begin(), preparation.ids.end());
  unused.insert(unused.end(), preparation.labels.begin(), preparation.labels.end());
  for (std::size_t first = 0; first < table.rows; first += rows) {
    visit(slice(table, first, std::min(rows, table.rows - first), unused), first);
  }
}

void for_each_slice(const Table& table, Preparation preparation,
                    const std::optional<Preparation>& target, std::size_t rows,
                    const std::function<void(const Table&, std::size_t)>& visit) {
  if (target) std::erase(preparation.labels, target->features[0].column);
  for_each_slice(table, preparation, rows, visit);
}

Prepared prepare(const Table& table, const Recipe& recipe, std::size_t threads) {
  Prepared rows = prepare(table, recipe.preparation, threads);
  if (!recipe.target) return rows;
  return {side_by_side(rows.values, prepare(table, *recipe.target, threads).values),
          std::move(rows.weights),
          {}};
}

Chunks::Chunks(const Table& table, const Recipe& recipe, const ShardOptions& options)
    : columns_(recipe.preparation.dimensions() + (recipe.target ? recipe.target->dimensions() : 0)),
      threads_(options.threads) {
  const double row_bytes = bytes_per_row(table, columns_);
  const auto has_room = [&](std::size_t rows) {
    return fits(recipe.map_bytes + row_bytes * static_cast<double>(rows), options.memory);
  };
  counts_.is_streamed = table.rows > 0 && !has_room(table.rows);
  const std::size_t step = counts_.is_streamed
                               ? rows_at_a_time(row_bytes, recipe.map_bytes, options.memory)
                               : table.rows;
  for_each_slice(
      table, recipe.preparation, recipe.target, step, [&](const Table& some, std::size_t first) {
        // Held rows save little beside the system's own cache, so they take at most half of the
        // room.
        keep(prepare(some, recipe, threads_), !counts_.is_streamed || has_room(2 * (first + step)));
      });
}

Chunks::Chunks(const Samples& samples, std::size_t threads, Pruning pruning)
    : columns_(samples.columns()), threads_(threads), pruning_(pruning) {
  add(samples).held = samples;
}

Chunks::Chunk& Chunks::add(const Samples& samples) {
  counts_.has_weights |= samples.has_weights();
  counts_.has_missing |= samples.has_missing();
  Chunk& chunk = chunks_.emplace_back(Chunk{samples.rows()});
  chunk.has_weights = samples.has_weights();
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    if (!samples.counts(row)) continue;
    ++chunk.counted;
    chunk.weight += samples.weight(row);
    counts_.least_weight = std::min(counts_.least_weight, samples.weight(row));
  }
  counts_.rows += chunk.counted;
  counts_.weight += chunk.weight;
  return chunk;
}

void Chunks::keep(Prepared rows, bool hold) {
  const Samples samples = rows.samples();
  Chunk& chunk = add(samples);
  if (hold) {
    chunk.held = samples;
    chunk.owned = std::move(rows);  // Its numbers stay where they are.
    return;
  }
  if (!values_) values_ = File::scratch();
  chunk.offset = values_->size();
  values_->append(std::as_bytes(rows.values.values()));
  values_->append(std::as_bytes(std::span(rows.weights)));
}

Samples Chunks::samples_of(const Chunk& chunk, bool has_missing) {
  if (chunk.held) {
    return Samples::checked(chunk.held->values(), columns_, chunk.held->weights(), has_missing);
  }
  const File& file = values_.value();
  loaded_.resize(chunk.rows * columns_);
  loaded_weights_.resize(chunk.has_weights ? chunk.rows : 0);
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(loaded_));
  parallel_for(bytes.size(), std::size_t{1} << 20U, threads_,
               [&](std::size_t first, std::size_t last) {
                 file.read(chunk.offset + first, bytes.subspan(first, last - first));
               });
  const std::uint64_t end = chunk.offset + bytes.size();
  file.read(end, std::as_writable_bytes(std::span(loaded_weights_)));
  // The disk fetches the next chunk while this one is searched.
  os::read_ahead(file.descriptor(), end, bytes.size());
  return Samples::checked(loaded_, columns_, loaded_weights_, has_missing);
}

void Chunks::for_each(const std::function<void(const Samples&)>& visit) {
  for (const Chunk& chunk : chunks_) visit(samples_of(chunk, counts_.has_missing));
}

// Where every row is 1 long, a mark is a row's number, and only those rows are read.
void Chunks::copy_rows(const Chunk& chunk, std::span<const double> marks, double start,
                       std::span<float> values) const {
  const auto row_at = [&](std::size_t i) {
    return std::min(static_cast<std::size_t>(marks[i] - start), chunk.rows - 1);
  };
  parallel_for(marks.size(), grain_for(8 * (columns_ + 32)), threads_,
               [&](std::size_t first, std::size_t last) {
                 constexpr std::size_t ahead = 8;
                 for (std::size_t i = first; i < last; ++i) {
                   const std::span<float> row = values.subspan(i * columns_, columns_);
                   if (chunk.held) {
                     if (i + ahead < last) prefetch(chunk.held->row(row_at(i + ahead)));
                     std::ranges::copy(chunk.held->row(row_at(i)), row.begin());
                   } else {
                     values_.value().read(chunk.offset + row_at(i) * row.size_bytes(),
                                          std::as_writable_bytes(row));
                   }
                 }
               });
}

void Chunks::find_rows(const Chunk& chunk, std::span<const double> marks, double start,
                       bool by_weight, std::span<float> values, std::vector<double>& weights) {
  const Samples samples = samples_of(chunk, counts_.has_missing);
  const bool all_count = chunk.counted == static_cast<double>(chunk.rows);
  double passed = 0;
  for (std::size_t row = 0, next = 0; next < marks.size(); ++row) {
    if (!all_count && !samples.counts(row)) continue;
    start += by_weight ? samples.weight(row) : 1;
    const bool is_last = ++passed == chunk.counted;  // It takes any mark that rounding left over.
    for (; next < marks.size() && (marks[next] < start || is_last); ++next) {
      std::ranges::copy(samples.row(row), &values[next * columns_]);
      if (samples.has_weights()) weights.push_back(samples.weight(row));
    }
  }
}

Prepared Chunks::rows_at(std::span<const double> marks, double start, bool by_weight) {
  Prepared found = {Matrix<float>::unfilled(marks.size(), columns_), {}, {}};
  fill_rows(marks, start, by_weight, found.values.values(), found.weights);
  return found;
}

void Chunks::fill_rows(std::span<const double> marks, double start, bool by_weight,
                       std::span<float> values, std::vector<double>& weights) {
  double passed = 0;
  for (const Chunk& chunk : chunks_) {
    const double end = start + (by_weight ? chunk.weight : chunk.counted);
    const bool is_last = (passed += chunk.counted) == counts_.rows;
    const std::span own(marks.begin(),
                        is_last ? marks.end() : std::ranges::lower_bound(marks, end));
    if (!chunk.has_weights && chunk.counted == static_cast<double>(chunk.rows)) {
      copy_rows(chunk, own, start, values);
    } else if (!own.empty()) {
      find_rows(chunk, own, start, by_weight, values, weights);
    }
    marks = marks.subspan(own.size());
    values = values.subspan(own.size() * columns_);
    start = end;
  }
}

void Chunks::forget_winners() {
  for (Chunk& chunk : chunks_) chunk.searcher.reset();
  drawn_ = {};
}

void Chunks::count(Searcher& searcher, const Samples& samples, const Prototypes& prototypes,
                   const Counting& counting, Tally& tally) const {
  if (counting.by_class) {
    return tally.count(samples, class_pulls_of(samples, prototypes, {counting.metric, threads_}),
                       prototypes, threads_);
  }
  if (!counting.neighbours) {
    searcher.search(prototypes);
    return tally.count(samples, searcher.winners(), threads_);
  }
  std::vector<Unit> runners_up(samples.rows(), no_unit);
  searcher.search(prototypes, runners_up);
  const std::vector<RowPulls> pulls =
      pulls_of(samples, prototypes, *counting.neighbours, searcher.winners(), runners_up,
               {counting.metric, threads_});
  tally.count(samples, pulls, prototypes, threads_);
}

void Chunks::tally_at(std::span<const double> marks, double start, const Prototypes& prototypes,
                      const Counting& counting, Tally& total) {
  // The rows drawn at one time take no more memory than a chunk.
  const std::size_t most =
      counts_.is_streamed ? std::min(marks.size(), chunks_.front().rows) : marks.size();
  if (drawn_.rows() < most) {
    drawn_ = {};
    // Later epochs draw more. Pages that are never touched cost nothing.
    drawn_ =
        Matrix<float>::unfilled(counts_.is_streamed ? chunks_.front().rows : 2 * most, columns_);
  }
  std::optional<Tally> own;
  if (marks.empty()) std::ranges::fill(total.totals().values(), 0.0);
  for (std::size_t first = 0; first < marks.size(); first += most) {
    const std::span<const double> some = marks.subspan(first, std::min(most, marks.size() - first));
    const std::span<float> values = drawn_.values().first(some.size() * columns_);
    std::vector<double> unused;
    fill_rows(some, start, true, values, unused);
    const Samples samples = Samples::checked(values, columns_, {}, total.has_missing());
    if (first > 0 && !own) own.emplace(prototypes.rows(), columns_, total.has_missing());
    Searcher searcher(samples, {counting.metric, threads_, pruning_});
    count(searcher, samples, prototypes, counting, own ? *own : total);
    if (own) total += *own;
  }
}

void Chunks::tally(const Prototypes& prototypes, const Counting& counting, Tally& total) {
  const Search search = {counting.metric, threads_, pruning_};
  const bool has_missing = total.has_missing();
  std::optional<Tally> own;
  std::optional<File> winners;
  for (Chunk& chunk : chunks_) {
    const Samples samples = samples_of(chunk, has_missing);
    if (&chunk != &chunks_.front() && !own) own.emplace(prototypes.rows(), columns_, has_missing);
    Tally& target = own ? *own : total;
    if (chunk.held) {
      if (!chunk.searcher) chunk.searcher.emplace(samples, search);
      count(*chunk.searcher, samples, prototypes, counting, target);
    } else {
      if (!winners) winners = File::scratch();
      hints_.units = winners_ ? prototypes.rows() : 0;
      hints_.dense_turns = chunk.dense_turns;
      hints_.winners.assign(chunk.rows, no_unit);
      if (winners_) {
        winners_->read(winners->size(), std::as_writable_bytes(std::span(hints_.winners)));
      }
      Searcher searcher(samples, search, std::move(hints_));
      count(searcher, samples, prototypes, counting, target);
      hints_ = std::move(searcher).hints();
      chunk.dense_turns = hints_.dense_turns;
      winners->append(std::as_bytes(std::span(hints_.winners)));
    }
    if (own) total += *own;
  }
  winners_ = std::move(winners);
}

}  // namespace tessom
