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

// A large group may meet hundreds of small ones. Where such a test is costly, a sample of the large
// side is tried first, since that shows most of the small ones to be far from it.
constexpr std::size_t costly_test = 500'000;  // Rows times the square of the dimensions.
constexpr std::size_t least_sampled_side = 128;

constexpr double shaking = 2.15;  // The range of the logarithm of the factor below.

double random_factor(std::uint64_t seed, std::size_t a, std::size_t b) {
  if (seed == 0) return 1;
  const std::uint64_t bits = scrambled(scrambled(scrambled(seed) + a) + b);
  return std::exp(shaking * static_cast<double>(bits >> 11U) * 0x1p-53);
}

// Nothing where a sample would save little.
std::optional<Separation> on_sample(const RowCloud& cloud, std::span<const std::size_t> smaller,
                                    std::span<const std::size_t> larger) {
  if (smaller.size() > larger.size()) std::swap(smaller, larger);
  const std::size_t wanted = std::max(least_sampled_side, 4 * smaller.size());
  const std::size_t columns = cloud.points.columns();
  if (larger.size() < 3 * wanted || larger.size() * columns * columns < costly_test) return {};
  std::vector<std::size_t> sample(wanted);
  for (std::size_t i = 0; i < wanted; ++i) sample[i] = larger[i * larger.size() / wanted];
  return separation_of(cloud, smaller, sample);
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

Evidence Hierarchy::test(Candidate& candidate, Wanted wanted) const {
  const Group& one = groups_[candidate.a];
  const Group& other = groups_[candidate.b];
  candidate.is_tested = true;
  candidate.inner =
      (one.inner * one.weight + other.inner * other.weight) / (one.weight + other.weight);
  if (std::min(one.rows.size(), other.rows.size()) < least_tested_side) return {};

  const Contact& contact = one.contacts.at(candidate.b);
  const double gain = added_squares(candidate.a, candidate.b) / std::max(squares_, 1e-300);
  if (const auto sampled = wanted == Wanted::verdict ? on_sample(draw_->cloud, one.rows, other.rows)
                                                     : std::nullopt) {
    const Evidence of_distance = {
        0, evidence_of(*sampled, contact, candidate.inner, gain).of_distance};
    if (of_distance.is_enough()) return of_distance;
  }
  Separation found = separation_of(draw_->cloud, one.rows, other.rows);
  const double inner = std::exchange(candidate.inner, inner_separation(found, candidate.inner));
  const Evidence so_far = evidence_of(found, contact, inner, gain);
  if (wanted == Wanted::inner || (wanted == Wanted::verdict && so_far.is_enough())) return so_far;

  std::vector<double> between(one.mean.size());
  std::ranges::transform(draw_->graph.means.row(contact.nodes[0]),
                         draw_->graph.means.row(contact.nodes[1]), between.begin(),
                         [](double a, double b) { return (a + b) / 2; });
  found.valley = std::max(found.valley, valley_near(draw_->cloud, one.rows, other.rows, between));
  return evidence_of(found, contact, inner, gain);
}

// Tests a merge, and moves it to a later stage if it must wait.
bool Hierarchy::must_wait(Candidate& candidate, Stage last) {
  if (candidate.stage == Stage::too_small) {
    test(candidate, Wanted::inner);
    return false;
  }
  const bool needs_order = last > Stage::free;
  const Evidence evidence = test(candidate, needs_order ? Wanted::strength : Wanted::verdict);
  if (candidate.stage == Stage::free && !evidence.is_enough()) return false;
  candidate.stage = std::max(candidate.stage, Stage::held_back);
  candidate.is_tested = needs_order;
  candidate.order = needs_order ? evidence.strength() : -1;
  return true;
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
    if (!next.is_tested && must_wait(next, last)) {
      queue_.push(next);
    } else {
      join(next);
    }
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
      found.push_back({{low, high}, test(pair, Wanted::strength)});
    }
  }
  return found;
}

}  // namespace tessom
