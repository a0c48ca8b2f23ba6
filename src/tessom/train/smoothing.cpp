#include "tessom/train/smoothing.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "tessom/core/parallel.h"
#include "tessom/search/vector_math.h"

namespace tessom {
namespace {

using Terms = std::vector<Indexed<const double>>;
using Sums = std::vector<Indexed<double>>;

Matrix<double> weights_between(const UnitGroups& groups, const Neighbourhood& neighbourhood) {
  Matrix<double> weights = groups.squared_distances;
  neighbourhood.weigh(weights.values());
  return weights;
}

void reshape(Matrix<double>& matrix, std::size_t rows, std::size_t columns) {
  if (matrix.rows() != rows || matrix.columns() != columns) matrix = Matrix<double>(rows, columns);
}

// Some columns of the totals, on their way through a row for each place on each line.
struct AxisSpread {
  const UnitGroups& lines;
  const UnitGroups& places;
  Matrix<double>& totals;
  std::size_t first_column;
  std::size_t width;
  Matrix<double>& crossings;

  double* total(Unit unit) const { return &totals(unit, first_column); }
  double* crossing(std::size_t line, std::size_t place) const {
    return &crossings(place * lines.size() + line, 0);
  }

  void along(const Matrix<double>& weights, std::size_t first_line, std::size_t last_line) const {
    Terms terms;
    Sums sums(places.size());
    for (std::size_t line = first_line; line < last_line; ++line) {
      terms.resize(lines.members[line].size());
      for (std::size_t i = 0; const Unit unit : lines.members[line]) {
        terms[i++] = {places.group_of[unit], total(unit)};
      }
      for (std::size_t place = 0; place < places.size(); ++place) {
        sums[place] = {place * places.size(), crossing(line, place)};
      }
      blend(weights.values(), terms, sums, width);
    }
  }

  void across(const Matrix<double>& weights, std::size_t first_place,
              std::size_t last_place) const {
    Terms terms(lines.size());
    Sums sums;
    for (std::size_t place = first_place; place < last_place; ++place) {
      for (std::size_t line = 0; line < lines.size(); ++line) {
        terms[line] = {line, crossing(line, place)};
      }
      sums.resize(places.members[place].size());
      for (std::size_t i = 0; const Unit unit : places.members[place]) {
        sums[i++] = {lines.group_of[unit] * lines.size(), total(unit)};
      }
      blend(weights.values(), terms, sums, width);
    }
  }
};

}  // namespace

Smoothing::Smoothing(const Lattice& lattice, std::size_t threads)
    : lattice_(&lattice), threads_(threads), lines_(lines_of(lattice)) {}

void Smoothing::apply(const Neighbourhood& neighbourhood, Matrix<double>& totals) {
  if (neighbourhood.reach() == 0) return;
  if (lines_ && neighbourhood.kernel() == Kernel::gaussian) {
    apply_by_axis(neighbourhood, totals);
  } else {
    apply_by_patch(neighbourhood, totals);
  }
}

// exp(-(dx² + dy²)/2σ²) = exp(-dx²/2σ²)·exp(-dy²/2σ²): first along each line, then across them.
void Smoothing::apply_by_axis(const Neighbourhood& gaussian, Matrix<double>& totals) {
  const UnitGroups& lines = lines_->lines;
  const UnitGroups& places = lines_->places;
  const Matrix<double> along = weights_between(places, gaussian);
  const Matrix<double> across = weights_between(lines, gaussian);
  const std::size_t width = totals.columns();

  // Wide rows go a slice at a time, so that the crossings stay in a cache.
  constexpr std::size_t slice = 24;
  if (width >= 8 * slice) {
    parallel_for(width, 4 * slice, threads_, [&](std::size_t first, std::size_t last) {
      Matrix<double> crossings(lines.size() * places.size(), slice);
      for (; first < last; first += slice) {
        const AxisSpread spread = {lines,    places, totals, first, std::min(slice, last - first),
                                   crossings};
        spread.along(along, 0, lines.size());
        spread.across(across, 0, places.size());
      }
    });
    return;
  }
  reshape(scratch_, lines.size() * places.size(), width);
  const AxisSpread spread = {lines, places, totals, 0, width, scratch_};
  const std::size_t grain = grain_for(lattice_->units() * (width + 4));
  parallel_for(lines.size(), grain, threads_,
               [&](std::size_t first, std::size_t last) { spread.along(along, first, last); });
  parallel_for(places.size(), grain, threads_,
               [&](std::size_t first, std::size_t last) { spread.across(across, first, last); });
}

void Smoothing::apply_by_patch(const Neighbourhood& neighbourhood, Matrix<double>& totals) {
  if (!patches_) patches_.emplace(*lattice_);
  reshape(scratch_, totals.rows(), totals.columns());
  patches_->apply(neighbourhood, totals, scratch_, threads_);
  std::swap(totals, scratch_);
}

}  // namespace tessom
