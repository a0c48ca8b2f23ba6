#include "tessom/table/column_stats.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/search/column_math.h"
#include "tessom/table/roles.h"

namespace tessom {
namespace {

constexpr double largest_float = std::numeric_limits<float>::max();

struct ColumnStats {
  double sum = 0;
  std::size_t known = 0;
  double first = missing_value;
  double last = missing_value;
  bool is_whole = true;
  bool are_dates = true;             // Such as 20240131.
  WholeNumbers whole = {.hash = 0};  // Of the known values, while `is_whole`.
  std::optional<std::size_t> too_large_at = {};
  double too_large = 0;

  // While `is_whole`, it keeps `known` up to date.
  void add_whole(double value) {
    if (!(std::abs(value) <= largest_float)) return;
    is_whole =
        std::abs(value) >= 0x1p52 || value == static_cast<double>(static_cast<std::int64_t>(value));
    are_dates = are_dates && read_cell(format_number(value)).spelling == Spelling::compact_date;
    if (known == 0) whole = {value, value - 1, true, true, true, value, value, 0};
    whole.rises &= value > whole.last;
    whole.counts &= value == whole.last + 1;
    whole.never_falls &= value >= whole.last;
    if (whole.hash) {
      whole.hash =
          value == whole.last ? std::nullopt : std::optional(*whole.hash + hash_of_whole(value));
    }
    whole.last = value;
    whole.least = std::min(whole.least, value);
    whole.greatest = std::max(whole.greatest, value);
    ++known;
  }

