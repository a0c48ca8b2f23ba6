#include "tessom/cluster/names.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geometry/geometry.h"
#include "tessom/model/typical_rows.h"

namespace tessom {
namespace {

constexpr std::size_t most_name_letters = 120;
constexpr std::size_t most_leads = 12;

// How far a cluster's mean prototype is from that of the other units, in the map's own space.
struct Lead {
  std::size_t feature = 0;
  double size = 0;
};

// Units that win no rows only fill the gaps between clusters.
std::vector<Unit> units_with_rows(const Map& map) {
  std::vector<bool> is_usual(map.lattice.units(), !map.usual);
  std::vector<bool> has_usual(cluster_count(map.clusters));
  for (const Unit unit : map.usual ? map.usual->units : std::vector<Unit>()) {
    is_usual[unit] = true;
    if (!map.clusters.empty()) has_usual[map.clusters[unit]] = true;
  }
  std::vector<Unit> units;
  for (Unit unit = 0; unit < is_usual.size(); ++unit) {
    if (is_usual[unit] || (!map.clusters.empty() && !has_usual[map.clusters[unit]])) {
      units.push_back(unit);
    }
  }
  return units;
}

std::vector<std::vector<Unit>> units_of_clusters(const Map& map) {
  std::vector<std::vector<Unit>> units(cluster_count(map.clusters));
  for (const Unit unit : units_with_rows(map)) units[map.clusters[unit]].push_back(unit);
  return units;
}

class PrototypeSpread {
 public:
  explicit PrototypeSpread(const Map& map)
      : map_(&map),
        sizes_(cluster_count(map.clusters)),
        means_(map.prototypes.columns()),
        deviations_(means_.size()),
        sums_(sizes_.size(), means_.size()) {
    for (std::size_t k = 0; k < map.preparation.features.size(); ++k) {
      if (!map.preparation.features[k].is_constant) features_.push_back(k);
    }
    features_.resize(std::min(features_.size(), means_.size()));
    const std::vector<Unit> units = units_with_rows(map);
    count_ = static_cast<double>(units.size());
    for (const Unit unit : units) {
      for (std::size_t k = 0; k < means_.size(); ++k) means_[k] += map.prototypes(unit, k) / count_;
    }
    for (const Unit unit : units) {
      if (!sizes_.empty()) ++sizes_[map.clusters[unit]];
      for (std::size_t k = 0; k < means_.size(); ++k) {
        const double off = map.prototypes(unit, k) - means_[k];
        deviations_[k] += off * off / count_;
        if (!sizes_.empty()) sums_(map.clusters[unit], k) += off;
      }
    }
    for (double& each : deviations_) each = std::sqrt(each);
  }

  // The largest first, and one for each column. Each is half a standard deviation at least, which
  // is Cohen's medium effect.
  std::vector<Lead> leads(std::size_t cluster) const {
    const double size = sizes_[cluster];
    std::vector<Lead> all;
    for (std::size_t k = 0; k < features_.size() && size > 0 && size < count_; ++k) {
      const double lead = sums_(cluster, k) * (1 / size + 1 / (count_ - size));
      if (lead < 0 && map_->preparation.is_sparse()) continue;  // Most rows lack most terms.
      if (std::abs(lead) > deviations_[k] / 2) all.push_back({features_[k], lead});
    }
    // What a cluster has says more than what it lacks, among categories and counts.
    const std::vector<Feature>& features = map_->preparation.features;
    const bool are_counts = map_->preparation.is_of_counts();
    std::ranges::stable_sort(all, std::greater<>(), [&](const Lead& each) {
      const bool is_lack = each.size < 0 && (are_counts || features[each.feature].category);
      return std::abs(each.size) * (is_lack ? 0.5 : 1);
    });
    std::vector<Lead> kept;
    for (std::size_t i = 0; i < all.size() && kept.size() < most_leads; ++i) {
      const auto column_of = [&](const Lead& each) { return features[each.feature].column; };
      if (std::ranges::count(kept, column_of(all[i]), column_of) == 0) kept.push_back(all[i]);
    }
    return kept;
  }

  bool is_majority(std::size_t cluster) const { return 2 * sizes_[cluster] > count_; }

