#include "tessom/table/arrow/arrow_cells.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/core/progress.h"
#include "tessom/core/text.h"
#include "tessom/table/arrow/strips.h"
#include "tessom/table/formats/iso_time.h"
#include "tessom/table/formats/rewritten.h"

namespace tessom {
namespace {

// A column that is being decoded holds a page, packed and unpacked, and a dictionary.
constexpr std::size_t bytes_of_open_column = std::size_t{3} << 20U;
constexpr std::size_t widest_strip = 64;

// Decoding is over before the job takes its own memory, so it may use more than the reader keeps.
std::size_t most_open_columns(const ReadOptions& options) {
  return std::max<std::size_t>(options.memory / bytes_of_open_column * 2, 4);
}

// Calls `visit(batch, first, last, row)` for runs that stay in cache. The batch's rows from `first`
// up to `last` are the file's from `row` on.
template <class Visit>
void scan_rows(const ArrowRows& rows, const std::vector<int>& fields, const Visit& visit) {
  const std::vector<std::size_t>& starts = rows.file.contents().group_starts;
  const auto first_group = std::ranges::upper_bound(starts, rows.first) - 1;
  const auto last_group = std::ranges::lower_bound(starts, rows.last);
  const std::size_t run = 4 * rows_in_block(fields.size());
  std::size_t start = *first_group;
  const auto take = [&](const ArrowBatch& batch) {
    Interruption::check();
    const std::size_t end = std::min(start + batch.rows(), rows.last);
    for (std::size_t row = std::max(start, rows.first); row < end; row += run) {
      visit(batch, row - start, std::min(row + run, end) - start, row);
    }
    start = end;
    return start < rows.last;
  };
  rows.file.scan(static_cast<std::size_t>(first_group - starts.begin()),
                 static_cast<std::size_t>(last_group - starts.begin()), fields, take);
  if (start < rows.last) fail("it is damaged: a column has too few rows");
}

// About `wanted` runs of the rows. Each starts a group, since a group is decoded from its start.
std::vector<std::size_t> bounds_of_runs(const ArrowRows& rows, std::size_t wanted) {
  const std::size_t least = (rows.last - rows.first) / wanted;
  std::vector<std::size_t> bounds = {rows.first};
  for (const std::size_t start : rows.file.contents().group_starts) {
    if (start > bounds.back() + least && start < rows.last) bounds.push_back(start);
  }
  bounds.push_back(rows.last);
  return bounds;
}

// `count` lists of about equal length.
void add_strips(const std::vector<int>& fields, std::size_t count,
                std::vector<std::vector<int>>& strips) {
  count = std::min(count, fields.size());
  for (std::size_t i = 0; i < count; ++i) {
    strips.emplace_back(fields.data() + i * fields.size() / count,
                        fields.data() + (i + 1) * fields.size() / count);
  }
}

template <class Number>
void fill_strip(const ArrowBatch& batch, std::size_t first, std::size_t last,
                const std::vector<double>& sentinels, std::span<std::byte> bytes) {
  const std::span values(reinterpret_cast<Number*>(bytes.data()), bytes.size() / sizeof(Number));
  const std::size_t width = values.size() / (last - first);
  for (std::size_t k = 0; k < width; ++k) batch.numbers(k, first, last, &values[k], width);
  for (const double sentinel : sentinels) {
    // A float32 column holds -99.9 only as nearly as it can.
    if (sizeof(Number) == sizeof(float) && std::isfinite(sentinel) && std::abs(sentinel) > 3e38) {
      continue;
    }
    std::ranges::replace(values, static_cast<Number>(sentinel), static_cast<Number>(missing_value));
  }
}

bool is_all_at_midnight(const Texts& cells) {
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!cells[row].empty() && !cells[row].ends_with(at_midnight)) return false;
  }
  return true;
}

}  // namespace

ArrowNumbers decode_numbers(const ArrowRows& rows, const std::vector<int>& fields,
                            const ReadOptions& options) {
  const auto fits_float = [&](int field) {
    return rows.file.contents().fields[static_cast<std::size_t>(field)].fits_float;
  };
  const std::size_t open_columns = most_open_columns(options);
  const std::size_t threads =
      std::min(options.threads == 0 ? usable_cores() : options.threads, open_columns / 4);
  const std::vector<std::size_t> bounds = bounds_of_runs(rows, 8 * threads);
  const std::size_t runs = bounds.size() - 1;

  // With few groups, the threads divide the columns instead.
  std::vector<std::vector<int>> lists;
  const std::size_t widest = std::min(open_columns / threads, widest_strip);
  const std::size_t ways = runs < 4 * threads ? threads : 1;
  for (const bool floats : {false, true}) {
    std::vector<int> alike = fields;
    std::erase_if(alike, [&](int field) { return fits_float(field) != floats; });
    add_strips(alike, ways * divide_up(alike.size(), ways * widest), lists);
  }
  ArrowNumbers result;
  std::vector<ColumnStrip> strips;
  for (const std::vector<int>& list : lists) {
    strips.push_back({list.size(), fits_float(list[0])});
    result.fields.insert(result.fields.end(), list.begin(), list.end());
  }
  std::vector<double> sentinels;
  for (const std::string& word : options.missing) {
    if (const auto value = parse_number(word)) sentinels.push_back(*value);
  }

  const auto numbers = std::make_shared<StripNumbers>(
      rows.last - rows.first, strips, std::min(options.memory, default_memory() / 8) / 2);
  parallel_for(runs * strips.size(), 1, threads, [&](std::size_t task, std::size_t /*next*/) {
    const std::size_t run = task / strips.size();
    const std::size_t strip = task % strips.size();
    const auto fill = strips[strip].has_floats ? fill_strip<float> : fill_strip<double>;
    scan_rows({rows.file, bounds[run], bounds[run + 1]}, lists[strip],
              [&](const ArrowBatch& batch, std::size_t first, std::size_t last, std::size_t row) {
                numbers->write(strip, row - rows.first, last - first,
                               [&](auto bytes) { fill(batch, first, last, sentinels, bytes); });
              });
  });
  result.numbers = numbers;
  return result;
}

std::vector<Texts> decode_text(const ArrowRows& rows, const std::vector<int>& fields,
                               const ReadOptions& options) {
  std::vector<Texts> columns(fields.size());
  TextAllowance allowance(options.memory / 2);
  std::string buffer;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    scan_rows(rows, {fields[k]},
              [&](const ArrowBatch& batch, std::size_t first, std::size_t last, std::size_t) {
                for (std::size_t row = first; row < last; ++row) {
                  const std::string_view cell = stripped(batch.text(0, row, buffer));
                  columns[k].push_back(std::ranges::count(options.missing, cell) > 0 ? "" : cell);
                }
                allowance.keep(columns);
              });
    // pandas keeps dates as timestamps.
    const ArrowKind kind = rows.file.contents().fields[static_cast<std::size_t>(fields[k])].kind;
    if (kind != ArrowKind::timestamp || !is_all_at_midnight(columns[k])) continue;
    columns[k] = rewritten(columns[k], options.memory / 2 / fields.size(), [](std::string& cell) {
      if (!cell.empty()) cell.resize(cell.size() - at_midnight.size());
    });
  }
  return columns;
}

}  // namespace tessom