  void append(const ColumnStats& later) {
    if (known == 0) whole = later.whole;
    if (known > 0 && later.known > 0) whole.append(later.whole);
    sum += later.sum;
    known += later.known;
    is_whole = is_whole && later.is_whole;
    are_dates = are_dates && later.are_dates;
    last = later.last;
    if (!too_large_at) {
      too_large_at = later.too_large_at;
      too_large = later.too_large;
    }
  }
};

// What sums cannot tell, and only some columns need.
void look_closer(const Matrix<double>& block, std::size_t first_row, const ColumnSums& totals,
                 std::vector<ColumnStats>& all_stats) {
  for (std::size_t k = 0; k < all_stats.size(); ++k) {
    ColumnStats& stats = all_stats[k];
    for (std::size_t i = 0; stats.is_whole && i < block.rows(); ++i) stats.add_whole(block(i, k));
    for (std::size_t i = 0; totals.too_large[k] > 0 && !stats.too_large_at; ++i) {
      if (!(std::abs(block(i, k)) > largest_float)) continue;
      stats.too_large_at = first_row + i;
      stats.too_large = block(i, k);
    }
  }
}

void add_rows(const Numbers& numbers, std::size_t first, std::size_t last,
              std::vector<ColumnStats>& all_stats) {
  const std::size_t width = numbers.width();
  ColumnSums totals(width);
  for (std::size_t row = first; row < last;) {
    auto block = Matrix<double>::unfilled(std::min(rows_in_block(width), last - row), width);
    numbers.read(row, block.values());
    add_sums(block, totals);
    look_closer(block, row, totals, all_stats);
    for (std::size_t k = 0; row == first && k < width; ++k) all_stats[k].first = block(0, k);
    row += block.rows();
    for (std::size_t k = 0; row == last && k < width; ++k) {
      all_stats[k].last = block(block.rows() - 1, k);
      all_stats[k].sum = totals.sums[k];
      all_stats[k].known = static_cast<std::size_t>(totals.known[k]);
    }
  }
}

std::vector<ColumnStats> stats_of(const Numbers& numbers, std::size_t rows, bool find_ids,
                                  std::size_t threads) {
  const std::size_t width = numbers.width();
  const std::size_t run_rows = rows_in_share(rows, width);
  std::vector<std::vector<ColumnStats>> runs(
      std::max(divide_up(rows, run_rows), std::size_t{1}),
      std::vector<ColumnStats>(width, {.is_whole = find_ids}));
  parallel_for(rows, run_rows, threads, [&](std::size_t first, std::size_t last) {
    add_rows(numbers, first, last, runs[first / run_rows]);
  });
  for (std::size_t run = 1; run < runs.size(); ++run) {
    for (std::size_t k = 0; k < width; ++k) runs[0][k].append(runs[run][k]);
  }
  return std::move(runs[0]);
}

// Whether the first or the last row is the sum of the others, to within its rounding.
bool has_totals(const Table& table, const std::vector<ColumnStats>& all_stats,
                double ColumnStats::*end) {
  std::size_t sums = 0;
  for (const Column& column : table.columns) {
    if (!column.slot || column.role != Role::data) continue;
    const ColumnStats& stats = all_stats[*column.slot];
    if (std::isnan(stats.*end) || stats.*end == 0) continue;
    if (std::abs(stats.sum - 2 * (stats.*end)) > 1e-3 * std::abs(stats.*end)) return false;
    sums += stats.known > 3 ? 1 : 0;
  }
  return sums > 1;
}

// Whether every cell that is not a missing value passes. Of those that do, it tries one in
// `stride`.
bool has_only(const Texts& cells, bool (*passes)(std::string_view), std::size_t stride) {
  bool any = false;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (passes(cells[row])) {
      any = true;
      row += stride - 1;
    } else if (read_cell(cells[row]).spelling > Spelling::missing_word) {
      return false;
    }
  }
  return any;
}

// As 125 b and $5-10 do. A long run of letters and digits is a code.
bool starts_with_number(std::string_view cell) {
  const std::size_t start = std::min(cell.find_first_not_of("+-.,<>~$ "), cell.size());
  return start < cell.size() && cell[start] >= '0' && cell[start] <= '9' &&
         cell.substr(0, cell.find(' ')).size() <= 16;
}

void add_text_stats(Column& column) {
  const Texts& cells = column.text;
  const std::size_t stride = cells.size() / 100 + 1;
  if (has_only(
          cells, [](std::string_view cell) { return read_truth(cell).has_value(); }, 1)) {
    column.kind = ColumnKind::boolean;
  } else if (has_only(cells, is_date, stride)) {
    column.kind = ColumnKind::date;
  } else {
    const std::size_t step = cells.size() / 10'000 + 1;
    for (std::size_t row = 0; row < cells.size(); row += step) {
      column.like_numbers += starts_with_number(cells[row]) ? step : 0;
    }
  }
}

// A table with no header often ends in its class, and is sorted by it.
void note_likely_class(Table& table) {
  const Column& last = table.columns.back();
  if (table.has_names || !last.whole || last.role != Role::data || !last.whole->never_falls) return;
  const double values = last.whole->greatest - last.whole->least + 1;
  if (values < 2 || 5 * values > static_cast<double>(table.rows)) return;
  table.notes.push_back(fmt::format(
      "the rows are sorted by the few whole numbers of {0}; if those are classes, give ⟦label⟧ {0}",
      last.name));
}

void add_number_stats(const Table& table, const ColumnStats& stats, Column& column) {
  if (stats.too_large_at) {
    column.problem = fmt::format(
        "{}: the value is {}; correct it, or mark it as missing with ⟦missing⟧",
        place_of(table, *stats.too_large_at, column),
        std::isinf(stats.too_large) ? "infinite"
                                    : fmt::format("{}, which overflows the limit of {:.1e}",
                                                  stats.too_large, largest_float));
    return;
  }
  column.missing = table.rows - stats.known;
  if (stats.known == 0) {
    column.kind = ColumnKind::empty;
    return;
  }
  column.mean = stats.sum / static_cast<double>(stats.known);
  if (!stats.is_whole || column.kind != ColumnKind::number) return;
  if (stats.are_dates && column.text.empty()) column.kind = ColumnKind::date;
  column.whole = stats.whole;
  column.whole->counts &= stats.whole.rises && column.missing == 0;
}

}  // namespace

void add_column_stats(Table& table, bool find_ids, std::size_t threads) {
  const std::vector<ColumnStats> all_stats =
      stats_of(*table.numbers, table.rows, find_ids, threads);
  for (Column& column : table.columns) {
    if (column.kind == ColumnKind::text) add_text_stats(column);
    if (column.slot && (column.kind == ColumnKind::number || column.kind == ColumnKind::boolean)) {
      add_number_stats(table, all_stats[*column.slot], column);
    }
  }
  if (find_ids && !table.columns.empty()) {
    guess_roles(table);
    note_likely_class(table);
  }
  for (const auto end : {&ColumnStats::first, &ColumnStats::last}) {
    if (!has_totals(table, all_stats, end)) continue;
    table.notes.push_back(
        fmt::format("the {} row is the sum of the others; if it is a total, remove it",
                    end == &ColumnStats::first ? "first" : "last"));
  }
}

}  // namespace tessom
