#include "tessom/train/patch_smoothing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/core/progress.h"
#include "tessom/lattice/patches.h"
#include "tessom/search/patch_paths.h"
#include "tessom/search/vector_math.h"

namespace tessom {
namespace {

// What is left out is at most exp(-18.5) of a sum: a third of a float's least rounding.
constexpr double unseen_depth = 18.5;

constexpr std::size_t patch_units = most_path_starts;

struct PatchJob {
  const Lattice& lattice;
  const Neighbourhood& neighbourhood;
  const Matrix<double>& totals;
  Matrix<double>& sums;
  std::vector<double> masses = std::vector<double>(totals.columns());  // Σ|total| of each column.
  std::vector<std::uint8_t> is_hit = std::vector<std::uint8_t>(totals.rows());
  std::vector<double> weight_at_length = {};  // Ends with a 0.
};

// The two classes below list the units that may be within reach of a patch, and then give θ from
// some of those in turn to each unit of the patch.
template <class Length>
class PathWeights {
 public:
  explicit PathWeights(const PatchJob& job) : job_(&job), paths_(job.lattice) {}

  void list(std::span<const Unit> patch, double reach, std::vector<Unit>& sources) {
    paths_.find(patch, reach);
    std::ranges::copy_if(paths_.units(), std::back_inserter(sources),
                         [&](Unit unit) { return job_->is_hit[unit] != 0; });
  }

  // A loop of fixed length is far faster, so a short patch writes beyond its own weights.
  [[gnu::noinline]] void weigh(std::span<const Unit> sources, std::span<const Unit> patch,
                               std::vector<double>& weights) const {
    weights.resize(sources.size() * patch.size() + patch_units);
    const double* const table = job_->weight_at_length.data();
    const auto beyond = static_cast<Length>(job_->weight_at_length.size() - 1);
    for (double* weight = weights.data(); const Unit source : sources) {
      const auto& lengths = paths_.lengths_to(source).from_start;
#pragma GCC unroll 32
      for (std::size_t i = 0; i < patch_units; ++i) {
        weight[i] = table[std::min<std::ptrdiff_t>(lengths[i], beyond)];
      }
      weight += patch.size();
    }
  }

 private:
  const PatchJob* job_;
  PatchPaths<Length> paths_;
};

class StraightWeights {
 public:
  explicit StraightWeights(const PatchJob& job) : job_(&job) {}

  void list(std::span<const Unit> patch, double reach, std::vector<Unit>& sources) {
    const Lattice& lattice = job_->lattice;
    squares_.resize(patch.size() * patch.size());
    lattice.squared_distances(patch, patch, squares_);
    std::pair<double, Unit> middle = {HUGE_VAL, 0};
    for (std::size_t i = 0; i < patch.size(); ++i) {
      const auto to_others = std::span(squares_).subspan(i * patch.size(), patch.size());
      middle = std::min(middle, {std::ranges::max(to_others), patch[i]});
    }
    const double radius = std::sqrt(middle.first) + reach + lattice_tolerance;
    const UnitRange range = lattice.around(middle.second, radius);
    squares_.resize(range.size());
    lattice.squared_distances(middle.second, range, squares_);
    for (auto unit = static_cast<Unit>(range.first); const double square : squares_) {
      if (square <= radius * radius && job_->is_hit[unit] != 0) sources.push_back(unit);
      ++unit;
    }
  }

  void weigh(std::span<const Unit> sources, std::span<const Unit> patch,
             std::vector<double>& weights) const {
    weights.resize(sources.size() * patch.size());
    job_->lattice.squared_distances(sources, patch, weights);
    job_->neighbourhood.weigh(weights);
  }

 private:
  const PatchJob* job_;
  std::vector<double> squares_;
};

template <class Weights>
class PatchSums {
 public:
  explicit PatchSums(const PatchJob& job)
      : job_(&job), weigher_(job), partial_(patch_units, job.totals.columns()) {}

  // It starts with the depth that the last patch needed, and goes deeper if that was not enough.
  void set(std::span<const Unit> patch) {
    for (bool is_deep_enough = false; !is_deep_enough;) {
      const double reach = job_->neighbourhood.reach_at(depth_);
      set_within(patch, reach);
      if (reach == job_->neighbourhood.reach()) return;
      const double needed = depth_needed(patch);
      is_deep_enough = needed <= depth_;
      // A sum that is still empty asks for an endless depth, and will soon ask for less.
      depth_ = std::min(needed + spare_depth, 4 * depth_);
    }
  }

