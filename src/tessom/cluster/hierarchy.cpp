#include "tessom/cluster/hierarchy.h"
#include "tessom/core/random.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

namespace tessom {
namespace {

// A merge costs what it adds to the sum of squares (Ward 1963), divided by the links that join its
// sides (as in Chameleon; Karypis, Han and Kumar 1999). Large sides have more links, and wait.
constexpr double power_of_squares = 0.94;
constexpr double power_of_pairs = 1.21;
constexpr double power_of_weight = 0.45;

// A large group may meet hundreds of small ones. Where such a test is costly, a sample of the large
// side is tried first, since that shows most of the small ones to be far from it.
constexpr std::size_t costly_test = 500'000;  // Rows times the square of the dimensions.
constexpr std::size_t least_sampled_side = 128;

constexpr double shaking = 1.92;  // The most that chance adds to the logarithm of a cost.

double random_term(std::uint64_t seed, std::size_t a, std::size_t b) {
  if (seed == 0) return 0;
  return shaking * uniform_from(scrambled(scrambled(scrambled(seed) + a) + b));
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
  return separation_of(cloud, smaller, sample, HUGE_VAL);
}

}  // namespace

Hierarchy::Hierarchy(const Draw& draw, Limits limits)
    : draw_(&draw),
      least_size_(limits.least_size),
      contacts_(draw.graph.contacts),
      left_(draw.graph.units.size()) {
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
  for (std::uint32_t contact = 0; contact < contacts_.size(); ++contact) {
    const auto [a, b] = contacts_[contact].nodes;
    groups_[a].neighbours.push_back({b, contact});
    groups_[b].neighbours.push_back({a, contact});
    offer(a, b, contact);
  }
  for (Unit node = 0; node < left_; ++node) reach_out(node);
}

double Hierarchy::added_squares(std::size_t a, std::size_t b) const {
  const Group& one = groups_[a];
  const Group& other = groups_[b];
  return squared_distance(std::span(one.mean), other.mean) / (1 / one.weight + 1 / other.weight);
}

void Hierarchy::enqueue(const Candidate& candidate) {
  queue_.push_back(candidate);
  std::ranges::push_heap(queue_, std::greater<>());
}

void Hierarchy::offer(std::uint32_t a, std::uint32_t b, std::uint32_t contact) {
  const Group& one = groups_[a];
  const Group& other = groups_[b];
  const double strength = contacts_[contact].strength;
  if (strength == 0) return;
  if (one.part != other.part) {
    // It is tested before any such merge is made.
    enqueue({Stage::across_parts, false, contact, a, b, -1});
    return;
  }
  const double weight = one.weight + other.weight;
  const double cost = power_of_squares * std::log(added_squares(a, b)) +
                      power_of_pairs * std::log(one.weight * other.weight / weight) +
                      power_of_weight * std::log(weight) - std::log(strength) +
                      random_term(draw_->seed, a, b);
  const bool is_small = std::min(one.size, other.size) < least_size_;
  enqueue({is_small ? Stage::too_small : Stage::free, false, contact, a, b, cost});
}

// Adds an empty one if there is none.
std::uint32_t Hierarchy::contact_between(std::uint32_t a, std::uint32_t b) {
  const auto place_in = [&](std::uint32_t own, std::uint32_t other) {
    return std::ranges::lower_bound(groups_[own].neighbours, other, {}, &Neighbour::group);
  };
  const auto at = place_in(a, b);
  if (at != groups_[a].neighbours.end() && at->group == b) return at->contact;
  const auto contact = static_cast<std::uint32_t>(contacts_.size());
  contacts_.emplace_back();
  groups_[a].neighbours.insert(at, {b, contact});
  groups_[b].neighbours.insert(place_in(b, a), {a, contact});
  return contact;
}

// A group that borders none of its own part is given a token contact with the nearest, or with the
// nearest of any part, so that the hierarchy has one root.
void Hierarchy::reach_out(std::uint32_t from) {
  const Group& own = groups_[from];
  const auto is_foreign = [&](std::size_t other) { return groups_[other].part != own.part; };
  for (const auto& [other, contact] : own.neighbours) {
    if (contacts_[contact].strength > 0 && !is_foreign(other)) return;
  }
  std::optional<std::tuple<bool, double, std::uint32_t>> nearest;
  for (std::uint32_t other = 0; other < groups_.size(); ++other) {
    if (other == from || is_merged(other)) continue;
    const double square = squared_distance(std::span(own.mean), groups_[other].mean);
    const std::tuple found = {is_foreign(other), square, other};
    nearest = std::min(nearest.value_or(found), found);
  }
  if (!nearest) return;
  const std::uint32_t to = std::get<2>(*nearest);
  const std::uint32_t contact = contact_between(from, to);
  if (contacts_[contact].strength > 0) return;
  contacts_[contact].nodes = {own.node, groups_[to].node};
  contacts_[contact].strength = 1e-6;
  offer(from, to, contact);
}

Evidence Hierarchy::test(Candidate& candidate, Wanted wanted) const {
  const Group& one = groups_[candidate.a];
  const Group& other = groups_[candidate.b];
  candidate.is_tested = true;
  candidate.inner =
      (one.inner * one.weight + other.inner * other.weight) / (one.weight + other.weight);
  if (std::min(one.rows.size(), other.rows.size()) < least_tested_side) return {};

  const Contact& contact = contacts_[candidate.contact];
  const double gain = added_squares(candidate.a, candidate.b) / std::max(squares_, 1e-300);
  if (const auto sampled = wanted == Wanted::verdict ? on_sample(draw_->cloud, one.rows, other.rows)
                                                     : std::nullopt) {
    const Evidence of_distance = {
        0, evidence_of(*sampled, contact, candidate.inner, gain).of_distance};
    if (of_distance.is_enough()) return of_distance;
  }
  const double least_valley = wanted == Wanted::strength ? 0 : deep_valley;
  Separation found = separation_of(draw_->cloud, one.rows, other.rows,
                                   wanted == Wanted::inner ? HUGE_VAL : least_valley);
  const double inner = std::exchange(candidate.inner, inner_separation(found, candidate.inner));
  const Evidence so_far = evidence_of(found, contact, inner, gain);
  if (wanted == Wanted::inner || (wanted == Wanted::verdict && so_far.is_enough())) return so_far;

  std::vector<double> between(one.mean.size());
  std::ranges::transform(draw_->graph.means.row(contact.nodes[0]),
                         draw_->graph.means.row(contact.nodes[1]), between.begin(),
                         [](double a, double b) { return (a + b) / 2; });
  found.valley = std::max(found.valley,
                          valley_near(draw_->cloud, one.rows, other.rows, between, least_valley));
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

// The contacts of a neighbour with the two sides are added up.
std::vector<Hierarchy::Neighbour> Hierarchy::neighbours_of_both(Group& one, Group& other) {
  std::vector<Neighbour> all(one.neighbours.size() + other.neighbours.size());
  std::ranges::merge(one.neighbours, other.neighbours, all.begin(), {}, &Neighbour::group,
                     &Neighbour::group);
  one.neighbours = std::vector<Neighbour>();
  other.neighbours = std::vector<Neighbour>();
  std::size_t kept = 0;
  for (const Neighbour next : all) {
    if (is_merged(next.group)) continue;
    if (kept > 0 && all[kept - 1].group == next.group) {
      contacts_[all[kept - 1].contact] += contacts_[next.contact];
    } else {
      all[kept++] = next;
    }
  }
  all.resize(kept);
  return all;
}

void Hierarchy::join(const Candidate& candidate) {
  squares_ += added_squares(candidate.a, candidate.b);
  const auto made = static_cast<std::uint32_t>(groups_.size());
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
  both.neighbours = neighbours_of_both(one, other);
  groups_.push_back(std::move(both));
  --left_;
  for (const auto& [next, contact] : groups_[made].neighbours) {
    groups_[next].neighbours.push_back({made, contact});
    offer(next, made, contact);
  }
  reach_out(made);
}

void Hierarchy::merge(std::size_t count, Stage last) {
  const auto is_stale = [&](const Candidate& each) {
    return is_merged(each.a) || is_merged(each.b);
  };
  for (std::size_t swept_at = left_; left_ > count && !queue_.empty() && queue_[0].stage <= last;) {
    // Most candidates go stale, and a sweep drops them for far less than the heap would.
    if (4 * left_ < 3 * swept_at) {
      swept_at = left_;
      std::erase_if(queue_, is_stale);
      std::ranges::make_heap(queue_, std::greater<>());
      continue;
    }
    std::ranges::pop_heap(queue_, std::greater<>());
    Candidate next = queue_.back();
    queue_.pop_back();
    if (is_stale(next)) continue;
    if (!next.is_tested && must_wait(next, last)) {
      enqueue(next);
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
  for (std::uint32_t a = 0; a < groups_.size(); ++a) {
    for (const auto& [b, contact] : groups_[a].neighbours) {
      if (b < a || is_merged(b) || contacts_[contact].strength == 0) continue;
      if (std::min(groups_[a].rows.size(), groups_[b].rows.size()) < least_tested_side) continue;
      Candidate pair = {.contact = contact, .a = a, .b = b};
      const auto [low, high] = std::minmax(groups_[a].part, groups_[b].part);
      found.push_back({{low, high}, test(pair, Wanted::strength)});
    }
  }
  return found;
}

}  // namespace tessom
