#include "tessom/preprocess/raw_features.h"

#include <cmath>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/channels.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/search/column_math.h"
#include "tessom/table/fields.h"
#include "tessom/table/header_advice.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

// Where either side has no names, the table's numeric columns stand for the features, in order.
std::vector<const Column*> columns_in_order(const Table& table, std::size_t wanted) {
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) {
    if (column.is_numeric()) columns.push_back(&column);
  }
  if (columns.size() > wanted) {
    std::erase_if(columns, [](const Column* column) { return column->role != Role::data; });
  }
  if (columns.size() != wanted) {
    fail("with no column names to match, {} must have the map's {} in order, but it has {}{}",
         table.source, counted(wanted, "numeric column"), columns.size(), header_advice(table));
  }
  return columns;
}

// A channel that has no marker's name in this table goes by its detector's.
std::optional<std::size_t> find_detector(const Table& table, const ColumnFinder& finder,
                                         const Preparation& preparation, const std::string& name) {
  const auto feature = std::ranges::find(preparation.features, name, &Feature::column);
  const auto index = feature->channel.empty() ? std::nullopt : finder.find(feature->channel);
  if (!index) return std::nullopt;
  const std::optional<Channel>& channel = table.columns[*index].channel;
  return !channel || channel->marker.empty() ? index : std::nullopt;
}

std::vector<const Column*> matched_columns(const Table& table, const Preparation& preparation,
                                           std::vector<std::string>& notes) {
  std::vector<const Column*> columns;
  if (table.fields && preparation.fields && table.fields != preparation.fields) {
    require_same_grids(*table.fields, table.source, *preparation.fields, "the map");
  }
  // The usual case needs no look-ups, which would take longer than placing one row.
  for (const Column& column : table.columns) {
    if (columns.size() < preparation.features.size() &&
        column.name == preparation.features[columns.size()].column) {
      columns.push_back(&column);
    }
  }
  if (columns.size() == preparation.features.size()) return columns;
  columns.clear();
  std::vector<std::string> names;
  for (const FeatureColumn& column : feature_columns_of(preparation)) names.push_back(column.name);
  const ColumnFinder finder(table);
  const std::set<std::string_view> wanted(names.begin(), names.end());
  const bool is_of_channels = has_channels(preparation);
  std::vector<std::string> lacking;
  for (const std::string& name : names) {
    // A column that one feature names exactly cannot stand for another, as "a" would for "A".
    auto index = finder.find(name);
    if (!index && is_of_channels) index = find_detector(table, finder, preparation, name);
    if (index &&
        (table.columns[*index].name == name || !wanted.contains(table.columns[*index].name))) {
      columns.push_back(&table.columns[*index]);
    } else {
      lacking.push_back(name);
    }
  }
  if (lacking.empty()) return columns;
  if (table.has_names != preparation.has_names) {
    columns = columns_in_order(table, names.size());
    notes.emplace_back("with no names to match, the numeric columns are taken in order");
    return columns;
  }
  fail("{} lacks {} that the map needs: {}{}", table.source,
       lacking.size() == 1 ? "a column" : "columns", abridged(lacking),
       preparation.layers.empty() ? "" : "; to place rows without a layer, give it empty columns");
}

// A category as a number, with true and false as 1 and 0. A longer code has more digits than a
// double keeps apart.
std::optional<double> value_of_category(std::string_view category) {
  if (const std::optional<bool> truth = read_truth(category)) return *truth ? 1 : 0;
  const double value = parse_number(category).value_or(missing_value);
  return std::abs(value) < 1e15 ? std::optional(value) : std::nullopt;
}

// Finds a column's categories by their spelling or else, where they allow it, by their value.
class CategoryFinder {
 public:
  void add(const Feature& feature, std::int32_t code) {
    by_spelling_.emplace(feature.category.value(), code);
    const std::optional<double> value = value_of_category(feature.category.value());
    if (value && !feature.is_spelled) by_value_.emplace(*value, code);
  }

  // -1 for none.
  std::int32_t code_of(std::string_view cell) const {
    if (const auto entry = by_spelling_.find(cell); entry != by_spelling_.end()) {
      return entry->second;
    }
    const std::optional<double> value = value_of_category(cell);
    const auto entry = value ? by_value_.find(*value) : by_value_.end();
    return entry == by_value_.end() ? -1 : entry->second;
  }

 private:
  std::unordered_map<std::string_view, std::int32_t> by_spelling_;
  std::map<double, std::int32_t> by_value_;
};

}  // namespace

std::vector<FeatureColumn> feature_columns_of(const Preparation& preparation) {
  std::vector<FeatureColumn> columns;
  for (std::size_t k = 0; k < preparation.features.size(); ++k) {
    const Feature& feature = preparation.features[k];
    if (columns.empty() || columns.back().name != feature.column) {
      columns.push_back({feature.column, k, k, feature.category.has_value()});
    }
    ++columns.back().last;
  }
  return columns;
}

