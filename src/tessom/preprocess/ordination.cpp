#include "tessom/preprocess/ordination.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/text.h"
#include "tessom/search/vector_math.h"

namespace tessom {
namespace {

// Of the first. A shorter axis may be no more than the rounding of the dissimilarities.
constexpr double shortest_axis = 1e-3;

// Gower's double centring, which turns squares into inner products. Returns each row's mean.
std::vector<double> centre_twice(Matrix<double>& squares) {
  const auto count = static_cast<double>(squares.rows());
  std::vector<double> means(squares.rows());
  for (std::size_t i = 0; i < means.size(); ++i) {
    means[i] = std::reduce(squares.row(i).begin(), squares.row(i).end()) / count;
  }
  const double mean = std::reduce(means.begin(), means.end()) / count;
  for (std::size_t i = 0; i < means.size(); ++i) {
    for (std::size_t j = 0; j < means.size(); ++j) {
      squares(i, j) = (means[i] + means[j] - mean - squares(i, j)) / 2;
    }
  }
  return means;
}

// With no more digits than a float has.
Json floats_json(std::span<const float> values) {
  Json list = Json::array();
  for (const float value : values) {
    list.push_back(parse_number(fmt::format("{}", value)).value_or(0));
  }
  return list;
}

}  // namespace

void Ordination::find_coordinates(std::span<const float> squares,
                                  std::span<float> coordinates) const {
  std::vector<double> centred(landmarks.size());
  for (std::size_t i = 0; i < centred.size(); ++i) {
    centred[i] = double{mean_squares[i]} - squares[landmarks[i]];
  }
  // What all the landmarks share is at right angles to every axis, and would only add rounding.
  const double shared =
      std::reduce(centred.begin(), centred.end()) / static_cast<double>(centred.size());
  for (double& each : centred) each -= shared;
  for (std::size_t axis = 0; axis < axes.rows(); ++axis) {
    const double along =
        std::transform_reduce(centred.begin(), centred.end(), axes.row(axis).begin(), 0.0);
    coordinates[axis] = static_cast<float>(std::clamp(unit * along / 2, -1e14, 1e14));
  }
}

void Ordination::find_coefficients(std::span<const float> coordinates,
                                   std::span<float> coefficients) const {
  for (std::size_t i = 0; i < landmarks.size(); ++i) {
    double coefficient = 1 / static_cast<double>(landmarks.size());
    for (std::size_t axis = 0; axis < axes.rows(); ++axis) {
      coefficient += coordinates[axis] / unit * axes(axis, i);
    }
    coefficients[landmarks[i]] = static_cast<float>(coefficient);
  }
}

Ordination ordination_of(double unit, std::vector<std::size_t> landmarks, Matrix<double> squares) {
  const std::size_t count = landmarks.size();
  const std::vector<double> means = centre_twice(squares);
  std::vector<Indexed<const double>> terms(count);
  for (std::size_t i = 0; i < count; ++i) terms[i] = {i, squares.row(i).data()};
  const auto times_products = [&](const Matrix<double>& vectors) {
    auto products = Matrix<double>::unfilled(vectors.rows(), count);
    std::vector<Indexed<double>> sums(vectors.rows());
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = {i * count, products.row(i).data()};
    blend(vectors.values(), terms, sums, count);
    return products;
  };
  const PrincipalAxes found = principal_axes(means, most_coordinates, times_products);
  const auto kept = static_cast<std::size_t>(std::ranges::count_if(
      found.deviations, [&](double each) { return each > shortest_axis * found.deviations[0]; }));
  Matrix<float> axes(std::max<std::size_t>(kept, 1), count);
  for (std::size_t axis = 0; axis < kept; ++axis) {
    for (std::size_t i = 0; i < count; ++i) {
      axes(axis, i) = static_cast<float>(found.directions(axis, i) / found.deviations[axis]);
    }
  }
  return {unit, std::move(landmarks), {means.begin(), means.end()}, std::move(axes)};
}

Json json_of(const Ordination& ordination) {
  return {{"unit", ordination.unit},
          {"landmarks", ordination.landmarks},
          {"mean_squares", floats_json(ordination.mean_squares)},
          {"axes", floats_json(ordination.axes.values())},
          {"takes_roots", ordination.takes_roots}};
}

Ordination read_ordination(const Json& json, std::size_t rows) {
  const auto numbers = [&](const char* key, double least, double greatest) {
    auto values = json.at(key).get<std::vector<double>>();
    if (values.empty() || std::ranges::min(values) < least || std::ranges::max(values) > greatest) {
      fail("its ordination has impossible {}", key);
    }
    return values;
  };
  const auto landmarks = numbers("landmarks", 0, static_cast<double>(rows) - 1);
  const auto means = numbers("mean_squares", 0, largest_sample_value);
  const auto axes = numbers("axes", -1e30, 1e30);
  Ordination ordination = {json.at("unit").get<double>(),
                           {landmarks.begin(), landmarks.end()},
                           {means.begin(), means.end()},
                           Matrix<float>(axes.size() / landmarks.size(), landmarks.size()),
                           json.value("takes_roots", false)};
  if (!(ordination.unit > 0 && std::isnormal(ordination.unit)) ||
      means.size() != landmarks.size() || axes.size() % landmarks.size() != 0 ||
      ordination.axes.rows() > most_coordinates) {
    fail("its ordination makes no sense");
  }
  std::ranges::copy(axes, ordination.axes.values().begin());
  return ordination;
}

}  // namespace tessom
