#include "tessom/report/groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "tessom/cluster/names.h"
#include "tessom/core/text.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/trajectories_figure.h"
#include "tessom/report/prose.h"

namespace tessom {
namespace {

constexpr std::size_t most_shown_groups = 40;
constexpr std::size_t most_small_maps = 12;
constexpr std::size_t most_small_map_units = 1500;
constexpr std::size_t most_clusters_in_matrix = 16;
constexpr std::size_t most_listed_moves = 30;
constexpr std::size_t most_listed_movers = 60;

std::string cluster_legend(const Map& map) {
  std::vector<std::string> tags = cluster_tags(map);
  tags.resize(std::min(tags.size(), most_listed_clusters));
  return R"(<p class="key"><span>)" + joined(tags, "</span> <span>") + "</span></p>";
}

struct GroupHits {
  std::string name;
  std::size_t rows = 0;
  double weight = 0;
  std::vector<double> of_units = {};
};

// The largest, in their own order.
std::vector<GroupHits> hits_of_groups(const Map& map, const Placement& placement,
                                      const Levels& groups) {
  std::vector<std::size_t> rows(groups.names.size());
  for (std::size_t row = 0; row < groups.of_row.size(); ++row) {
    if (groups.of_row[row] != Levels::none && placement.counts(row)) ++rows[groups.of_row[row]];
  }
  std::vector<std::size_t> shown(rows.size());
  std::iota(shown.begin(), shown.end(), 0);
  std::erase_if(shown, [&](std::size_t group) { return rows[group] == 0; });
  std::ranges::stable_sort(shown, std::greater<>(), [&](std::size_t group) { return rows[group]; });
  shown.resize(std::min(shown.size(), most_shown_groups));
  std::ranges::sort(shown);

  const std::vector<std::string> names = groups.short_names();
  std::vector<GroupHits> hits(shown.size());
  for (std::size_t i = 0; i < shown.size(); ++i) {
    hits[i] = {names[shown[i]], rows[shown[i]], 0, std::vector<double>(map.lattice.units())};
  }
  for (std::size_t row = 0; row < groups.of_row.size(); ++row) {
    const auto at = std::ranges::lower_bound(shown, groups.of_row[row]);
    if (at == shown.end() || *at != groups.of_row[row] || !placement.counts(row)) continue;
    GroupHits& own = hits[static_cast<std::size_t>(at - shown.begin())];
    own.weight += placement.weight(row);
    own.of_units[placement.winners[row]] += placement.weight(row);
  }
  return hits;
}

std::string stacked_bars(const Map& map, const std::vector<GroupHits>& groups) {
  const std::vector<std::string> colours = cluster_colours(map);
  std::string html = R"(<table class="stacks"><tbody>)";
  for (const GroupHits& group : groups) {
    std::vector<double> shares(colours.size());
    for (std::size_t unit = 0; unit < group.of_units.size(); ++unit) {
      shares[map.clusters[unit]] += group.of_units[unit] / group.weight;
    }
    html += fmt::format(R"(<tr><th scope="row">{}</th><td>{}</td><td><div>)",
                        users_text(group.name), counted_in_full(group.rows, "row"));
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (shares[i] == 0) continue;
      html += fmt::format(
          R"(<span style="width:{:.2f}%;background:{}" title="Cluster {}: {}">{}</span>)",
          100 * shares[i], colours[i], i, percent(shares[i]),
          shares[i] < 0.08 ? "" : fmt::format("<b>{}</b> · {}", i, percent(shares[i])));
    }
    html += "</div></td></tr>";
  }
  return html + "</tbody></table>";
}

std::string small_maps(const Map& map, const std::vector<GroupHits>& groups) {
  if (groups.size() > most_small_maps || map.lattice.units() > most_small_map_units) return "";
  const LatticeView view(map.lattice, {4, 4}, {420, 340});
  std::string html = R"(<div class="small-maps">)";
  for (const GroupHits& group : groups) {
    Svg svg;
    draw_cluster_tiles(svg, view, map, written_on);
    const double most = std::ranges::max(group.of_units);
    for (std::size_t unit = 0; unit < group.of_units.size(); ++unit) {
      if (group.of_units[unit] == 0) continue;
      svg.circle(view.centre(unit), 0.8 * view.radius() * std::sqrt(group.of_units[unit] / most),
                 {"#2b3445"});
    }
    html += fmt::format("<figure><figcaption>{}</figcaption>{}</figure>", users_text(group.name),
                        svg.element({view.size()[0] + 8, view.size()[1] + 8}));
  }
  return html +
         R"(</div><p class="quiet">A dot's area shows how much of the group is on that unit.</p>)";
}

std::string transitions_html(const Map& map, const Matrix<std::size_t>& steps) {
  if (steps.rows() < 2 || steps.rows() > most_clusters_in_matrix) return "";
  const std::vector<std::string> tags = cluster_tags(map);
  std::string html = R"(<h3>From one time to the next</h3><div class="scrolled">)"
                     R"(<table class="transitions"><thead><tr><th>From</th>)";
  for (std::size_t to = 0; to < steps.rows(); ++to) html += fmt::format("<th>to {}</th>", to);
  html += "</tr></thead><tbody>";
  for (std::size_t from = 0; from < steps.rows(); ++from) {
    html += fmt::format(R"(<tr><th scope="row">{}</th>)", tags[from]);
    const auto counts = steps.row(from);
    const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
    for (const std::size_t count : counts) {
      html += fmt::format(R"(<td style="background:{}">{}</td>)",
                          shade(0.45 * share_along(static_cast<double>(count), 0, total)),
                          short_number(static_cast<double>(count)));
    }
    html += "</tr>";
  }
  return html + "</tbody></table></div>";
}

// A large cluster can hold a long move.
std::string farthest_html(const Map& map, const Placement& placement, const Tracks& tracks) {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> names;
  const std::vector<Journey> journeys = journeys_of(map, placement, tracks);
  for (std::size_t i = 0; i < most_named && journeys.size() > 2 * most_named; ++i) {
    if (placement.winners[journeys[i].first] == placement.winners[journeys[i].last]) break;
    names.push_back(users_text(tracks.subjects.names[journeys[i].subject]));
  }
  if (names.empty()) return "";
  return "<h3>Who went farthest over the map</h3><p>" + joined(names, " · ") + "</p>";
}

bool are_slices(const Stability& stability, std::size_t from, std::size_t to) {
  return !stability.verdicts.empty() && stability.verdicts[from] == Verdict::slice &&
         stability.verdicts[to] == Verdict::slice;
}

// Of the subjects from first to last, or of one subject's steps.
struct MoveCounts {
  std::string_view noun;
  std::size_t all = 0;
  std::size_t changes = 0;
  std::size_t between_slices = 0;
};

MoveCounts count_moves(const Map& map, const Findings& findings, const Tracks& tracks) {
  const std::vector<Journey> journeys = journeys_of(map, findings.placement, tracks);
  MoveCounts counts = {journeys.size() > 1 ? "subject" : "step"};
  const auto add = [&](std::size_t from, std::size_t to, std::size_t count) {
    counts.all += count;
    if (from == to) return;
    counts.changes += count;
    if (are_slices(findings.stability, from, to)) counts.between_slices += count;
  };
  if (journeys.size() > 1) {
    for (const Journey& each : journeys) add(each.from, each.to, 1);
    return counts;
  }
  const Matrix<std::size_t> steps = cluster_transitions(map, findings.placement, tracks);
  for (std::size_t from = 0; from < steps.rows(); ++from) {
    for (std::size_t to = 0; to < steps.rows(); ++to) add(from, to, steps(from, to));
  }
  return counts;
}

std::string doubt_sentences(const MoveCounts& counts) {
  if (counts.between_slices == 0) return "";
  std::string text =
      " Such clusters are slices of a larger cloud, and another training may cut it elsewhere, "
      "so do not rely on that count.";
  const std::size_t others = counts.changes - counts.between_slices;
  if (others == 0) return text;
  return fmt::format("{} The other {} left or joined a stable group.", text,
                     short_number(static_cast<double>(others)));
}

// The commonest moves first.
std::string movers_html(const Map& map, const Findings& findings, const Tracks& tracks) {
  const Placement& placement = findings.placement;
  using Move = std::pair<Cluster, Cluster>;
  if (tracks.subjects.names.empty()) return "";
  std::map<Move, std::vector<std::size_t>> subjects;
  for (const Journey& each : journeys_of(map, placement, tracks)) {
    if (each.changes_cluster()) subjects[{each.from, each.to}].push_back(each.subject);
  }
  if (subjects.empty()) return "";
  std::vector<std::pair<Move, std::vector<std::size_t>>> moves(subjects.begin(), subjects.end());
  std::ranges::stable_sort(moves, std::greater<>(), [](auto& each) { return each.second.size(); });
  const std::vector<std::string> tags = cluster_tags(map);
  std::string html = R"(<h3>Who changed cluster</h3><table class="movers"><thead><tr>)"
                     R"(<th>From</th><th>To</th><th>Count</th><th>Who</th></tr></thead><tbody>)";
  for (const auto& [move, own] :
       std::span(moves).first(std::min(moves.size(), most_listed_moves))) {
    std::vector<std::string> names(std::min(own.size(), most_listed_movers));
    for (std::size_t i = 0; i < names.size(); ++i) {
      names[i] = users_text(tracks.subjects.names[own[i]]);
    }
    if (names.size() < own.size()) {
      names.push_back(fmt::format("{} more", own.size() - names.size()));
    }
    html += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}{}</td></tr>", tags[move.first],
                        tags[move.second], own.size(), joined(names, " · "),
                        are_slices(findings.stability, move.first, move.second)
                            ? R"( <span class="badge">between slices</span>)"
                            : "");
  }
  html += "</tbody></table>";
  if (moves.size() <= most_listed_moves) return html;
  return html + fmt::format(R"(<p class="quiet">These are the commonest of {} kinds of move.</p>)",
                            moves.size());
}

}  // namespace