RawFeatures::RawFeatures(const Table& table, const Preparation& preparation)
    : table_(&table), preparation_(&preparation), sources_(preparation.features.size()) {
  std::size_t feature = 0;
  for (const Column* column : matched_columns(table, preparation, notes_)) {
    sources_[feature].column = column;
    if (preparation.features[feature].category) {
      feature = add_categories(feature);
    } else {
      require_numbers(table, *column);
      if (column->kind == ColumnKind::boolean && !column->slot) add_truths(sources_[feature]);
      ++feature;
    }
  }
  are_in_order_ = width() == table.numbers->width();
  bool lacks_spillover = false;
  for (std::size_t k = 0; k < width(); ++k) {
    const Compensation compensation = preparation.features[k].compensation;
    const std::optional<Channel>& channel = sources_[k].column->channel;
    compensates_ |= compensation != Compensation::off;
    lacks_spillover |= compensation == Compensation::done && !(channel && channel->has_spillover);
    are_in_order_ = are_in_order_ && !sources_[k].codes && sources_[k].column->slot == k;
    if (preparation.features[k].is_curved()) curved_.push_back(k);
    if (preparation.features[k].is_count) counts_.push_back(k);
  }
  if (lacks_spillover) {
    notes_.push_back(
        fmt::format("the map's cells were compensated, and {} has no spillover matrix for some of "
                    "its features, so those are taken to be compensated already",
                    table.source));
  }
}

void RawFeatures::add_truths(Source& source) {
  source = {source.column, codes_.size(), 1};
  std::vector<std::int32_t>& codes = codes_.emplace_back();
  for (const double value : numbers_of(*table_, *source.column)) {
    codes.push_back(std::isnan(value) ? -1 : static_cast<std::int32_t>(value));
  }
}

std::size_t RawFeatures::add_categories(std::size_t first_feature) {
  const std::vector<Feature>& features = preparation_->features;
  const Column& column = *sources_[first_feature].column;
  CategoryFinder known;
  std::size_t last = first_feature;
  for (; last < features.size() && features[last].column == features[first_feature].column;
       ++last) {
    sources_[last] = {&column, codes_.size(), static_cast<std::int32_t>(last - first_feature)};
    known.add(features[last], sources_[last].code);
  }

  const Texts cells = categories_of(*table_, column);
  std::vector<std::int32_t>& codes = codes_.emplace_back(table_->rows, -1);
  std::size_t unseen = 0;
  std::size_t first_unseen = 0;
  for (std::size_t row = 0; row < codes.size(); ++row) {
    codes[row] = known.code_of(cells[row]);
    if (codes[row] < 0 && !cells[row].empty() && unseen++ == 0) first_unseen = row;
  }
  if (unseen > 0) {
    notes_.push_back(fmt::format(
        "{}: the category {} was not seen in training, so it counts as missing ({} in all)",
        place_of(*table_, first_unseen, column), quote(cells[first_unseen]),
        counted(unseen, "such cell")));
  }
  return last;
}

std::size_t RawFeatures::block_rows() const {
  return rows_in_block(std::max(width(), table_->numbers->width()));
}

std::string RawFeatures::place(std::size_t row, std::size_t feature) const {
  return place_of(*table_, row, *sources_[feature].column);
}

Matrix<double> RawFeatures::columns_of(Matrix<double> numbers, std::size_t first_row) const {
  if (are_in_order_) return numbers;
  const std::size_t count = numbers.rows();
  auto result = Matrix<double>::unfilled(count, width());
  const std::size_t step = width();
  // A few rows at a time stay in the cache while their columns are copied.
  constexpr std::size_t strip = 16;
  for (std::size_t first = 0; first < count; first += strip) {
    const std::size_t rows = std::min(strip, count - first);
    for (std::size_t k = 0; k < step; ++k) {
      const Source& source = sources_[k];
      const std::optional<std::size_t> slot = source.column->slot;
      double* const to = &result(first, k);
      if (source.codes) {
        const std::int32_t* const codes = codes_[*source.codes].data() + first_row + first;
        for (std::size_t i = 0; i < rows; ++i) {
          to[i * step] =
              codes[i] < 0 ? missing_value : static_cast<double>(codes[i] == source.code);
        }
        continue;
      }
      for (std::size_t i = 0; i < rows; ++i) {
        to[i * step] = slot ? numbers(first + i, *slot) : missing_value;
      }
    }
  }
  return result;
}

