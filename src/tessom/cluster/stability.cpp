#include "tessom/cluster/stability.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "tessom/cluster/agreement.h"
#include "tessom/cluster/clusters.h"
#include "tessom/cluster/consensus.h"
#include "tessom/cluster/hierarchy.h"
#include "tessom/core/parallel.h"
#include "tessom/core/random.h"

namespace tessom {
namespace {

constexpr std::size_t resample_count = 10;
constexpr std::size_t most_resampled_rows = 2000;

std::vector<double> rows_of_nodes(const UnitGraph& graph) {
  std::vector<double> sizes;
  sizes.reserve(graph.rows.size());
  for (const auto& rows : graph.rows) sizes.push_back(static_cast<double>(rows.size()));
  return sizes;
}

// The hierarchy tests hundreds of merges, and this tests a few borders, so a shallower valley will
// do. With no dip at all, a distant side is just the tail of a skewed cloud.
Verdict verdict_on(const Evidence& evidence) {
  if (evidence.of_valley > 0.75) return Verdict::separate;
  return evidence.is_enough() && evidence.of_valley > 0.25 ? Verdict::overlapping : Verdict::slice;
}

std::vector<Cluster> clusters_of_nodes(const Map& map, const UnitGraph& graph) {
  std::vector<Cluster> clusters(graph.units.size());
  std::ranges::transform(graph.units, clusters.begin(),
                         [&](Unit unit) { return map.clusters[unit]; });
  return clusters;
}

// The draws vote on each border.
void judge_borders(const Map& map, const std::vector<Draw>& draws, std::size_t threads,
                   Stability& stability) {
  const UnitGraph& graph = draws[0].graph;
  std::vector<std::vector<Border>> borders(draws.size());
  parallel_for(draws.size(), 1, threads, [&](std::size_t i, std::size_t) {
    Hierarchy hierarchy(draws[i],
                        {rows_of_nodes(graph), least_tested_side, clusters_of_nodes(map, graph)});
    hierarchy.merge(1, Hierarchy::Stage::held_back);
    borders[i] = hierarchy.borders();
  });
  std::map<std::array<Cluster, 2>, std::vector<Verdict>> votes;
  for (const std::vector<Border>& of_draw : borders) {
    for (const Border& each : of_draw) votes[each.clusters].push_back(verdict_on(each.evidence));
  }
  std::vector<std::optional<Verdict>> weakest(cluster_count(map.clusters));
  std::vector<Cluster> group_of(weakest.size());
  std::iota(group_of.begin(), group_of.end(), 0);
  for (auto& [clusters, cast] : votes) {
    std::ranges::sort(cast);
    const Verdict verdict = cast[cast.size() / 2];
    for (const Cluster side : clusters) {
      weakest[side] = std::min(weakest[side].value_or(verdict), verdict);
    }
    if (verdict == Verdict::slice) {
      std::ranges::replace(group_of, Cluster{group_of[clusters[0]]},
                           Cluster{group_of[clusters[1]]});
    }
  }
  for (Cluster cluster = 0; cluster < weakest.size(); ++cluster) {
    stability.verdicts.push_back(weakest[cluster].value_or(Verdict::slice));
    if (weakest[cluster] && group_of[cluster] == cluster) ++stability.groups;
  }
}

// Cuts four fifths of the rows into as many clusters (Ben-Hur, Elisseeff and Guyon 2002).
double agreement_of_resample(const Map& map, const RowCloud& all, std::uint64_t seed) {
  std::vector<std::size_t> rows(all.winners.size());
  std::iota(rows.begin(), rows.end(), 0);
  Random(seed).shuffle(rows);
  rows.resize(std::min(rows.size() * 4 / 5, most_resampled_rows));
  Draw draw = {rows_at(all, rows), {}};
  draw.graph = graph_of(map, draw.cloud, 1);
  const std::vector<Cluster> own = renumbered(clusters_of_nodes(map, draw.graph));
  const std::vector<Cluster> found =
      cluster_nodes({&draw, 1}, rows_of_nodes(draw.graph), {cluster_count(own)});
  Matrix<double> shared(cluster_count(own), cluster_count(found));
  for (std::size_t node = 0; node < own.size(); ++node) {
    shared(own[node], found[node]) += draw.graph.weights[node];
  }
  return adjusted_rand_index(shared, rows.size());
}

}  // namespace

std::size_t Stability::stable_clusters() const {
  return verdicts.size() - static_cast<std::size_t>(std::ranges::count(verdicts, Verdict::slice));
}

Stability stability_of(const Map& map, const PlacedRows& placed, std::size_t threads) {
  if (cluster_count(map.clusters) < 2) return {};
  const std::vector<Draw> draws = draws_of(map, placed.rows, placed.placement, threads);
  if (draws[0].cloud.winners.size() < 2 * least_tested_side) return {};
  std::vector<double> agreements(resample_count);
  parallel_for(resample_count, 1, threads, [&](std::size_t trial, std::size_t) {
    agreements[trial] = agreement_of_resample(map, draws[trial % draws.size()].cloud, trial);
  });
  Stability stability = {resample_count, draws[0].cloud.winners.size(),
                         std::reduce(agreements.begin(), agreements.end()) / resample_count};
  judge_borders(map, draws, threads, stability);
  return stability;
}

}  // namespace tessom
