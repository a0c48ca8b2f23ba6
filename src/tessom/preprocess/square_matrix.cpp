#include "tessom/preprocess/square_matrix.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/dissimilarity_rows.h"
#include "tessom/preprocess/ordination.h"
#include "tessom/preprocess/set_aside.h"
#include "tessom/table/header_advice.h"
#include "tessom/table/names.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

// Of the pair, or of the median if that is larger. The two sides of the diagonal may have been
// rounded different ways, to so many digits or to so many decimals.
constexpr double rounded_asymmetry = 5e-3;

struct SquareLayout {
  std::vector<const Column*> columns;  // Each row's own.
  const Column* naming = nullptr;      // The column of the rows' names.
  std::vector<std::string> names = {};
};

std::vector<const Column*> matrix_columns(const Table& table, const Selection& selection) {
  const ColumnFinder finder(table);
  std::vector<const Column*> columns;
  for (const std::size_t k : finder.find_all(selection.features, "⟦columns⟧")) {
    columns.push_back(&table.columns[k]);
  }
  if (!columns.empty()) return columns;
  const std::vector<bool> is_other = columns_set_aside(table, selection);
  // A guessed role means nothing here: a column may be named "class", or run 0, 1, 2.
  for (std::size_t k = 0; k < is_other.size(); ++k) {
    const Column& column = table.columns[k];
    if (!is_other[k] && column.kind == ColumnKind::number && column.role != Role::weight) {
      columns.push_back(&column);
    }
  }
  return columns;
}

// Nothing unless every row has a name of its own.
std::vector<std::string> distinct_names(const Table& table, const Column& column) {
  if (column.kind == ColumnKind::empty || !column.problem.empty()) return {};
  const Texts cells = text_of(table, column);
  std::vector<std::string> names;
  std::unordered_set<std::string_view> seen;
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (cells[row].empty() || !seen.insert(cells[row]).second) return {};
    names.emplace_back(cells[row]);
  }
  return names;
}

[[noreturn]] void refuse_shape(const Table& table, std::size_t columns) {
  std::vector<std::string> others;
  for (const Column& column : table.columns) {
    if (column.kind != ColumnKind::number) others.push_back(column.name);
  }
  std::string advice;
  if (columns > table.rows) advice = "; name any others by ⟦label⟧, ⟦weights⟧ or ⟦ignore⟧";
  if (columns < table.rows && others.size() > 1) advice = "; these are not: " + abridged(others);
  fail(
      "⟦metric=precomputed⟧ needs a square matrix, but {} is not square: it has {} and {} of "
      "numbers{}{}",
      table.source, counted(table.rows, "row"), counted(columns, "column"), advice,
      header_advice(table));
}

// Where the rows and the columns have the same names, those pair them.
std::optional<std::vector<const Column*>> columns_named(const std::vector<std::string>& names,
                                                        const std::vector<const Column*>& columns) {
  std::unordered_map<std::string_view, const Column*> named;
  for (const Column* column : columns) named.emplace(column->name, column);
  std::vector<const Column*> paired;
  for (const std::string& name : names) {
    if (named.contains(name)) paired.push_back(named[name]);
  }
  return paired.size() == columns.size() ? std::optional(std::move(paired)) : std::nullopt;
}

// Whether the first of these columns of numbers has the rows' names: it is one too many, or starts
// with the next one's name, and does not start as a matrix does.
bool starts_with_row_names(const Table& table, const std::vector<const Column*>& columns) {
  if (table.rows < 2 || columns.size() < 2) return false;
  const Matrix<double> corner = numbers_in(table, std::span(columns).first(2)).block(0, 2);
  if (corner(0, 0) == 0 && corner(1, 1) == 0 && corner(0, 1) == corner(1, 0)) return false;
  return columns.size() == table.rows + 1 || parse_number(columns[1]->name) == corner(0, 0);
}

