#include "tessom/dataset/shared_steps.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "tessom/core/random.h"
#include "tessom/dataset/quartiles.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/table/several.h"
#include "tessom/train/start.h"

namespace tessom {
namespace {

// The first `count` numbers that Random::shuffle() would leave in 0, 1, ... up to `size`, without
// holding them all: it follows those places back through the swaps, a block at a time.
std::vector<std::size_t> start_of_shuffle(std::size_t size, std::size_t count, Random& random) {
  constexpr std::size_t block = std::size_t{1} << 19U;
  std::vector<Random> at_block;
  for (std::size_t left = size; left > 1; --left) {
    if ((size - left) % block == 0) at_block.push_back(random);
    random.below(left);
  }
  std::unordered_map<std::size_t, std::size_t> ends_at;
  for (std::size_t place = 0; place < count; ++place) ends_at[place] = place;
  std::vector<std::size_t> partners;
  for (; !at_block.empty(); at_block.pop_back()) {
    std::size_t left = size - (at_block.size() - 1) * block;
    for (; left > 1 && partners.size() < block; --left) {
      partners.push_back(at_block.back().below(left));
    }
    for (; !partners.empty(); partners.pop_back(), ++left) {
      auto last = ends_at.extract(left);
      if (auto partner = ends_at.extract(partners.back())) {
        ends_at[left] = partner.mapped();
      }
      if (last) ends_at[partners.back()] = last.mapped();
    }
  }
  std::vector<std::size_t> numbers(count);
  for (const auto& [number, place] : ends_at) numbers[place] = number;
  return numbers;
}

template <class Sums>
std::vector<Sums> added(const std::vector<std::vector<Sums>>& answers, std::vector<Sums> totals) {
  for (const std::vector<Sums>& some : answers) {
    for (std::size_t k = 0; k < totals.size(); ++k) totals[k] += some[k];
  }
  return totals;
}

std::vector<Moments> shared_moments(Shares& shares, const Preparation& preparation,
                                    const Starts& rows) {
  ValuesByFeature values(preparation.features.size());
  for (const ValuesByFeature& some : gather(shares, OriginsRequest{preparation, rows})) {
    for (std::size_t k = 0; k < values.size(); ++k) {
      values[k].insert(values[k].end(), some[k].begin(), some[k].end());
    }
  }
  const std::vector<Moments> origins = moments_about_medians(std::move(values));
  return added(gather(shares, MomentsRequest{preparation, origins}), origins);
}

// No share can see these by itself.
void refuse_joint_problems(const Table& schema, const Preparation& preparation) {
  for (const Column& column : schema.columns) {
    if (column.problem.empty()) continue;
    const bool is_feature = std::ranges::any_of(preparation.features, [&](const Feature& feature) {
      return feature.column == column.name && !feature.category;
    });
    if (is_feature || preparation.weights == column.name) throw Error(column.problem);
  }
}

}  // namespace

SharedTable::SharedTable(Shares& shares) : shares_(&shares) {
  const std::vector<Table> parts = gather(shares, SchemaRequest{});
  schema_ = parts.size() == 1 ? parts[0] : joint_schema(parts);
  rows_ = starts_of(parts, &Table::rows);
  if (schema_.rows == 0) fail("there are no rows of data");
}

Preparation SharedTable::select_columns(const Selection& selection,
                                        std::vector<std::string>& notes) const {
  const auto categories = [&](const Column& column) {
    CategoryNames all = std::vector<std::string>();
    for (const CategoryNames& some : gather(*shares_, CategoriesRequest{column.name})) {
      add_categories(some, all);
    }
    return all;
  };
  const auto shifts = [&](const std::vector<std::string>& columns) {
    std::vector<LogShift> all(columns.size());
    for (const std::vector<LogShift>& some : gather(*shares_, LogShiftsRequest{columns})) {
      for (std::size_t k = 0; k < all.size(); ++k) {
        all[k] = {all[k].has_zero || some[k].has_zero, std::min(all[k].least, some[k].least)};
      }
    }
    return all;
  };
  Preparation preparation = tessom::select_columns(schema_, {categories, shifts}, selection, notes);
  refuse_joint_problems(schema_, preparation);
  return preparation;
}

void SharedTable::learn_scaling(const ScalingNeeds& needs, Preparation& preparation,
                                std::vector<std::string>& notes) const {
  if (preparation.scaling == Scaling::chi_square) {
    const auto count = [&] { return sum(*shares_, FeatureTotalsRequest{preparation}); };
    return learn_chi_square(schema_.source, count, preparation);
  }
  const FeatureSums sums = {
      [&](auto& of) { return shared_moments(*shares_, of, rows_); },
      [&](auto& of, auto& moments) { return shared_quartiles(*shares_, of, moments); },
      [&](auto& of, auto& origins) {
        return added(gather(*shares_, HistogramsRequest{of, origins}),
                     {origins.begin(), origins.end()});
      }};
  tessom::learn_scaling(sums, needs, preparation, notes);
}

std::uint64_t SharedTable::fingerprint(const Preparation& preparation) const {
  const std::vector<std::uint64_t> parts = gather(*shares_, FingerprintRequest{preparation, rows_});
  return std::reduce(parts.begin(), parts.end());
}

SharedSamples::SharedSamples(Shares& shares, Recipe recipe)
    : shares_(&shares), recipe_(std::move(recipe)) {
  const std::vector<RowCounts> counts = gather(shares, CountsRequest{recipe_});
  counted_ = starts_of(counts, &RowCounts::rows);
  weights_ = starts_of(counts, &RowCounts::weight);
  has_missing_ = std::ranges::any_of(counts, &RowCounts::has_missing);
  is_streamed_ = std::ranges::any_of(counts, &RowCounts::is_streamed);
  if (counted_rows() == 0) fail("no row has both a known value and a weight above 0");
}

PrincipalAxes SharedSamples::principal_axes(std::size_t count) const {
  const std::size_t columns = recipe_.preparation.dimensions();
  const SpreadRows rows = spread(rows_for_axes(columns));
  const std::vector<double> sums = sum(*shares_, SumsRequest{rows});
  const std::vector<double> mean = mean_from(std::span(sums).first(2 * columns));
  return tessom::principal_axes(mean, count, [&](const Matrix<double>& vectors) {
    Matrix<double> products = vectors;
    copy_totals(sum(*shares_, CovarianceRequest{rows, mean, sums.back(), vectors}),
                products.values());
    return products;
  });
}

// The draws are those of a RowStream.
Prototypes SharedSamples::sample_start(std::size_t units, std::uint64_t seed) const {
  Random random(seed);
  const double spacing = weights_.back() / counted_.back();
  std::vector<std::pair<double, std::size_t>> unit_at;
  while (unit_at.size() < units) {
    const double offset = recipe_.preparation.weights ? random.uniform() : 0.5;
    const std::size_t count = std::min(units - unit_at.size(), counted_rows());
    for (const std::size_t mark : start_of_shuffle(counted_rows(), count, random)) {
      unit_at.emplace_back((static_cast<double>(mark) + offset) * spacing, unit_at.size());
    }
  }
  std::ranges::sort(unit_at);
  StartingRowsRequest ask = {recipe_, weights_, {}};
  for (const auto& entry : unit_at) ask.marks.push_back(entry.first);
  const std::vector<double> rows = sum(*shares_, ask);

  const std::vector<double> mean = has_missing_ ? principal_axes(0).mean : std::vector<double>();
  Prototypes start(units, recipe_.preparation.dimensions());
  for (auto value = rows.begin(); const auto& entry : unit_at) {
    for (std::size_t k = 0; k < start.columns(); ++k, ++value) {
      start(entry.second, k) = static_cast<float>(std::isnan(*value) ? mean[k] : *value);
    }
  }
  return start;
}

Prototypes SharedSamples::starting_prototypes(const Lattice& lattice, Init init,
                                              std::uint64_t seed) const {
  if (init == Init::pca) return pca_start(principal_axes(axes_for_start(lattice)), lattice);
  if (init == Init::samples) return sample_start(lattice.units(), seed_for_start(seed));
  Matrix<float> box(2, recipe_.preparation.dimensions(), static_cast<float>(missing_value));
  for (const Matrix<float>& own : gather(*shares_, BoxRequest{recipe_}))
    widen_box(Samples(own), box);
  return tessom::starting_prototypes(Samples(box), lattice, init, seed);
}

}  // namespace tessom
