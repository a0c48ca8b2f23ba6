#include "tessom/cluster/hierarchy.h"
#include "tessom/core/random.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

namespace tessom {
namespace {

// A merge costs what it adds to the sum of squares (Ward 1963), divided by the links that join its
// sides (as in Chameleon; Karypis, Han and Kumar 1999). Large sides have more links, and wait.
constexpr double power_of_squares = 0.75;
constexpr double power_of_pairs = 1.31;
constexpr double power_of_weight = 0.57;

constexpr double shaking = 2.15;  // The range of the logarithm of the factor below.

double random_factor(std::uint64_t seed, std::size_t a, std::size_t b) {
  if (seed == 0) return 1;
  const std::uint64_t bits = scrambled(scrambled(scrambled(seed) + a) + b);
  return std::exp(shaking * static_cast<double>(bits >> 11U) * 0x1p-53);
}

}  // namespace

Hierarchy::Hierarchy(const Draw& draw, Limits limits)
    : draw_(&draw), least_size_(limits.least_size), left_(draw.graph.units.size()) {
  const auto& [cloud, graph, seed] = draw;
  limits.parts.resize(left_);
  groups_.reserve(2 * left_);
  for (Unit node = 0; node < left_; ++node) {
    const auto mean = graph.means.row(node);
    groups_.push_back({graph.rows[node],
                       {mean.begin(), mean.end()},
                       graph.weights[node],
                       limits.sizes[node],
                       limits.parts[node],
                       node});
    for (const std::size_t row : graph.rows[node]) {
      squares_ += cloud.weights[row] * squared_distance(cloud.points.row(row), mean);
    }
  }
  for (const Contact& contact : graph.contacts) {
    const auto [a, b] = contact.nodes;
    groups_[a].contacts[b] = groups_[b].contacts[a] = contact;
    offer(a, b);
  }
  for (Unit node = 0; node < left_; ++node) reach_out(node);
}

double Hierarchy::added_squares(std::size_t a, std::size_t b) const {
  const Group& one = groups_[a];
  const Group& other = groups_[b];
  return squared_distance(std::span(one.mean), other.mean) / (1 / one.weight + 1 / other.weight);
}

void Hierarchy::offer(std::size_t a, std::size_t b) {
  const Group& one = groups_[a];
  const Group& other = groups_[b];
  const Contact& contact = one.contacts.at(b);
  if (contact.strength == 0) return;
  if (one.part != other.part) {
    queue_.push({Stage::across_parts, -1, a, b});  // It is tested before any such merge is made.
    return;
  }
  const double weight = one.weight + other.weight;
  const double cost = std::pow(added_squares(a, b), power_of_squares) *
                      std::pow(one.weight * other.weight / weight, power_of_pairs) *
                      std::pow(weight, power_of_weight) / contact.strength *
                      random_factor(draw_->seed, a, b);
  const bool is_small = std::min(one.size, other.size) < least_size_;
  queue_.push({is_small ? Stage::too_small : Stage::free, cost, a, b});
}

// A group that borders none of its own part is given a token contact with the nearest, or with the
// nearest of any part, so that the hierarchy has one root.
void Hierarchy::reach_out(std::size_t from) {
  Group& own = groups_[from];
  const auto is_foreign = [&](std::size_t other) { return groups_[other].part != own.part; };
  for (const auto& [other, contact] : own.contacts) {
    if (contact.strength > 0 && !is_foreign(other)) return;
  }
  std::optional<std::tuple<bool, double, std::size_t>> nearest;
  for (std::size_t other = 0; other < groups_.size(); ++other) {
    if (other == from || groups_[other].parent != unmerged) continue;
    const double square = squared_distance(std::span(own.mean), groups_[other].mean);
    const std::tuple found = {is_foreign(other), square, other};
    nearest = std::min(nearest.value_or(found), found);
  }
  if (!nearest) return;
  const std::size_t to = std::get<2>(*nearest);
  if (own.contacts[to].strength > 0) return;
  own.contacts[to].nodes = {own.node, groups_[to].node};
  own.contacts[to].strength = 1e-6;
  groups_[to].contacts[from] = own.contacts[to];
  offer(from, to);
}

Evidence Hierarchy::test(Candidate& candidate) const {
  const Group& one = groups_[candidate.a];
  const Group& other = groups_[candidate.b];
  candidate.is_tested = true;
  candidate.inner =
      (one.inner * one.weight + other.inner * other.weight) / (one.weight + other.weight);
  if (std::min(one.rows.size(), other.rows.size()) < least_tested_side) return {};

  const Contact& contact = one.contacts.at(candidate.b);
  std::vector<double> between(one.mean.size());
  std::ranges::transform(draw_->graph.means.row(contact.nodes[0]),
                         draw_->graph.means.row(contact.nodes[1]), between.begin(),
                         [](double a, double b) { return (a + b) / 2; });
  const Separation found = separation_of(draw_->cloud, one.rows, other.rows, between);
  const double gain = added_squares(candidate.a, candidate.b) / std::max(squares_, 1e-300);
  const Evidence evidence = evidence_of(found, contact, candidate.inner, gain);
  candidate.inner = inner_separation(found, candidate.inner);
  return evidence;
}

void Hierarchy::join(const Candidate& candidate) {
  squares_ += added_squares(candidate.a, candidate.b);
  const std::size_t made = groups_.size();
  Group& one = groups_[candidate.a];
  Group& other = groups_[candidate.b];
  Group both = {std::move(one.rows),
                std::move(one.mean),
                one.weight + other.weight,
                one.size + other.size,
                one.part,
                one.node,
                candidate.inner};
  both.rows.insert(both.rows.end(), other.rows.begin(), other.rows.end());
  other.rows = {};
  for (std::size_t k = 0; k < both.mean.size(); ++k) {
    both.mean[k] += (other.mean[k] - both.mean[k]) * other.weight / both.weight;
  }
  one.parent = other.parent = made;
  for (const std::size_t side : {candidate.a, candidate.b}) {
    for (const auto& [next, contact] : std::exchange(groups_[side].contacts, {})) {
      if (groups_[next].parent != unmerged) continue;
      groups_[next].contacts.erase(side);
      groups_[next].contacts[made] = both.contacts[next] += contact;
    }
  }
  groups_.push_back(std::move(both));
  --left_;
  for (const auto& entry : groups_[made].contacts) offer(entry.first, made);
  reach_out(made);
}

void Hierarchy::merge(std::size_t count, Stage last) {
  while (left_ > count && !queue_.empty() && queue_.top().stage <= last) {
    Candidate next = queue_.top();
    queue_.pop();
    if (groups_[next.a].parent != unmerged || groups_[next.b].parent != unmerged) continue;
    if (!next.is_tested) {
      const Evidence evidence = test(next);
      const bool waits =
          next.stage == Stage::across_parts || (next.stage == Stage::free && evidence.is_enough());
      if (waits) {
        next.stage = std::max(next.stage, Stage::held_back);
        next.order = evidence.strength();
        queue_.push(next);
        continue;
      }
    }
    join(next);
  }
}

std::vector<Cluster> Hierarchy::clusters() const {
  std::vector<Cluster> of_group(groups_.size());
  Cluster next = 0;
  for (std::size_t i = groups_.size(); i-- > 0;) {
    of_group[i] = groups_[i].parent == unmerged ? next++ : of_group[groups_[i].parent];
  }
  of_group.resize(draw_->graph.units.size());
  return of_group;
}

std::vector<Border> Hierarchy::borders() const {
  std::vector<Border> found;
  for (std::size_t a = 0; a < groups_.size(); ++a) {
    for (const auto& [b, contact] : groups_[a].contacts) {
      const std::size_t rows = std::min(groups_[a].rows.size(), groups_[b].rows.size());
      if (b < a || contact.strength == 0 || rows < least_tested_side) continue;
      Candidate pair = {.a = a, .b = b};
      const auto [low, high] = std::minmax(groups_[a].part, groups_[b].part);
      found.push_back({{low, high}, test(pair)});
    }
  }
  return found;
}

}  // namespace tessom