  std::vector<std::size_t> features_by_spread() const {
    std::vector<std::size_t> order(features_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(),
                             [&](std::size_t k) { return deviations_[k]; });
    for (std::size_t& each : order) each = features_[each];
    return order;
  }

 private:
  const Map* map_;
  std::vector<std::size_t> features_;  // Of each column of the prototypes.
  double count_ = 0;
  std::vector<double> sizes_;
  std::vector<double> means_;
  std::vector<double> deviations_;
  Matrix<double> sums_;  // Of each cluster's differences from the means.
};

// `least` is the smallest lead that is named, as a share of the first.
std::string name_from(const Map& map, const std::vector<Lead>& leads, std::size_t most,
                      double least) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < std::min(most, leads.size()); ++i) {
    if (std::abs(leads[i].size) < least * std::abs(leads[0].size)) continue;
    const Feature& feature = map.preparation.features[leads[i].feature];
    const bool is_high = leads[i].size > 0;
    const char* const way =
        feature.category ? (is_high ? "" : "not ") : (is_high ? "high " : "low ");
    words.push_back(way + printable(feature.name(), most_name_letters));
  }
  return words.empty() ? "average" : joined(words);
}

// Clusters that would have one name get a third feature, and then the most marked gets "very".
std::vector<std::string> names_by_features(const Map& map) {
  const PrototypeSpread spread(map);
  std::vector<std::vector<Lead>> leads(cluster_count(map.clusters));
  std::map<std::string, std::vector<std::size_t>> by_two;
  for (std::size_t i = 0; i < leads.size(); ++i) {
    leads[i] = spread.leads(i);
    const std::string name = name_from(map, leads[i], 2, 0.5);
    // A list of the categories that most of the map lacks only repeats other clusters' names.
    const auto is_lack = [&](const Lead& each) {
      return each.size < 0 && map.preparation.features[each.feature].category;
    };
    const bool is_rest = spread.is_majority(i) && leads[i].size() >= 2 && is_lack(leads[i][0]) &&
                         is_lack(leads[i][1]);
    by_two[is_rest ? "the rest" : name].push_back(i);
  }
  std::map<std::string, std::vector<std::size_t>> by_three;
  for (const auto& [name, clusters] : by_two) {
    for (const std::size_t i : clusters) {
      by_three[clusters.size() == 1 ? name : name_from(map, leads[i], 3, 0)].push_back(i);
    }
  }
  std::vector<std::string> names(leads.size());
  for (const auto& [name, clusters] : by_three) {
    for (const std::size_t i : clusters) names[i] = name;
    if (clusters.size() == 1 || !(name.starts_with("high ") || name.starts_with("low "))) continue;
    const auto lead_of = [&](std::size_t i) { return std::abs(leads[i][0].size); };
    names[std::ranges::max(clusters, {}, lead_of)].insert(0, "very ");
  }
  return names;
}

// A cluster of sparse rows is named for the terms that it has most of.
std::vector<std::string> names_by_terms(const Map& map) {
  const PrototypeSpread spread(map);
  std::vector<std::string> names;
  for (std::size_t cluster = 0; cluster < cluster_count(map.clusters); ++cluster) {
    std::vector<std::string> terms;
    for (const Lead& lead : spread.leads(cluster)) {
      if (terms.size() < 3) {
        terms.push_back(printable(map.preparation.features[lead.feature].name()));
      }
    }
    names.push_back(terms.empty() ? "average" : joined(terms));
  }
  return names;
}

std::vector<std::string> names_by_rows(const Map& map) {
  std::vector<std::string> names;
  for (const std::size_t row : typical_rows_of_clusters(map, cluster_count(map.clusters))) {
    names.push_back("like " + printable(map.preparation.features[row].column));
  }
  return names;
}

