#include "tessom/figure/tree_layout.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "tessom/core/matrix.h"

namespace tessom {
namespace {

using Spot = std::complex<double>;
using Branches = std::vector<std::vector<std::pair<std::size_t, double>>>;

// The nodes in the order of a walk from `root`, depth first, and how far each is from it.
std::vector<std::size_t> walk_tree(const Branches& branches, std::size_t root,
                                   std::span<double> paths) {
  std::ranges::fill(paths, -1);
  paths[root] = 0;
  std::vector<std::size_t> order;
  for (std::vector<std::size_t> open = {root}; !open.empty();) {
    const std::size_t node = order.emplace_back(open.back());
    open.pop_back();
    for (const auto& [next, length] : branches[node]) {
      if (paths[next] >= 0) continue;
      paths[next] = paths[node] + length;
      open.push_back(next);
    }
  }
  return order;
}

// Each branch fans out in a wedge of its own, so that no edges cross (the equal-angle layout).
std::vector<Spot> fanned_out(const Branches& branches, std::size_t root) {
  const std::size_t count = branches.size();
  std::vector<double> depths(count);
  const std::vector<std::size_t> order = walk_tree(branches, root, depths);
  std::vector<double> sizes(count, 1);
  for (std::size_t left = order.size(); left > 0; --left) {
    const std::size_t node = order[left - 1];
    for (const auto& [next, length] : branches[node]) {
      if (depths[next] > depths[node]) sizes[node] += sizes[next];
    }
  }
  const double turn = 2 * std::numbers::pi / static_cast<double>(count);
  std::vector<Spot> spots(count);
  for (double before = 0; const std::size_t node : order) {
    for (const auto& [parent, length] : branches[node]) {
      if (depths[parent] > depths[node]) continue;
      spots[node] = spots[parent] + std::polar(length, turn * (before + sizes[node] / 2));
    }
    ++before;
  }
  return spots;
}

// Stress majorization (Gansner, Koren and North 2004) of Kamada and Kawai's energy. Two discs that
// come too near are held apart by a far stiffer spring.
void relax_tree(const Matrix<double>& paths, const std::vector<double>& radii, double stiffness,
                std::vector<Spot>& spots) {
  for (std::size_t i = 0; i < spots.size(); ++i) {
    Spot sum = 0;
    double total = 0;
    for (std::size_t j = 0; j < spots.size(); ++j) {
      if (j == i) continue;
      const Spot apart = spots[i] - spots[j];
      const double distance = std::sqrt(std::norm(apart)) + 1e-9;
      const auto pull = [&](double length, double strength) {
        const double weight = strength / (length * length);
        sum += weight * (spots[j] + apart * (length / distance));
        total += weight;
      };
      pull(paths(i, j), 1);
      if (const double clear = 1.06 * (radii[i] + radii[j]); distance < clear) {
        pull(clear, stiffness);
      }
    }
    if (total > 0) spots[i] = sum / total;
  }
}

}  // namespace

std::vector<Pixel> tree_layout(const std::vector<std::size_t>& parents,
                               const std::vector<double>& lengths,
                               const std::vector<double>& radii) {
  constexpr int free_rounds = 100;
  constexpr int rounds = 220;
  const std::size_t count = parents.size();
  Branches branches(count);
  for (std::size_t node = 1; node < count; ++node) {
    branches[node].emplace_back(parents[node], lengths[node]);
    branches[parents[node]].emplace_back(node, lengths[node]);
  }
  Matrix<double> paths(count, count);
  std::vector<double> remoteness(count);
  for (std::size_t node = 0; node < count; ++node) {
    walk_tree(branches, node, paths.row(node));
    remoteness[node] = std::reduce(paths.row(node).begin(), paths.row(node).end());
  }
  const auto middle = std::ranges::min_element(remoteness) - remoteness.begin();
  std::vector<Spot> spots = fanned_out(branches, static_cast<std::size_t>(middle));
  for (int round = 0; round < rounds; ++round) {
    relax_tree(paths, radii, 2.0 * std::max(round - free_rounds, 0), spots);
  }

  const Spot mean = std::reduce(spots.begin(), spots.end()) / static_cast<double>(count);
  Spot squares = 0;  // Its angle is twice that of the principal axis.
  for (const Spot spot : spots) squares += (spot - mean) * (spot - mean);
  std::vector<Pixel> pixels;
  for (const Spot spot : spots) {
    const Spot turned = (spot - mean) * std::polar(1.0, -std::arg(squares) / 2);
    pixels.push_back({turned.real(), turned.imag()});
  }
  return pixels;
}

}  // namespace tessom
