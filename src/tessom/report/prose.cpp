#include "tessom/report/prose.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/cluster/names.h"
#include "tessom/core/text.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/sheet.h"
#include "tessom/model/imputation.h"
#include "tessom/model/typical_rows.h"

namespace tessom {
namespace {

constexpr std::size_t most_ranked_columns = 12;
constexpr std::size_t most_folded_columns = 1000;
constexpr std::size_t most_matched_labels = 3;
constexpr double least_telling_agreement = 0.1;
constexpr double least_class_effect = 0.3;

std::string row_button(const Findings& findings, std::size_t row) {
  return fmt::format(R"(<button type="button" class="link" data-row="{}">{}</button>)", row,
                     users_text(findings.labels.name(row)));
}

std::string feature_button(std::size_t feature, std::string_view name) {
  return fmt::format(R"(<button type="button" class="link" data-feature="{}">{}</button>)", feature,
                     users_text(name));
}

// The labels that follow the clusters at all, the closest first.
std::vector<std::size_t> telling_labels(const Findings& findings) {
  std::vector<std::size_t> order(findings.matches.size());
  std::iota(order.begin(), order.end(), 0);
  const auto agreement = [&](std::size_t i) { return findings.matches[i].agreement; };
  std::erase_if(order, [&](std::size_t i) { return agreement(i) < least_telling_agreement; });
  std::ranges::stable_sort(order, std::greater<>(), agreement);
  order.resize(std::min(order.size(), most_matched_labels));
  return order;
}

// "low age and high income", or the categories that are common at that end.
std::string end_of_trend(const Map& map, const Trend& trend, bool is_far_end) {
  std::vector<std::string> high;
  std::vector<std::string> low;
  std::vector<std::string> common;
  std::vector<std::string> rare;
  for (const auto& [index, rises] : trend.parts) {
    const Feature& feature = map.preparation.features[index];
    const bool is_high = rises == is_far_end;
    (feature.category ? (is_high ? common : rare) : (is_high ? high : low))
        .push_back(printable(feature.name()));
  }
  std::vector<std::string> phrases;
  if (!low.empty()) phrases.push_back("low " + joined(low));
  if (!high.empty()) phrases.push_back("high " + joined(high));
  if (!common.empty()) phrases.push_back(joined(common));
  return phrases.empty() ? "none of " + joined(rare) : joined(phrases, " with ");
}

std::string continuum_headline(const Map& map, const Findings& findings, const std::string& rows) {
  std::string start = "There are no stable groups among the " + rows;
  if (map.preparation.is_relational()) return start;
  if (findings.trend.parts.empty()) return start + ", and no trend runs through them";
  return fmt::format("{}: they run from {} to {}", start, end_of_trend(map, findings.trend, false),
                     end_of_trend(map, findings.trend, true));
}

std::string continuum_sentences(const Trend& trend) {
  std::string text = "The rows form one continuous cloud, so the clusters are only slices of it.";
  if (trend.share_by_chance == 0) return text;
  return text + fmt::format(
                    " Its longest direction holds {} of the variance. With each column shuffled, "
                    "that is up to {}.",
                    percent(trend.share), percent(trend.share_by_chance));
}

std::string stability_sentences(const Stability& stability) {
  const auto separate = std::ranges::count(stability.verdicts, Verdict::separate);
  std::string text;
  if (separate == std::ssize(stability.verdicts)) {
    text = "Few rows lie between them. ";
  } else if (std::ranges::count(stability.verdicts, Verdict::overlapping) > 0) {
    text = "Some of the groups overlap, so a row near a border could be in either. ";
  }
  return text + fmt::format(
                    "Clusters from {} random samples of the rows agree with these at {:.2f}, where "
                    "1 is perfect and 0 is chance.",
                    stability.resamples, stability.agreement);
}

// Each set's middle half is a bar, with a whisker from its 5th to its 95th percentile.
std::string spread_picture(const Trait& trait) {
  const double least = std::min(trait.inside.percentiles[0], trait.outside.percentiles[0]);
  const double greatest = std::max(trait.inside.percentiles[4], trait.outside.percentiles[4]);
  std::string html = R"(<svg class="spread" viewBox="0 0 100 22" aria-hidden="true">)";
  for (const bool is_inside : {true, false}) {
    const Spread& spread = is_inside ? trait.inside : trait.outside;
    const auto x = [&](std::size_t i) {
      return 2 + 96 * share_along(spread.percentiles.at(i), least, greatest);
    };
    const double y = is_inside ? 6 : 16;
    html += fmt::format(R"(<g class="{}">)", is_inside ? "inside" : "outside");
    html +=
        trait.is_yes_or_no
            ? fmt::format(R"(<path class="box" d="M2 {}h{:.1f}"/>)", y, 1 + 95 * spread.mean)
            : fmt::format(
                  R"(<path d="M{1:.1f} {0}H{5:.1f}"/><path class="box" d="M{2:.1f} {0}H{4:.1f}"/>)"
                  R"(<path class="median" d="M{3:.1f} {0}m0-4.5v9"/>)",
                  y, x(0), x(1), x(2), x(3), x(4));
    html += "</g>";
  }
  return html + "</svg>";
}

std::string trait_html(const Map& map, const Trait& trait) {
  const Feature& feature = map.preparation.features[trait.feature];
  const bool by_mean = trait.is_yes_or_no || trait.inside.median() == trait.outside.median();
  const double inside = by_mean ? trait.inside.mean : trait.inside.median();
  const double outside = by_mean ? trait.outside.mean : trait.outside.median();
  const bool is_share = trait.is_yes_or_no || map.preparation.is_of_counts();
  const auto shown = [&](double value) {
    if (trait.is_yes_or_no) return percent(value);
    if (is_share) return short_number(100 * value) + "%";
    return short_number(value, digits_to_tell(inside, inside - outside));
  };
  return fmt::format(
      R"(<tr><th scope="row"><span class="way" role="img" aria-label="{}">{}</span>{}</th>)"
      R"(<td><b>{}{}</b></td><td>{}</td><td>{}</td></tr>)",
      trait.dominance > 0 ? "higher" : "lower", trait.dominance > 0 ? "▲" : "▼",
      feature_button(trait.feature, feature.name()), by_mean && !trait.is_yes_or_no ? "mean " : "",
      shown(inside), shown(outside), spread_picture(trait));
}

std::string verdict_badge(const Stability& stability, std::size_t cluster) {
  if (stability.resamples == 0) return "";
  constexpr std::array words = {"slice of a larger cloud", "overlapping group", "separate group"};
  const Verdict verdict = stability.verdicts[cluster];
  return fmt::format(R"(<span class="badge{}">{}</span>)", verdict == Verdict::slice ? "" : " good",
                     words.at(static_cast<std::size_t>(verdict)));
}

// A class that is commoner in a cluster than among the other rows.
struct CommonClass {
  std::size_t index = 0;
  double inside = 0;
  double outside = 0;