SquareLayout square_layout(const Table& table, const Selection& selection) {
  SquareLayout layout = {matrix_columns(table, selection)};
  const Column* const first = table.columns.data();
  const bool is_numbers = !layout.columns.empty() && layout.columns[0] == first;
  if (!is_numbers || starts_with_row_names(table, layout.columns)) {
    const bool has_other_use = selection.weights == first->name || first->role == Role::weight ||
                               is_listed(first->name, selection.ignore) ||
                               is_listed(first->name, selection.target);
    if (!has_other_use) layout.names = distinct_names(table, *first);
    if (!layout.names.empty()) layout.naming = first;
    if (is_numbers && layout.naming != nullptr) layout.columns.erase(layout.columns.begin());
  }
  if (layout.columns.size() != table.rows) refuse_shape(table, layout.columns.size());
  for (const Column& column : table.columns) {
    if (!table.has_names || (&column != layout.naming && column.kind != ColumnKind::text)) continue;
    if (auto paired = columns_named(distinct_names(table, column), layout.columns)) {
      layout = {std::move(*paired), &column};
      break;
    }
  }
  if (table.has_names || layout.naming == nullptr) {
    layout.names.clear();
    for (const Column* column : layout.columns) layout.names.push_back(column->name);
  }
  return layout;
}

// Returns the largest value.
double check_values(const Table& table, const SquareLayout& layout,
                    const DissimilarityColumns& matrix, std::size_t threads) {
  std::vector<double> largest(table.rows);
  parallel_for(table.rows, matrix.block_rows(), threads, [&](std::size_t first, std::size_t last) {
    const Matrix<double> block = matrix.block(first, last);
    for (std::size_t row = first; row < last; ++row) {
      const std::span<const double> values = block.row(row - first);
      const double mean =
          checked_mean(table, row, layout.columns, values, largest_sample_value / 10);
      if (values[row] > rounded_zero * mean) {
        fail(
            "{}: the diagonal has {}, but a row's dissimilarity to itself is 0. If these are "
            "similarities, convert them, as by 1 - s",
            place_of(table, row, *layout.columns[row]), values[row]);
      }
      largest[row] = std::ranges::max(values);
    }
  });
  return std::ranges::max(largest);
}

// Of the positive values in a few rows.
double median_dissimilarity(const DissimilarityColumns& matrix) {
  const std::vector<std::size_t> rows = spread_ranks(matrix.size(), 16);
  const Matrix<double> block = matrix.of_rows(rows).block(0, rows.size());
  std::vector<double> values(block.values().begin(), block.values().end());
  std::erase_if(values, [](double value) { return value <= 0; });
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// A band of rows at a time is held, and compared with the same columns of the rows from there on.
void check_symmetry(const Table& table, const SquareLayout& layout,
                    const DissimilarityColumns& matrix, double largest, std::size_t threads) {
  const std::size_t size = table.rows;
  const std::size_t height = std::min(size, std::max(divide_up(size, 5), 4'000'000 / size));
  auto band = Matrix<float>::unfilled(height, size);
  const double factor = 1 / largest;
  const double median = median_dissimilarity(matrix) * factor;
  for (std::size_t top = 0; top < size; top += height) {
    const std::size_t rows = std::min(height, size - top);
    parallel_for(rows, matrix.block_rows(), threads, [&](std::size_t first, std::size_t last) {
      std::ranges::transform(matrix.block(top + first, top + last).values(), band.row(first).data(),
                             [&](double value) { return static_cast<float>(value * factor); });
    });
    const auto compare = [&](std::size_t first, std::size_t last) {
      const Matrix<double> block = matrix.block(top + first, top + last);
      for (std::size_t k = 0; k < rows; ++k) {
        for (std::size_t i = 0; i < block.rows(); ++i) {
          const std::size_t row = top + first + i;
          const double value = block(i, top + k) * factor;
          if (std::abs(value - band(k, row)) <= rounded_asymmetry * std::max(value, median)) {
            continue;
          }
          fail(
              "the matrix is not symmetric: {} has {:.6g}, and {} has {:.6g}. The mean of the "
              "matrix and its transpose is symmetric",
              place_of(table, row, *layout.columns[top + k]), block(i, top + k),
              place_of(table, top + k, *layout.columns[row]), band(k, row) * largest);
        }
      }
    };
    parallel_for(size - top, matrix.block_rows(), threads, compare);
  }
}

Ordination ordination_of(const DissimilarityColumns& matrix, double unit, bool takes_roots) {
  std::vector<std::size_t> landmarks = spread_ranks(matrix.size(), most_landmarks);
  std::vector<std::size_t> slots(landmarks.size());
  std::ranges::transform(landmarks, slots.begin(), [&](std::size_t k) { return matrix.slot(k); });
  const DissimilarityColumns among = matrix.of_rows(landmarks).in_slots(std::move(slots));
  auto squares = Matrix<double>::unfilled(landmarks.size(), landmarks.size());
  parallel_for(squares.rows(), among.block_rows(), 1, [&](std::size_t first, std::size_t last) {
    std::ranges::transform(
        among.block(first, last).values(), squares.row(first).data(),
        [&](double value) { return takes_roots ? value / unit : (value / unit) * (value / unit); });
  });
  Ordination ordination = ordination_of(unit, std::move(landmarks), std::move(squares));
  ordination.takes_roots = takes_roots;
  return ordination;
}

void refuse_scaling(const Selection& selection) {
  const Scaling scaling = selection.scaling.value_or(Scaling::none);
  if ((scaling != Scaling::automatic && scaling != Scaling::none) || selection.has_transforms() ||
      !selection.column_weights.empty() || !selection.categorical.empty()) {
    fail(
        "⟦metric=precomputed⟧ takes the dissimilarities as they are, so it takes no ⟦scale⟧ but "
        "none, and no ⟦log⟧, ⟦asinh⟧, ⟦categorical⟧ or ⟦column-weights⟧");
  }
}

}  // namespace