Matrix<double> RawFeatures::block(std::size_t first_row, std::size_t count) const {
  auto numbers = Matrix<double>::unfilled(count, table_->numbers->width());
  compensates_ ? table_->numbers->read_compensated(first_row, numbers.values())
               : table_->numbers->read(first_row, numbers.values());
  Matrix<double> result = columns_of(std::move(numbers), first_row);
  take_counts(result, first_row);
  take_curves(result, first_row);
  if (preparation_->scaling == Scaling::automatic) take_directions_of_layers(result);
  if (preparation_->is_of_directions()) take_directions(result);
  if (preparation_->is_of_counts()) take_shares(result, first_row);
  if (preparation_->burt.rows() > 0) take_means_of_categories(*preparation_, result);
  return result;
}

void RawFeatures::take_counts(Matrix<double>& block, std::size_t first_row) const {
  for (std::size_t i = 0; i < block.rows(); ++i) {
    for (const std::size_t k : counts_) {
      if (block(i, k) < 0) refuse_negative_count(place(first_row + i, k), block(i, k));
      if (block(i, k) > 0 && preparation_->features[k].is_presence) block(i, k) = 1;
    }
  }
}

// A row whose layer has only zeros then lacks that layer.
void RawFeatures::take_directions_of_layers(Matrix<double>& block) const {
  for (std::size_t first = 0; const Layer& layer : preparation_->layers) {
    const std::size_t start = std::exchange(first, first + layer.features);
    if (!facts_of(layer.metric).is_angle) continue;
    auto own = Matrix<double>::unfilled(block.rows(), layer.features);
    for (std::size_t i = 0; i < block.rows(); ++i) {
      std::ranges::copy(block.row(i).subspan(start, layer.features), own.row(i).begin());
    }
    take_directions(own);
    for (std::size_t i = 0; i < block.rows(); ++i) std::ranges::copy(own.row(i), &block(i, start));
  }
}

void RawFeatures::take_curves(Matrix<double>& block, std::size_t first_row) const {
  std::vector<double> values(curved_.empty() ? 0 : block.rows());
  for (const std::size_t k : curved_) {
    const Feature& feature = preparation_->features[k];
    for (std::size_t i = 0; i < block.rows(); ++i) {
      if (feature.log_shift && (block(i, k) < 0 || block(i, k) + *feature.log_shift == 0)) {
        fail("{}: {} has no logarithm, and this column is on a log scale; ⟦asinh⟧ takes any number",
             place(first_row + i, k), block(i, k));
      }
      values[i] = block(i, k);
    }
    feature.measure(values);
    for (std::size_t i = 0; i < block.rows(); ++i) block(i, k) = values[i];
  }
}

void RawFeatures::take_shares(Matrix<double>& block, std::size_t first_row) const {
  for (std::size_t i = 0; i < block.rows(); ++i) {
    double total = 0;
    for (std::size_t k = 0; k < width(); ++k) {
      if (block(i, k) < 0) refuse_negative_count(place(first_row + i, k), block(i, k));
      if (block(i, k) > 0) total += block(i, k);
    }
    for (double& value : block.row(i)) {
      if (preparation_->scaling == Scaling::chi_square) {
        // A pivot table leaves its zeros empty. A row of zeros has no profile.
        value = total > 0 ? std::fmax(value, 0) / total : missing_value;
      } else if (total > 0) {
        value = std::sqrt(value / total);
      }
    }
  }
}

void refuse_negative_count(const std::string& place, double value) {
  fail("{}: {} is negative, and a count cannot be; ⟦ignore⟧ leaves out a column", place, value);
}

Texts categories_of(const Table& table, const Column& column) {
  const bool is_boolean = column.kind == ColumnKind::boolean;
  const bool has_numbers = column.kind == ColumnKind::number && column.problem.empty();
  if (column.text.empty() || !(is_boolean || has_numbers)) return text_of(table, column);
  Texts categories;
  for (std::size_t row = 0; const double value : numbers_of(table, column)) {
    const std::string_view cell = column.text[row++];
    // 007, 250.10 and 36 months. A number in any other dress is written plainly.
    const Spelling spelling = read_cell(cell).spelling;
    const bool is_kept = spelling == Spelling::word || spelling == Spelling::code ||
                         (value != std::floor(value) && parse_number(cell) == value);
    if (std::isnan(value)) {
      categories.push_back("");
    } else {
      categories.push_back(is_kept ? cell : format_number(value));
    }
  }
  return categories;
}

std::vector<double> row_weights(const Table& table, const Preparation& preparation) {
  const auto index =
      preparation.weights ? ColumnFinder(table).find(*preparation.weights) : std::nullopt;
  if (!index) return {};
  const Column& column = table.columns[*index];
  std::vector<double> weights = numbers_of(table, column);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    // SOM_PAK gives a weight only where it is not 1.
    if (std::isnan(weights[row]) && column.role == Role::weight) weights[row] = 1;
    if (!(weights[row] >= 0)) {
      fail("{}: a row's weight must be 0 or more, and this is {}", place_of(table, row, column),
           std::isnan(weights[row]) ? "missing" : format_number(weights[row]));
    }
  }
  return weights;
}

}  // namespace tessom
