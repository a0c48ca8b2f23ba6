#include "tessom/preprocess/sparse_preparation.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/table/sparse.h"

namespace tessom {
namespace {

constexpr std::uint32_t no_feature = UINT32_MAX;

// For each of a table's sparse columns, its feature.
using FeaturePlaces = std::vector<std::uint32_t>;

FeaturePlaces places_by_name(const Table& table, const Preparation& preparation) {
  const std::vector<Feature>& features = preparation.features;
  FeaturePlaces places(table.numbers->sparse()->rows.columns(), no_feature);
  std::unordered_map<std::string_view, std::uint32_t> by_name;
  for (std::uint32_t k = 0; k < places.size(); ++k) {
    const std::string& name = table.columns[k].name;
    if (k < features.size() && features[k].column == name) {
      places[k] = k;
      continue;
    }
    for (auto i = static_cast<std::uint32_t>(by_name.size()); i < features.size(); ++i) {
      by_name.emplace(features[i].column, i);
    }
    if (const auto found = by_name.find(name); found != by_name.end()) places[k] = found->second;
  }
  return places;
}

// A new svmlight file counts as the map's own did, whether or not it happens to have the index 0.
std::size_t first_index_for(const Table& table, const Preparation& preparation) {
  const SparseNumbers& numbers = *table.numbers->sparse();
  const auto [first, is_given] = numbers.indices.value();
  if (is_given) return first;
  if (preparation.first_index > first) {
    fail(
        "{} has the index 0, and the map's training file was read from 1. Give ⟦first-index=0⟧: "
        "here if the two files count differently, and otherwise in training",
        table.source);
  }
  if (preparation.first_index) return *preparation.first_index;
  if (first == 1 && numbers.rows.columns() != preparation.sparse_columns) {
    fail("{} could count its indices from 0 or from 1; give ⟦first-index⟧", table.source);
  }
  return first;
}

FeaturePlaces places_in_order(const Table& table, const Preparation& preparation) {
  const SparseNumbers& numbers = *table.numbers->sparse();
  const std::size_t width = numbers.rows.columns();
  const std::vector<Feature>& features = preparation.features;
  if (!numbers.indices && width != preparation.sparse_columns) {
    fail("{} has {}, and the map was trained on {}", table.source, counted(width, "column"),
         preparation.sparse_columns);
  }
  if (preparation.has_names &&
      (features.size() != preparation.sparse_columns || preparation.has_named_features)) {
    fail("the map uses only some of its named columns, so {} needs ⟦column-names⟧", table.source);
  }
  const std::size_t shift =
      numbers.indices ? numbers.indices->first - first_index_for(table, preparation) : 0;
  FeaturePlaces places(width, no_feature);
  for (std::uint32_t k = 0; k < features.size(); ++k) {
    const std::size_t own =
        preparation.has_names ? k : parse_count(features[k].column.substr(1)).value_or(SIZE_MAX);
    if (own >= shift && own - shift < width) places[own - shift] = k;
  }
  return places;
}

FeaturePlaces places_of_features(const Table& table, const Preparation& preparation,
                                 std::vector<std::string>& notes) {
  const std::size_t features = preparation.features.size();
  FeaturePlaces places;
  if (table.has_names) places = places_by_name(table, preparation);
  const std::size_t found =
      places.size() - static_cast<std::size_t>(std::ranges::count(places, no_feature));
  const bool is_by_name = table.has_names && (preparation.has_names || found == features);
  if (!is_by_name) places = places_in_order(table, preparation);
  if (is_by_name && found == 0) fail("{} has none of the map's columns", table.source);
  if (is_by_name && found < features) {
    notes.push_back(fmt::format("{} lacks {} of the map's {}, which are taken to be 0",
                                table.source, features - found, counted(features, "column")));
  }
  const auto unknown = static_cast<std::size_t>(std::ranges::count(places, no_feature));
  if (unknown > preparation.sparse_columns - features) {
    notes.push_back(fmt::format("left out {} of {} that the map does not have",
                                counted(unknown, "column"), table.source));
  }
  return places;
}

bool are_features_as_read(const FeaturePlaces& places, const Preparation& preparation) {
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (places[k] != k) return false;
  }
  return !preparation.is_of_counts() &&
         std::ranges::all_of(preparation.features, [](const Feature& each) {
           return each.weight == 1 && !each.cofactor;
         });
}

// The steps of RawFeatures and Preparer, on one row's nonzeros.
void append_prepared(const Table& table, std::size_t row, const FeaturePlaces& places,
                     const Preparation& preparation, Nonzeros& prepared) {
  const std::size_t start = prepared.size();
  double total = 0;
  double square = 0;
  for (const auto [column, value] : table.numbers->sparse()->rows.row(row).nonzeros()) {
    if (places[column] == no_feature) continue;
    if (value < 0 && preparation.is_of_counts()) {
      refuse_negative_count(place_of(table, row, table.columns[column]), value);
    }
    const double measure = preparation.features[places[column]].measure(value);
    prepared.push_back({places[column], static_cast<float>(measure)});
    total += measure;
    square += measure * measure;
  }
  for (Nonzero& each : std::span(prepared).subspan(start)) {
    double measure = each.value;
    if (preparation.is_of_directions()) measure /= std::sqrt(square);
    if (preparation.is_of_counts()) measure = std::sqrt(measure / total);
    each.value = sparse_value(preparation.features[each.column].prepared(measure));
  }
}

SparseRows copied_features(const Table& table, const FeaturePlaces& places,
                           const Preparation& preparation, std::size_t threads) {
  constexpr std::size_t run_rows = 4096;
  std::vector<SparseRows> runs(divide_up(table.rows, run_rows));
  parallel_for(table.rows, run_rows, threads, [&](std::size_t first, std::size_t last) {
    Nonzeros nonzeros;
    std::vector<std::size_t> ends;
    for (std::size_t row = first; row < last; ++row) {
      append_prepared(table, row, places, preparation, nonzeros);
      ends.push_back(nonzeros.size());
    }
    runs[first / run_rows].append(nonzeros, ends);  // A copy has no room to spare.
  });
  SparseRows rows;
  for (const SparseRows& run : runs) rows.append(run);
  return rows;
}

}  // namespace