// Clusters of places are named for their most central prototype.
std::vector<std::string> names_by_place(const Map& map) {
  const Matrix<double> places = in_data_units(map);
  std::vector<std::string> names;
  for (const std::vector<Unit>& own : units_of_clusters(map)) {
    std::array<double, 2> mean = {};
    for (const Unit unit : own) {
      for (const std::size_t k : {0U, 1U}) {
        mean.at(k) += places(unit, k) / static_cast<double>(own.size());
      }
    }
    const Unit middle = std::ranges::min(own, {}, [&](Unit unit) {
      return std::hypot(places(unit, 0) - mean[0], places(unit, 1) - mean[1]);
    });
    const auto coordinate = [&](std::size_t k) {
      const std::string& column = map.preparation.features[k].column;
      const double value = places(middle, k);
      const bool is_latitude = folded(column).starts_with("lat");
      if (!is_latitude && !folded(column).starts_with("lon")) {
        return fmt::format("{} {:.{}f}", printable(column), value, std::abs(value) < 100 ? 2 : 0);
      }
      return fmt::format("{:.1f}°{}", std::abs(value), (is_latitude ? "NS" : "EW")[value < 0]);
    };
    const std::size_t first = folded(map.preparation.features[1].column).starts_with("lat") ? 1 : 0;
    names.push_back(fmt::format("near {} {}", coordinate(first), coordinate(1 - first)));
  }
  return names;
}

std::vector<std::string> default_names(const Map& map) {
  const std::size_t count = cluster_count(map.clusters);
  if (count == 0) return {};
  if (count == 1) return {"all rows"};
  if (map.geometry->coast()) return names_by_place(map);
  if (map.preparation.is_relational()) return names_by_rows(map);
  return map.preparation.is_sparse() ? names_by_terms(map) : names_by_features(map);
}

// The cluster, if `part` starts an entry.
std::optional<std::size_t> cluster_named_in(std::string_view part) {
  const std::size_t equals = part.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  return parse_count(trimmed(part.substr(0, equals)));
}

void take_cluster_name(Map& map, std::size_t cluster, std::string_view name) {
  if (cluster >= map.cluster_names.size()) {
    fail("⟦cluster-names⟧ names cluster {}, but the map has {}, numbered from 0", cluster,
         counted(map.cluster_names.size(), "cluster"));
  }
  if (!map.cluster_names[cluster].empty()) fail("⟦cluster-names⟧ names cluster {} twice", cluster);
  if (trimmed(name).empty()) fail("⟦cluster-names⟧ gives cluster {} an empty name", cluster);
  map.cluster_names[cluster] = printable(trimmed(name), most_name_letters);
}

}  // namespace

void name_clusters(Map& map, const std::vector<std::string>& lists) {
  if (lists.empty()) return;
  map.cluster_names.assign(cluster_count(map.clusters), "");
  for (std::string_view list : lists) {
    while (!list.empty()) {
      const std::optional<std::size_t> cluster = cluster_named_in(list);
      if (!cluster) fail("⟦cluster-names⟧ cannot be {}; give 0=NAME,1=NAME,...", quote(list));
      list.remove_prefix(list.find('=') + 1);
      std::size_t end = list.find(',');
      while (end != std::string_view::npos && !cluster_named_in(list.substr(end + 1))) {
        end = list.find(',', end + 1);
      }
      take_cluster_name(map, *cluster, list.substr(0, end));
      list.remove_prefix(end == std::string_view::npos ? list.size() : end + 1);
    }
  }
  map.cluster_names = names_of_clusters(map);
}

std::vector<std::string> names_of_clusters(const Map& map) {
  std::vector<std::string> names = default_names(map);
  for (std::size_t i = 0; i < names.size() && map.cluster_names.size() == names.size(); ++i) {
    if (!map.cluster_names[i].empty()) names[i] = map.cluster_names[i];
  }
  return names;
}

std::vector<std::size_t> telling_features(const Map& map, std::size_t most) {
  const PrototypeSpread spread(map);
  std::vector<std::vector<Lead>> leads(std::min(cluster_count(map.clusters), most));
  for (std::size_t i = 0; i < leads.size(); ++i) leads[i] = spread.leads(i);
  const std::vector<Feature>& features = map.preparation.features;
  std::vector<std::size_t> chosen;
  const auto take = [&](std::size_t feature) {
    const auto column_of = [&](std::size_t k) { return features[k].column; };
    if (chosen.size() < most && std::ranges::count(chosen, column_of(feature), column_of) == 0) {
      chosen.push_back(feature);
    }
  };
  for (std::size_t rank = 0; rank < most_leads; ++rank) {
    for (const std::vector<Lead>& own : leads) {
      if (rank < own.size()) take(own[rank].feature);
    }
  }
  std::ranges::for_each(spread.features_by_spread(), take);
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace tessom