Preparation square_preparation(const Table& table, const Selection& selection,
                               std::size_t threads) {
  refuse_scaling(selection);
  const SquareLayout layout = square_layout(table, selection);
  const DissimilarityColumns matrix = numbers_in(table, layout.columns);
  const double largest = check_values(table, layout, matrix, threads);
  if (largest < 1e-30) fail("every dissimilarity in {} is 0, or below 1e-30", table.source);
  check_symmetry(table, layout, matrix, largest, threads);

  Selection own = selection;
  own.scaling = Scaling::none;
  own.features.clear();
  for (const Column* column : layout.columns) own.features.push_back(column->name);
  if (layout.naming != nullptr && !is_listed(layout.naming->name, own.labels) &&
      !is_listed(layout.naming->name, own.target)) {
    own.ids.push_back(layout.naming->name);
  }
  std::vector<std::string> no_notes;
  Preparation preparation = select_columns(table, own, no_notes);
  if (preparation.features.size() != table.rows) refuse_shape(table, preparation.features.size());
  for (std::size_t row = 0; row < table.rows; ++row) {
    preparation.features[row].column = layout.names[row];
  }
  preparation.has_names = table.has_names || layout.naming != nullptr;
  preparation.has_named_features = false;
  const double unit = std::exp2(std::ceil(std::log2(largest)));
  preparation.ordination = std::make_shared<Ordination>(ordination_of(matrix, unit, false));
  return preparation;
}

Preparation with_roots(Preparation preparation, const DissimilarityRows& rows) {
  preparation.ordination =
      std::make_shared<Ordination>(ordination_of(rows.columns, rows.unit, true));
  return preparation;
}

Table with_row_names(const Table& table, const Selection& selection) {
  const SquareLayout layout = square_layout(table, selection);
  Table named = table;
  named.has_names = true;
  Column naming = {.name = layout.naming != nullptr ? layout.naming->name : "(row)",
                   .kind = ColumnKind::text,
                   .role = Role::id};
  for (const Column* column : layout.columns) naming.text.push_back(column->name);
  std::erase_if(named.columns, [&](const Column& each) { return each.name == naming.name; });
  named.columns.insert(named.columns.begin(), std::move(naming));
  return named;
}

Table square_subset(const Table& named, const std::vector<std::size_t>& rows) {
  const Texts& names = named.columns.at(0).text;
  std::unordered_set<std::string_view> others;
  for (std::size_t row = 0; row < named.rows; ++row) others.insert(names[row]);
  for (const std::size_t row : rows) others.erase(names[row]);
  Table part = subset(named, rows);
  std::erase_if(part.columns, [&](const Column& column) { return others.contains(column.name); });
  return part;
}

}  // namespace tessom
