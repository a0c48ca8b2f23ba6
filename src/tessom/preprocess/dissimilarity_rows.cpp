#include "tessom/preprocess/dissimilarity_rows.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/ordination.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/table/header_advice.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

// Of a row's mean. 1 less a correlation may come out as -1e-16.
constexpr double rounded_negative = 1e-6;
// In units of the training rows' largest, which keeps a square within the limit of a sample.
constexpr double farthest_new_row = 1e7;

using ColumnsByName = std::unordered_map<std::string_view, const Column*>;

// A header of numbers may have been read as a row.
bool starts_with_names(const Table& table, std::span<const Column* const> columns,
                       const Preparation& preparation) {
  if (table.has_names || !table.has_guessed_roles || table.rows < 2) return false;
  const Matrix<double> first = numbers_in(table, columns).block(0, 1);
  const std::unordered_set<double> cells(first.values().begin(), first.values().end());
  return std::ranges::all_of(preparation.features, [&](const Feature& each) {
    return cells.contains(parse_number(each.column).value_or(missing_value));
  });
}

std::vector<const Column*> unnamed_dissimilarities(const Table& table,
                                                   const Preparation& preparation) {
  const std::size_t wanted = preparation.features.size();
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) {
    if (column.is_numeric() && column.role != Role::weight) columns.push_back(&column);
  }
  const auto is_set_aside = [&](const Column* column) {
    const auto lists = [&](auto& names) { return std::ranges::count(names, column->name) > 0; };
    // That is the reader's name for the column under an empty corner.
    const bool names_rows = column == table.columns.data() && column->name == "index";
    return names_rows || lists(preparation.ids) || lists(preparation.labels) ||
           lists(preparation.ignored) || preparation.weights == column->name;
  };
  if (columns.size() > wanted) std::erase_if(columns, is_set_aside);
  if (columns.size() != wanted) {
    fail(
        "each row of {} must have its dissimilarities to the map's {}, in their order, but it has "
        "{}{}",
        table.source, counted(wanted, "training row"), counted(columns.size(), "number"),
        header_advice(table));
  }
  if (starts_with_names(table, columns, preparation)) {
    fail("the first row of {} has the training rows' names; ⟦header⟧ reads it so", table.source);
  }
  return columns;
}

std::vector<const Column*> matched_dissimilarities(const Table& table, const ColumnsByName& named,
                                                   const Preparation& preparation) {
  std::vector<const Column*> columns;
  std::vector<std::string> lacking;
  for (const Feature& feature : preparation.features) {
    const auto entry = named.find(feature.column);
    entry == named.end() ? lacking.push_back(feature.column) : columns.push_back(entry->second);
  }
  if (lacking.empty()) return columns;
  if (!table.has_names || !preparation.has_names) {
    return unnamed_dissimilarities(table, preparation);
  }
  fail("{} needs a column of dissimilarities for each training row, and lacks {}", table.source,
       abridged(lacking));
}

// For each row, the slot of the column that has its name, if that is no training row's.
std::vector<std::size_t> further_slots(const Table& table, ColumnsByName named,
                                       const Preparation& preparation) {
  std::vector<std::size_t> slots(table.rows, DissimilarityRows::no_slot);
  for (const Feature& feature : preparation.features) named.erase(feature.column);
  if (named.size() < 2 || !named.contains(table.columns[0].name)) return slots;
  if (!table.columns[0].problem.empty()) return slots;
  const Texts names = text_of(table, table.columns[0]);
  for (std::size_t row = 0; row < table.rows; ++row) {
    const auto entry = named.find(names[row]);
    if (entry != named.end()) slots[row] = entry->second->slot.value_or(slots[row]);
  }
  return slots;
}

// A name alone could mislead, since new rows are often numbered afresh.
void drop_chance_names(const DissimilarityColumns& columns, std::vector<std::size_t>& slots) {
  for (std::size_t row = 0; row < slots.size(); ++row) {
    if (slots[row] == DissimilarityRows::no_slot) continue;
    if (columns.in_slots({slots[row]}).block(row, row + 1)(0, 0) != 0) {
      slots[row] = DissimilarityRows::no_slot;
    }
  }
}

void set_squares(std::span<const double> values, const DissimilarityRows& rows,
                 std::span<float> squares) {
  const double factor = 1 / rows.unit;
  if (rows.takes_roots) {
    std::ranges::transform(values, squares.begin(),
                           [factor](double value) { return static_cast<float>(value * factor); });
    return;
  }
  std::ranges::transform(values, squares.begin(), [factor](double value) {
    return static_cast<float>((value * factor) * (value * factor));
  });
}

}  // namespace