void require_zeros_kept(const Preparation& preparation) {
  const Scaling scaling = preparation.scaling;
  if (scaling != Scaling::automatic && scaling != Scaling::none && scaling != Scaling::hellinger) {
    fail("⟦scale={}⟧ would fill in the zeros of sparse rows; choose auto, none or hellinger",
         name_of(scaling));
  }
  for (const Feature& feature : preparation.features) {
    if (feature.log_shift) fail("⟦log⟧ would fill in the zeros of sparse rows; ⟦asinh⟧ keeps them");
    if (feature.category) {
      fail("sparse rows cannot have the categories of {}", quote(feature.column));
    }
    if (feature.centre != 0 || feature.is_constant || feature.is_softened() ||
        feature.column.empty()) {
      fail("the feature {} does not suit sparse rows", quote(feature.column));
    }
  }
}

void keep_sparse(const Table& table, MetricFacts metric, Preparation& preparation) {
  require_zeros_kept(preparation);
  const FeaturePlaces places = places_by_name(table, preparation);
  const auto unused = static_cast<std::size_t>(std::ranges::count(places, no_feature));
  if (places.size() - unused < preparation.features.size()) {
    fail("only the sparse columns of {} can be features, and not its labels", table.source);
  }
  preparation.for_cosine = metric.is_angle;
  preparation.sparse_columns = places.size();
  if (const auto& indices = table.numbers->sparse()->indices) {
    preparation.first_index = indices->first;
  }
}

bool stays_sparse(const Table& table, const Preparation& preparation) {
  return table.is_sparse() && preparation.is_sparse();
}

Prepared prepare_sparse(const Table& table, const Preparation& preparation, std::size_t threads) {
  Prepared prepared = {Matrix<float>(table.rows, 0), row_weights(table, preparation), {}};
  prepared.is_known_whole = true;
  const FeaturePlaces places = places_of_features(table, preparation, prepared.notes);
  const bool is_shared = are_features_as_read(places, preparation);
  SparseRows& rows =
      prepared.sparse.emplace(is_shared ? table.numbers->sparse()->rows
                                        : copied_features(table, places, preparation, threads));
  rows.widen(preparation.features.size());
  if (!preparation.for_cosine) return prepared;
  parallel_for(rows.rows(), 4096, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      if (rows.row(row).size == 0) {
        rows.set_scale(row, 0);
      } else if (is_shared && preparation.is_of_directions()) {
        rows.set_scale(row, static_cast<float>(1 / std::sqrt(rows.row(row).squared_length())));
      }
    }
  });
  return prepared;
}

}  // namespace tessom
