#include "tessom/cluster/row_cloud.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "tessom/cluster/hot_deck.h"
#include "tessom/cluster/jitter.h"
#include "tessom/cluster/row_sample.h"
#include "tessom/core/parallel.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/random.h"
#include "tessom/geometry/geometry.h"
#include "tessom/search/matrix_product.h"
#include "tessom/search/vector_math.h"

namespace tessom {
namespace {

constexpr std::size_t most_cloud_dimensions = 32;
constexpr std::size_t most_dimensions_for_axes = 96;
constexpr double likely_excess = 4;  // Of copies, over those that independent columns would make.

std::size_t cloud_rows(std::size_t units, std::size_t columns) {
  return std::min(std::clamp<std::size_t>(200 * units, 5000, 20'000),
                  std::max<std::size_t>(4'000'000 / columns, 1000));
}

// The chance that a row of independent columns has the same numbers as each of these. Categories
// and columns of two values are left out, since jitter spreads their copies widely.
std::vector<double> chances_of_repeat(const Matrix<float>& rows,
                                      const std::vector<bool>& is_category) {
  std::vector<double> chances(rows.rows(), 1);
  std::vector<float> column(rows.rows());
  for (std::size_t k = 0; k < rows.columns(); ++k) {
    if (is_category[k]) continue;
    // From here on, chance explains no copy.
    if (likely_excess * static_cast<double>(rows.rows()) * std::ranges::max(chances) <= 1) break;
    for (std::size_t i = 0; i < column.size(); ++i) {
      column[i] = std::isnan(rows(i, k)) ? HUGE_VALF : rows(i, k);
    }
    const SortedValues sorted = sorted_values(column);
    const auto end_of_value = [&](auto first) {
      return std::find_if(first, sorted.end(),
                          [&](auto each) { return each.first != first->first; });
    };
    if (end_of_value(end_of_value(sorted.begin())) == sorted.end()) continue;
    for (auto first = sorted.begin(); first != sorted.end();) {
      const auto last = end_of_value(first);
      const double share = static_cast<double>(last - first) / static_cast<double>(sorted.size());
      for (; first != last; ++first) chances[first->second] *= share;
    }
  }
  return chances;
}

// Copies of a row would pass for a tight group. So those beyond what coarse columns explain give
// their weight to the others. A row that is a large share of the table keeps many.
RowCloud without_copies(RowCloud cloud, const std::vector<bool>& is_category) {
  const std::size_t size = cloud.points.rows();
  std::unordered_map<std::string_view, std::size_t> firsts(size);
  std::vector<std::size_t> first_copy(size);
  std::vector<double> copies(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::span<const float> row = cloud.points.row(i);
    const std::string_view bytes(reinterpret_cast<const char*>(row.data()), row.size_bytes());
    first_copy[i] = firsts.try_emplace(bytes, i).first->second;
    ++copies[first_copy[i]];
  }
  if (firsts.size() == size) return cloud;
  const std::vector<double> chances = chances_of_repeat(cloud.points, is_category);
  const auto total = static_cast<double>(size);
  std::vector<std::size_t> kept;
  std::unordered_map<std::size_t, std::vector<std::size_t>> earlier;  // By their first.
  for (std::size_t i = 0; i < size; ++i) {
    const double count = copies[first_copy[i]];
    const double explained = std::max(likely_excess * total * chances[i], count * count / total);
    if (explained >= count || count == 1) {
      kept.push_back(i);
      continue;
    }
    const auto keep = static_cast<std::size_t>(std::ceil(explained));
    std::vector<std::size_t>& rows = earlier[first_copy[i]];
    if (rows.size() < keep) {
      kept.push_back(i);
    } else {
      cloud.weights[rows[rows.size() % keep]] += cloud.weights[i];
    }
    rows.push_back(i);
  }
  return kept.size() == size ? std::move(cloud) : rows_at(cloud, kept);
}

// The clouds begin alike, and each gets noise of its own.
void make_continuous(const Matrix<float>& prototypes, const std::vector<bool>& is_category,
                     std::vector<RowCloud>& clouds, std::size_t threads) {
  const RowCloud& source = clouds[0];
  const std::size_t rows = source.points.rows();
  std::optional<LocalMeans> local;
  if (known_columns(source.points.values()) < source.points.values().size()) {
    local.emplace(source, prototypes, threads);
  }
  const auto treat = [&](std::size_t first, std::size_t last) {
    std::vector<float> plain(rows);
    std::vector<float> column;
    for (std::size_t k = first; k < last; ++k) {
      for (std::size_t i = 0; i < rows; ++i) plain[i] = source.points(i, k);
      const Jitter jitter(plain, is_category[k]);
      const bool has_missing = local && known_columns(plain) < rows;
      const std::vector<float> local_means =
          has_missing ? local->of(plain, k) : std::vector<float>();
      for (std::uint64_t seed = 0; seed < clouds.size(); ++seed) {
        Random random(scrambled(seed) + k);
        column = plain;
        jitter.add_to(column, random);
        if (has_missing) fill_missing(column, local_means, random);
        for (std::size_t i = 0; i < rows; ++i) clouds[seed].points(i, k) = column[i];
      }
    }
  };
  // Threads keep to their own cache lines, where there are enough columns for that.
  const std::size_t columns = source.points.columns();
  const std::size_t least = std::clamp<std::size_t>(columns / 4, 1, 32);
  parallel_for(columns, std::max(grain_for(100 * rows), least), threads, treat);
}

Matrix<float> made_euclidean(const Geometry& geometry, Matrix<float> rows, std::size_t threads) {
  const std::size_t dimensions = geometry.euclidean_dimensions(rows.columns());
  auto wider = Matrix<float>::unfilled(dimensions == rows.columns() ? 0 : rows.rows(), dimensions);
  Matrix<float>& points = dimensions == rows.columns() ? rows : wider;
  const auto convert = [&](std::size_t first, std::size_t last) {
    std::vector<double> point(points.columns());
    for (std::size_t i = first; i < last; ++i) {
      std::ranges::copy(rows.row(i), point.begin());
      geometry.make_euclidean(point);
      std::ranges::transform(point, points.row(i).begin(),
                             [](double value) { return static_cast<float>(value); });
    }
  };
  parallel_for(rows.rows(), grain_for(rows.columns()), threads, convert);
  return std::move(points);
}

// The points in a subspace that nearly holds their leading axes, by subspace iteration.
Matrix<float> in_leading_subspace(Matrix<float> points, std::size_t threads) {
  constexpr std::size_t dimensions = most_cloud_dimensions + 16;
  const Samples all = Samples::checked(points.values(), points.columns(), {}, false);
  const std::vector<double> mean = mean_of(all, spread_rows(all, 1000));
  const std::vector<float> centre(mean.begin(), mean.end());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    std::ranges::transform(points.row(i), centre, points.row(i).begin(), std::minus());
  }
  const auto orthonormal = [](const Matrix<float>& columns) {
    Matrix<float> rows = transposed(columns);
    make_rows_orthonormal(rows, 0);
    return transposed(rows);
  };
  Random random(0);
  Matrix<float> scores(points.rows(), dimensions);
  for (float& score : scores.values()) score = static_cast<float>(random.uniform() - 0.5);
  for (int pass = 0; pass < 3; ++pass) {
    // Another product would square the size of the numbers.
    float largest = 1e-30F;
    for (const float score : scores.values()) largest = std::max(largest, std::abs(score));
    for (float& score : scores.values()) score /= largest;
    const Matrix<float> axes = orthonormal(product(points, Transposed::yes, scores, threads));
    scores = product(points, Transposed::no, axes, threads);
  }
  return scores;
}

// As product(), in double precision.
Matrix<double> product_of(const Matrix<double>& left, Transposed turned,
                          const Matrix<double>& right) {
  const bool is_turned = turned == Transposed::yes;
  auto found = Matrix<double>::unfilled(is_turned ? left.columns() : left.rows(), right.columns());
  std::vector<Indexed<const double>> terms(right.rows());
  for (std::size_t k = 0; k < terms.size(); ++k) {
    terms[k] = {is_turned ? k * left.columns() : k, right.row(k).data()};
  }
  std::vector<Indexed<double>> sums(found.rows());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = {is_turned ? i : i * left.columns(), found.row(i).data()};
  }
  blend(left.values(), terms, sums, right.columns());
  return found;
}

// The rows from `first` up to `last`, less the mean.
Matrix<double> centred_rows(const Matrix<float>& points, std::size_t first, std::size_t last,
                            const std::vector<double>& mean) {
  auto centred = Matrix<double>::unfilled(last - first, points.columns());
  for (std::size_t i = 0; i < centred.rows(); ++i) {
    std::ranges::transform(points.row(first + i), mean, centred.row(i).begin(), std::minus<>());
  }
  return centred;
}

Matrix<float> principal_components(const Matrix<float>& points, std::size_t threads) {
  constexpr std::size_t block = 64;
  const Samples all = Samples::checked(points.values(), points.columns(), {}, false);
  const std::vector<std::size_t> rows = spread_rows(all, rows_for_axes(points.columns()));
  const std::vector<double> mean = mean_of(all, rows);
  Matrix<double> scatter(mean.size(), mean.size());
  for (std::size_t first = 0; first < rows.size(); first += 4 * block) {
    const auto some = std::span(rows).subspan(first, std::min(4 * block, rows.size() - first));
    const Matrix<double> centred = centred_rows(rows_at(points, some), 0, some.size(), mean);
    std::ranges::transform(scatter.values(), product_of(centred, Transposed::yes, centred).values(),
                           scatter.values().begin(), std::plus<>());
  }
  const PrincipalAxes axes = principal_axes(mean, most_cloud_dimensions, [&](auto& vectors) {
    return product_of(vectors, Transposed::no, scatter);
  });
  Matrix<float> components(points.rows(), std::max<std::size_t>(axes.directions.rows(), 1));
  Matrix<double> directions(points.columns(), components.columns());
  for (std::size_t i = 0; i < axes.directions.rows(); ++i) {
    for (std::size_t k = 0; k < mean.size(); ++k) directions(k, i) = axes.directions(i, k);
  }
  parallel_for(points.rows(), block, threads, [&](std::size_t first, std::size_t last) {
    const Matrix<double> found =
        product_of(centred_rows(points, first, last, mean), Transposed::no, directions);
    std::ranges::copy(found.values(), components.row(first).data());
  });
  return components;
}

}  // namespace