  // Cohen's effect size for two shares.
  double effect() const {
    return 2 * (std::asin(std::sqrt(inside)) - std::asin(std::sqrt(outside)));
  }
};

// At most two, which are three standard errors from chance. The greatest difference is first.
std::vector<CommonClass> common_classes(const Matrix<double>& shared, std::size_t cluster,
                                        const ClusterProfile& profile) {
  std::vector<double> outside(shared.columns());
  for (std::size_t other = 0; other < shared.rows(); ++other) {
    for (std::size_t i = 0; other != cluster && i < outside.size(); ++i) {
      outside[i] += shared(other, i);
    }
  }
  const auto inside = shared.row(cluster);
  const double own = std::reduce(inside.begin(), inside.end());
  const double others = std::reduce(outside.begin(), outside.end());
  const double chance = 3 / std::sqrt(static_cast<double>(profile.rows) * (1 - profile.share));
  std::vector<CommonClass> found;
  for (std::size_t i = 0; i < inside.size() && own > 0 && others > 0; ++i) {
    const CommonClass each = {i, inside[i] / own, outside[i] / others};
    if (each.effect() >= std::max(least_class_effect, chance)) found.push_back(each);
  }
  std::ranges::stable_sort(found, std::greater<>(),
                           [](const CommonClass& each) { return each.inside - each.outside; });
  found.resize(std::min<std::size_t>(found.size(), 2));
  return found;
}

// The labels that go with the cluster, the closest first.
std::string classes_html(const Findings& findings, std::size_t cluster) {
  std::vector<std::pair<double, std::string>> labels;
  for (std::size_t label = 0; label < findings.matches.size(); ++label) {
    const Classes& classes = findings.labels.classes()[label];
    const std::vector<CommonClass> common =
        common_classes(findings.matches[label].shared, cluster, findings.clusters[cluster]);
    if (common.empty()) continue;
    std::vector<std::string> parts(common.size());
    std::ranges::transform(common, parts.begin(), [&](const CommonClass& each) {
      return fmt::format(R"({} {} <span class="quiet">(others {})</span>)", percent(each.inside),
                         users_text(classes.names[each.index]), percent(each.outside));
    });
    labels.emplace_back(
        -common[0].effect(),
        fmt::format("<dt>{}</dt><dd>{}</dd>", users_text(classes.column), joined(parts, "<br>")));
  }
  std::ranges::sort(labels);
  std::string html;
  for (std::size_t i = 0; i < std::min(labels.size(), most_matched_labels); ++i) {
    html += labels[i].second;
  }
  return html;
}

std::string cluster_card(const Map& map, const Findings& findings, std::size_t cluster,
                         std::string_view name, std::string_view colour) {
  const ClusterProfile& profile = findings.clusters[cluster];
  std::string html = fmt::format(
      R"(<article class="card" style="--own:{0}"><h3>{6}</h3><header><button type="button" class="link" )"
      R"(data-cluster="{1}">Cluster {1}</button><span>{2} · {3}{4}</span>{5}</header>)",
      colour, cluster, counted_in_full(profile.rows, "row"), percent(profile.share),
      findings.placement.weights.empty() ? "" : " by weight",
      verdict_badge(findings.stability, cluster), users_text(name, most_letters_in_name));
  if (profile.rows == 0) return html + "</article>\n";
  if (profile.traits.empty()) {
    if (!map.preparation.is_relational()) {
      html += R"(<p class="quiet">No single feature sets it apart.</p>)";
    }
  } else {
    html += fmt::format(
        R"(<table><thead><tr><th>{}</th><th>Here</th><th>Others</th><td></td></tr></thead><tbody>)",
        findings.has_terms ? "Top terms" : "Set apart by");
    for (const Trait& trait : profile.traits) html += trait_html(map, trait);
    html += "</tbody></table>";
  }
  std::vector<std::string> typical;
  for (const std::size_t row : profile.typical_rows) typical.push_back(row_button(findings, row));
  html += "<dl>" + classes_html(findings, cluster);
  if (!typical.empty()) html += "<dt>typical</dt><dd>" + joined(typical, " · ") + "</dd>";
  return html + "</dl></article>\n";
}

std::string share_cell(double share, std::string_view kind) {
  return fmt::format(R"(<td><span class="bar {}"><i style="width:{:.0f}%"></i></span>{:.0f}%</td>)",
                     kind, 100 * share, 100 * share);
}

std::string unusual_dissimilarities_html(const Map& map, const Findings& findings) {
  const std::vector<std::string> typical = typical_row_names(map);
  std::string html =
      R"(<table class="unusual"><thead><tr><th>Row</th><th>Misfit</th><th>Typical of its unit</th></tr></thead><tbody>)";
  for (const UnusualRow& each : findings.unusual) {
    html += fmt::format(R"(<tr><th scope="row">{}</th><td>{:.1f}</td><td>{}</td></tr>)",
                        row_button(findings, each.row), each.misfit,
                        users_text(typical[findings.placement.winners[each.row]]));
  }
  return html + "</tbody></table>";
}

}  // namespace

std::string users_text(std::string_view text, std::size_t most_letters) {
  return "<bdi>" + escaped(printable(text, most_letters)) + "</bdi>";
}

std::string headline_of(const Map& map, const Findings& findings) {
  const std::size_t placed = findings.placement.counted_rows();
  const std::string rows = counted_in_full(placed, "row");
  const std::size_t count = cluster_count(map.clusters);
  if (findings.is_off_map()) return fmt::format("The map is a poor fit for the {}", rows);
  if (count == 0) return "A map of " + rows;
  if (findings.deserted_clusters > 0) {
    return fmt::format("{} in {} of the map's {} clusters", rows,
                       count - findings.deserted_clusters, count);
  }
  if (count == 1) return rows + " in one cluster";
  if (findings.stability.resamples == 0) return fmt::format("{} in {} clusters", rows, count);
  const std::size_t stable = findings.stability.stable_clusters();
  if (findings.stability.is_continuum()) return continuum_headline(map, findings, rows);
  if (stable == 0) {
    return fmt::format("The {} form {} groups, which the {} clusters cut into slices", rows,
                       findings.stability.groups, count);
  }
  if (stable == count) return fmt::format("The {} form {} stable groups", rows, count);
  return fmt::format("The {} fall into {} clusters, and {} of them {}", rows, count, stable,
                     stable == 1 ? "is a stable group" : "are stable groups");
}

std::string reasons_of(const Map& map, const Findings& findings) {
  if (findings.is_off_map()) {
    return fmt::format(
        "A typical one is {:.1f} times as far from the map as a typical training row. Check that "
        "the columns are in the same units, or train a map on these rows.",
        findings.median_misfit);
  }
  if (map.clusters.empty()) return "No clusters were asked for.";
  if (findings.deserted_clusters > 0) {
    return "The other clusters get few of them or none, so these rows cannot test their stability.";
  }
  if (cluster_count(map.clusters) == 1) return "So there are no groups to test for stability.";
  if (findings.stability.resamples == 0) {
    return "That is too few rows to test whether they are stable.";
  }
  std::string text = findings.stability.is_continuum() ? continuum_sentences(findings.trend)
                                                       : stability_sentences(findings.stability);
  std::vector<std::size_t> labels = telling_labels(findings);
  // A target has shaped the map, so its agreement would be no check.
  std::erase_if(labels, [&](std::size_t label) {
    return map.target &&
           std::ranges::count(map.target->columns(), findings.labels.classes()[label].column) > 0;
  });
  if (!labels.empty()) {
    text += fmt::format(
        " The label {} was not used in training, and it agrees with the clusters at {:.2f}.",
        quote(findings.labels.classes()[labels[0]].column), findings.matches[labels[0]].agreement);
  }
  if (findings.far_rows > 0) {
    text += fmt::format(" {} {} far from every cluster, with a misfit over {}.",
                        counted_in_full(findings.far_rows, "row"),
                        findings.far_rows == 1 ? "is" : "are", far_misfit);
  }
  return text;
}

std::string clusters_html(const Map& map, const Findings& findings) {
  if (findings.clusters.empty()) return "";
  std::string html = R"(<div class="cards">)";
  const std::vector<std::string> names = names_of_clusters(map);
  const std::vector<std::string> colours = cluster_colours(map);
  for (std::size_t i = 0; i < findings.clusters.size(); ++i) {
    html += cluster_card(map, findings, i, names[i], colours[i]);
  }
  if (findings.has_terms) {
    return html +
           R"(</div><p class="quiet">Top terms are the columns whose mean is furthest above )"
           "that of the other rows. Each is shown with the share of rows that have it.</p>";
  }
  html += R"(</div><p class="quiet">)";
  html +=
      map.preparation.is_relational()
          ? "Dissimilarities have no features, so a cluster is known by its typical rows."
          : "Values are medians in the data's own units, or shares. A bar spans the middle half "
            "of the values: the upper one in the cluster, and the lower one in all other rows.";
  if (findings.clusters.size() < cluster_count(map.clusters)) {
    html += fmt::format(" Only the {} largest clusters are described.", findings.clusters.size());
  }
  if (findings.sampled_rows < findings.placement.counted_rows()) {
    const std::string tested = counted_in_full(findings.stability.rows, "row");
    html +=
        fmt::format(" Sizes count every row. The rest is from a sample of {}{}.",
                    counted_in_full(findings.sampled_rows, "row"),
                    findings.stability.resamples > 0 ? ", and the verdicts from " + tested : "");
  }
  return html + "</p>";
}

std::string ranking_html(const Map& map, const Findings& findings) {
  if (findings.ranking.empty()) return "<p>No feature varies among these rows.</p>";
  const std::vector<FeatureColumn> columns = feature_columns_of(map.preparation);
  const bool has_clusters = cluster_count(map.clusters) > 1;
  const std::string head = fmt::format(
      R"(<table class="ranking"><thead><tr><th>Feature</th><th>Map</th>{}</tr></thead><tbody>)",
      has_clusters ? "<th>Clusters</th>" : "");
  std::string html = head;
  const std::size_t listed = std::min(findings.ranking.size(), most_folded_columns);
  for (std::size_t i = 0; i < listed; ++i) {
    const auto [column, by_map, by_clusters] = findings.ranking[i];
    if (i == most_ranked_columns) {
      html += fmt::format("</tbody></table><details><summary>The next {}</summary>{}", listed - i,
                          head);
    }
    html +=
        fmt::format(R"(<tr><th scope="row">{}</th>{}{}</tr>)",
                    feature_button(columns[column].first, columns[column].name),
                    share_cell(by_map, "of-map"), has_clusters ? share_cell(by_clusters, "") : "");
  }
  return html + "</tbody></table>" +
         (findings.ranking.size() > most_ranked_columns ? "</details>" : "");
}

std::string unusual_html(const Map& map, const Findings& findings) {
  if (findings.unusual.empty()) return "<p>Every row lies on its prototype.</p>";
  if (map.preparation.is_relational()) return unusual_dissimilarities_html(map, findings);
  std::string html =
      R"(<table class="unusual"><thead><tr><th>Row</th><th>Misfit</th><th>Farthest in</th></tr></thead><tbody>)";
  for (const UnusualRow& each : findings.unusual) {
    const int digits = digits_to_tell(each.value, each.value - each.expected);
    html += fmt::format(
        R"(<tr><th scope="row">{}</th><td>{:.1f}</td><td>{} <b>{}</b> <span class="quiet">where the map expects {}</span></td></tr>)",
        row_button(findings, each.row), each.misfit,
        users_text(map.preparation.features[each.feature].name()), short_number(each.value, digits),
        short_number(each.expected, digits));
  }
  return html + "</tbody></table>";
}

}  // namespace tessom