DissimilarityColumns::DissimilarityColumns(std::shared_ptr<const Numbers> numbers,
                                           std::vector<std::size_t> slots)
    : numbers_(std::move(numbers)), slots_(std::move(slots)) {
  are_all_ = slots_.size() == numbers_->width();
  for (std::size_t k = 0; k < slots_.size(); ++k) are_all_ = are_all_ && slots_[k] == k;
}

std::size_t DissimilarityColumns::block_rows() const {
  return std::max<std::size_t>(rows_in_block(numbers_->width()), 48);
}

DissimilarityColumns DissimilarityColumns::of_rows(std::span<const std::size_t> rows) const {
  return {numbers_at(numbers_, {rows.begin(), rows.end()}), slots_};
}

Matrix<double> DissimilarityColumns::block(std::size_t first, std::size_t last) const {
  auto numbers = Matrix<double>::unfilled(last - first, numbers_->width());
  numbers_->read(first, numbers.values());
  if (are_all_) return numbers;
  auto chosen = Matrix<double>::unfilled(numbers.rows(), size());
  for (std::size_t i = 0; i < numbers.rows(); ++i) {
    std::ranges::transform(slots_, chosen.row(i).begin(),
                           [row = numbers.row(i)](std::size_t slot) { return row[slot]; });
  }
  return chosen;
}

void DissimilarityRows::read_squares(std::size_t first, std::size_t last,
                                     std::span<float> target) const {
  set_squares(columns.block(first, last).values(), *this, target);
}

DissimilarityRows DissimilarityRows::at(std::span<const std::size_t> rows) const {
  DissimilarityRows some = {columns.of_rows(rows), unit, {}, takes_roots};
  for (const std::size_t row : rows) some.own_slots.push_back(own_slots[row]);
  return some;
}

double checked_mean(const Table& table, std::size_t row, std::span<const Column* const> columns,
                    std::span<const double> values, double limit) {
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  const double least = std::fmin(-rounded_negative * mean, 0);
  const auto wrong = std::ranges::find_if(
      values, [&](double value) { return !(value >= least && value <= limit); });
  if (wrong == values.end()) return mean;
  const std::string place =
      place_of(table, row, *columns[static_cast<std::size_t>(wrong - values.begin())]);
  if (std::isnan(*wrong)) {
    fail(
        "{}: a dissimilarity is missing (NaN), and every one is needed, on both sides of the "
        "diagonal",
        place);
  }
  if (*wrong < 0) fail("{}: {} is negative, and a dissimilarity cannot be", place, *wrong);
  fail("{}: the dissimilarity {:g} is beyond the limit of {:g}", place, *wrong, limit);
}

DissimilarityColumns numbers_in(const Table& table, std::span<const Column* const> columns) {
  std::vector<std::size_t> slots;
  for (const Column* column : columns) {
    require_numbers(table, *column);
    if (!column->slot) fail("{}: the column {} has no numbers", table.source, quote(column->name));
    slots.push_back(*column->slot);
  }
  return {table.numbers, std::move(slots)};
}

Prepared prepare_dissimilarities(const Table& table, const Preparation& preparation,
                                 std::size_t threads) {
  ColumnsByName named;
  for (const Column& column : table.columns) {
    if (table.has_names) named.emplace(column.name, &column);
  }
  const std::vector<const Column*> columns = matched_dissimilarities(table, named, preparation);
  const Ordination& ordination = *preparation.ordination;
  DissimilarityRows rows = {numbers_in(table, columns), ordination.unit,
                            further_slots(table, std::move(named), preparation),
                            ordination.takes_roots};
  drop_chance_names(rows.columns, rows.own_slots);
  auto coordinates = Matrix<float>::unfilled(table.rows, ordination.axes.rows());
  const auto prepare_block = [&](std::size_t first, std::size_t last) {
    const Matrix<double> block = rows.columns.block(first, last);
    std::vector<float> squares(columns.size());
    for (std::size_t row = first; row < last; ++row) {
      const std::span<const double> values = block.row(row - first);
      const double zero =
          rounded_zero * checked_mean(table, row, columns, values, farthest_new_row * rows.unit);
      set_squares(values, rows, squares);
      ordination.find_coordinates(squares, coordinates.row(row));
      if (rows.own_slots[row] != DissimilarityRows::no_slot) continue;
      const std::size_t own =
          row < values.size() && values[row] <= zero
              ? row
              : static_cast<std::size_t>(std::ranges::min_element(values) - values.begin());
      if (values[own] <= zero) rows.own_slots[row] = rows.columns.slot(own);
    }
  };
  parallel_for(table.rows, rows.columns.block_rows(), threads, prepare_block);
  Prepared prepared = {std::move(coordinates), row_weights(table, preparation), {}};
  prepared.is_known_whole = true;
  prepared.dissimilarities = std::make_shared<DissimilarityRows>(std::move(rows));
  return prepared;
}

}  // namespace tessom