 private:
  static constexpr double spare_depth = 4;

  void set_within(std::span<const Unit> patch, double reach) {
    constexpr std::size_t sources_at_a_time = 64;
    sources_.clear();
    weigher_.list(patch, reach, sources_);
    std::array<Indexed<double>, patch_units> partials = {};
    for (std::size_t i = 0; i < patch.size(); ++i) {
      partials[i] = {i, &partial_(i, 0)};
      std::ranges::fill(job_->sums.row(patch[i]), 0);
    }
    for (std::size_t first = 0; first < sources_.size(); first += sources_at_a_time) {
      const auto some =
          std::span(sources_).subspan(first, std::min(sources_at_a_time, sources_.size() - first));
      weigher_.weigh(some, patch, weights_);
      terms_.resize(some.size());
      for (std::size_t i = 0; i < some.size(); ++i) {
        terms_[i] = {i * patch.size(), job_->totals.row(some[i]).data()};
      }
      blend(weights_, terms_, std::span(partials).first(patch.size()), partial_.columns());
      for (std::size_t i = 0; i < patch.size(); ++i) {
        const std::span<double> sum = job_->sums.row(patch[i]);
        std::ranges::transform(sum, partial_.row(i), sum.begin(), std::plus());
      }
    }
  }

  // How far θ must fall, as -ln θ, for all of the totals together to show in none of the sums.
  double depth_needed(std::span<const Unit> patch) const {
    double ratio = 1;
    for (const Unit unit : patch) {
      for (std::size_t k = 0; const double sum : job_->sums.row(unit)) {
        const double mass = job_->masses[k++];
        if (mass > ratio * std::abs(sum)) ratio = sum == 0 ? HUGE_VAL : mass / std::abs(sum);
      }
    }
    return unseen_depth + std::log(ratio);
  }

  const PatchJob* job_;
  Weights weigher_;
  double depth_ = 2 * unseen_depth;
  std::vector<Unit> sources_;
  std::vector<double> weights_;
  std::vector<Indexed<const double>> terms_;
  Matrix<double> partial_;
};

template <class Weights>
void smooth_patches(const PatchJob& job, std::span<const Unit> units, std::size_t threads) {
  constexpr std::size_t most_runs = 64;  // Each sets up its own tables.
  const std::size_t run_units = std::max(grain_for(units.size() * (job.totals.columns() / 4 + 8)),
                                         divide_up(units.size(), most_runs));
  parallel_for(units.size(), divide_up(run_units, patch_units) * patch_units, threads,
               [&](std::size_t first, std::size_t last) {
                 PatchSums<Weights> sums(job);
                 for (; first < last; first += patch_units) {
                   Interruption::check();
                   sums.set(units.subspan(first, std::min(patch_units, last - first)));
                 }
               });
}

}  // namespace

PatchSmoothing::PatchSmoothing(const Lattice& lattice)
    : lattice_(&lattice), units_(units_by_patch(lattice, patch_units)) {}

void PatchSmoothing::apply(const Neighbourhood& neighbourhood, const Matrix<double>& totals,
                           Matrix<double>& sums, std::size_t threads) const {
  PatchJob job = {*lattice_, neighbourhood, totals, sums};
  for (std::size_t unit = 0; unit < totals.rows(); ++unit) {
    const std::span<const double> row = totals.row(unit);
    for (std::size_t k = 0; k < row.size(); ++k) job.masses[k] += std::abs(row[k]);
    job.is_hit[unit] = std::ranges::any_of(row, [](double x) { return x != 0; }) ? 1 : 0;
  }
  if (!lattice_->uses_paths()) return smooth_patches<StraightWeights>(job, units_, threads);
  job.weight_at_length = neighbourhood.weights_by_links(lattice_->units());
  job.weight_at_length.push_back(0);
  if (job.weight_at_length.size() <= PatchPaths<std::int16_t>::too_far) {
    smooth_patches<PathWeights<std::int16_t>>(job, units_, threads);
  } else {
    smooth_patches<PathWeights<std::int32_t>>(job, units_, threads);
  }
}

}  // namespace tessom