std::vector<RowCloud> clouds_of(const Map& map, const Prepared& rows, const Placement& placement,
                                std::size_t count, std::size_t threads) {
  const std::size_t columns = map.geometry->cloud_columns(map.prototypes.columns());
  const std::vector<std::size_t> chosen =
      sampled_rows(placement, cloud_rows(map.lattice.units(), columns));
  Cloud coordinates = map.geometry->cloud(map.points(), rows, chosen, threads);
  RowCloud cloud = {std::move(coordinates.rows), {}, {}};
  for (const std::size_t row : chosen) {
    cloud.winners.push_back(placement.winners[row]);
    cloud.weights.push_back(placement.weight(row));
  }
  std::vector<bool> is_category;
  for (const Feature& feature : map.preparation.features) {
    if (!feature.is_constant) is_category.push_back(feature.category.has_value());
  }
  is_category.resize(cloud.points.columns());
  cloud = without_copies(std::move(cloud), is_category);
  const double mean_weight = std::reduce(cloud.weights.begin(), cloud.weights.end()) /
                             static_cast<double>(cloud.weights.size());
  for (double& weight : cloud.weights) weight = std::max(weight / mean_weight, 1e-30);
  std::vector<RowCloud> clouds(count - 1, cloud);
  clouds.push_back(std::move(cloud));
  make_continuous(coordinates.prototypes, is_category, clouds, threads);
  const std::size_t threads_each = count == 1 ? threads : 1;
  parallel_for(count, 1, threads, [&](std::size_t i, std::size_t) {
    Matrix<float>& points = clouds[i].points;
    points = made_euclidean(*map.geometry, std::move(points), threads_each);
    if (points.columns() > most_dimensions_for_axes) {
      points = in_leading_subspace(std::move(points), threads_each);
    }
    if (points.columns() > most_cloud_dimensions) {
      points = principal_components(points, threads_each);
    }
  });
  return clouds;
}

RowCloud rows_at(const RowCloud& cloud, const std::vector<std::size_t>& rows) {
  RowCloud part = {rows_at(cloud.points, rows), {}, {}};
  for (const std::size_t row : rows) {
    part.weights.push_back(cloud.weights[row]);
    part.winners.push_back(cloud.winners[row]);
  }
  return part;
}

}  // namespace tessom