std::vector<std::string> cluster_tags(const Map& map) {
  std::vector<std::string> tags = names_of_clusters(map);
  const std::vector<std::string> colours = cluster_colours(map);
  for (std::size_t i = 0; i < tags.size(); ++i) {
    tags[i] = fmt::format(R"(<i class="swatch" style="background:{}"></i>{}: {})", colours[i], i,
                          users_text(tags[i], most_letters_in_name));
  }
  return tags;
}

std::string groups_html(const Map& map, const Placement& placement, const Levels& groups) {
  const std::vector<GroupHits> hits = hits_of_groups(map, placement, groups);
  std::string html =
      fmt::format(R"(<section id="groups"><h2>The rows by {}</h2>)", users_text(groups.column));
  if (groups.names.size() > most_shown_groups) {
    html += fmt::format(R"(<p class="quiet">These are the {} largest of {}.</p>)", hits.size(),
                        counted_in_full(groups.names.size(), "group"));
  }
  if (!map.clusters.empty()) html += cluster_legend(map) + stacked_bars(map, hits);
  return html + small_maps(map, hits) + "</section>\n";
}

std::string movement_headline(const Map& map, const Findings& findings, const Tracks& tracks) {
  if (map.clusters.empty()) return "";
  const std::vector<std::string> times = tracks.times.short_names();
  const MoveCounts counts = count_moves(map, findings, tracks);
  const auto changes = static_cast<double>(counts.changes);
  std::string text = fmt::format(
      "From {} to {}, {} of {} ({}) {}", printable(times.front()), printable(times.back()),
      short_number(changes), counted_in_full(counts.all, counts.noun),
      percent(share_along(changes, 0, static_cast<double>(counts.all))),
      counts.noun == "step" ? "led to another cluster" : "changed cluster");
  if (counts.between_slices == 0) return text;
  return fmt::format("{}, but {}only between clusters that are not stable groups", text,
                     counts.between_slices == counts.changes
                         ? ""
                         : short_number(static_cast<double>(counts.between_slices)) + " of them ");
}

std::string movement_html(const Map& map, const Table& table, const Findings& findings,
                          const Tracks& tracks, std::size_t threads) {
  const Placement& placement = findings.placement;
  const bool has_subjects = !tracks.subjects.names.empty();
  std::string lead = escaped(movement_headline(map, findings, tracks));
  if (!lead.empty()) lead += "." + doubt_sentences(count_moves(map, findings, tracks));
  if (has_subjects) {
    lead += fmt::format(" A subject is one {}.", users_text(tracks.subjects.column));
  }
  return fmt::format(R"(<section id="movement"><h2>{}</h2><p>{}</p>{}{}{}{}</section>)"
                     "\n",
                     has_subjects ? "Who moved" : "How the rows move", lead,
                     map.clusters.empty() ? "" : cluster_legend(map),
                     trajectories_html(map, table, tracks, threads),
                     movers_html(map, findings, tracks) + farthest_html(map, placement, tracks),
                     transitions_html(map, cluster_transitions(map, placement, tracks)));
}

}  // namespace tessom
