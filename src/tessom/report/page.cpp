#include "tessom/report/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "tessom/core/text.h"
#include "tessom/core/version.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/geo_figure.h"
#include "tessom/figure/items_figure.h"
#include "tessom/figure/sheet.h"
#include "tessom/geometry/geometry.h"
#include "tessom/model/imputation.h"
#include "tessom/preprocess/channels.h"
#include "tessom/preprocess/field_scaling.h"
#include "tessom/preprocess/layers.h"
#include "tessom/preprocess/softening.h"
#include "tessom/report/data.h"
#include "tessom/report/page_files.h"
#include "tessom/report/prose.h"
#include "tessom/report/target_section.h"
#include "tessom/table/fields.h"

namespace tessom {
namespace {

constexpr std::size_t most_leading_cards = 6;

// In one pass, so that users' text is never taken for a slot.
std::string with_slots_filled(std::string_view page,
                              const std::map<std::string_view, std::string>& slots) {
  std::string html;
  for (std::size_t open = page.find("{{"); open != std::string_view::npos; open = page.find("{{")) {
    const std::size_t close = page.find("}}", open);
    html += page.substr(0, open);
    html += slots.at(page.substr(open + 2, close - open - 2));
    page.remove_prefix(close + 2);
  }
  return html + std::string(page);
}

std::string lattice_element(const Map& map) {
  constexpr Pixel border = {6, 18};
  Svg svg;
  const LatticeView view(map.lattice, border, {680, 560});
  const std::vector<std::string> colours = cluster_colours(map);
  view.draw_ground(svg);
  for (std::size_t unit = 0; unit < map.lattice.units(); ++unit) {
    const std::string fill = map.clusters.empty() ? shade(0.3) : colours[map.clusters[unit]];
    view.draw_tile(svg, unit, {.fill = fill, .unit = unit});
  }
  if (!map.clusters.empty()) view.draw_borders(svg, map.clusters);
  if (map.preparation.fields && !map.preparation.fields->are_pictures()) {
    for (std::size_t unit = 0; unit < map.lattice.units() && view.radius() > 16; ++unit) {
      const auto [x, y] = view.centre(unit);
      svg.text({x, y - 0.6 * view.radius()}, std::to_string(unit), {11, "middle", true, {}, true});
    }
  } else if (!map.clusters.empty()) {
    draw_cluster_numbers(svg, view, map);
  }
  return svg.element({view.size()[0] + 2 * border[0], view.size()[1] + 2 * border[1]});
}

std::string fact(std::string_view subject, std::string_view text) {
  return text.empty() ? ""
                      : fmt::format("<dt>{}</dt><dd>{}</dd>\n", escaped(subject), escaped(text));
}

// The reader quotes lines and cells of any column, which the page must not hold.
std::string without_quotation(const Guess& guess) {
  return guess.value.substr(0, guess.value.find(", '"));
}

std::string reading_facts(const Map& map, const Table& table, const RowLabels& labels,
                          std::string_view source) {
  const Preparation& preparation = map.preparation;
  std::string html = fact("file", source);
  for (const Guess& guess : table.guesses) html += fact(guess.subject, without_quotation(guess));
  for (const auto& [subject, text] : channel_steps(preparation, table)) html += fact(subject, text);
  std::size_t missing = 0;
  for (const Column& column : table.columns) {
    missing += column.kind == ColumnKind::number ? column.missing : 0;
  }
  html += fact("size", fmt::format("{}, {}, {}", counted_in_full(table.rows, "row"),
                                   counted_in_full(table.columns.size(), "column"),
                                   counted_in_full(missing, "missing number")));
  std::vector<std::string> numbers;
  std::vector<std::string> categories;
  std::vector<std::string> logs;
  std::vector<std::string> asinh;
  for (const FeatureColumn& column : feature_columns_of(preparation)) {
    (column.is_categorical ? categories : numbers).push_back(column.name);
    if (preparation.features[column.first].log_shift) logs.push_back(column.name);
    if (preparation.features[column.first].cofactor) asinh.push_back(column.name);
  }
  if (preparation.fields) {
    html += fact("cells", describe_cells(preparation));
    numbers.clear();
  }
  constexpr std::size_t most = 40;
  const auto shown = [&](std::vector<std::string> names) {
    std::erase_if(names, [&](const std::string& name) {
      return preparation.has_named_features && std::ranges::count(labels.columns(), name) == 0;
    });
    return abridged(names, most);
  };
  return html +
         fact(preparation.is_relational() ? "dissimilarities to" : "numeric features",
              abridged(numbers, most)) +
         fact("categorical features", abridged(categories, most)) +
         fact("on a log scale", abridged(logs, most)) +
         fact("on an asinh scale", abridged(asinh, most)) +
         fact("softened", abridged(preparation.softened_columns(), most)) +
         fact("ids", shown(preparation.ids)) + fact("labels", shown(preparation.labels)) +
         fact("ids and labels in this page", abridged(labels.columns(), most)) +
         fact("left out", abridged(preparation.ignored, most)) +
         fact("row weights", preparation.weights.value_or(""));
}

std::string map_facts(const Map& map, const Errors& errors) {
  const Training& training = map.training;
  std::string html = fact("lattice", describe(map.lattice.shape())) +
                     fact("method", map.categories ? name_of(map.categories->method) : "") +
                     fact("scaling", name_of(map.preparation.scaling)) +
                     fact("distance", map.geometry->name()) +
                     fact("layers", describe(map.preparation.layers));
  if (training.rule && training.sigma && (training.steps || training.epochs)) {
    html +=
        fact("training", fmt::format("{} rule{}, {}, sigma {}, seed {}", name_of(*training.rule),
                                     training.refine == true ? " with refinement" : "",
                                     training.steps ? counted_in_full(*training.steps, "step")
                                                    : counted_in_full(*training.epochs, "epoch"),
                                     schedule_text(*training.sigma), training.seed));
  }
  return html +
         fact("quantization error", short_number(errors.quantization_error) +
                                        ", the mean distance from a row to its unit") +
         fact("topographic error",
              short_number(errors.topographic_error) +
                  ", the share of rows whose two nearest units are not linked");
}

std::string softening_sentence(const Preparation& preparation) {
  const std::vector<std::string> columns = preparation.softened_columns();
  if (columns.empty()) return "";
  return " The extreme values of " + abridged(columns, 5) +
         " were softened, so that they do not outweigh the rest.";
}

std::string list_html(std::string_view kind, const std::vector<std::string>& notes) {
  std::string html;
  for (const std::string& note : notes) html += "<li>" + escaped(note) + "</li>";
  return html.empty() ? "" : fmt::format(R"(<ul class="{}">{}</ul>)", kind, html);
}

std::string ranking_section(const Map& map, const Findings& findings) {
  if (map.preparation.is_relational()) return "";
  return R"(<section id="features"><h2>What shapes the map</h2><p class="quiet">)"
         "The share of each feature's variance that the map reproduces, and the share that lies "
         "between its clusters.</p>" +
         ranking_html(map, findings) + "</section>";
}

}  // namespace

std::string report_html(const Map& map, const Table& table, const Findings& findings,
                        const ReportContext& context) {
  std::vector<std::string> warnings;
  std::vector<std::string> others;
  for (const std::string& note : context.notes) {
    if (std::ranges::count(others, note) + std::ranges::count(warnings, note) > 0) continue;
    (note.starts_with(far_values_heading) ? warnings : others).push_back(note);
  }
  if (!table.notes.empty()) {
    others.push_back(fmt::format("`tessom inspect` prints {} on how the file was read",
                                 counted(table.notes.size(), "more note")));
  }
  const std::string& command = context.command;
  ReportData data = report_data(map, table, findings);
  const std::string ground =
      has_coast(map)
          ? R"(<div id="ground"><p class="quiet">Each coloured dot is a unit, at its own place among the rows.</p>)" +
                geo_element(map, table) + "</div>"
          : "";
  // The map is not to be buried under cards, and a coast says more than they do.
  const bool map_leads = has_coast(map) || has_channels(map.preparation) ||
                         findings.clusters.size() > most_leading_cards;
  const std::optional<FieldSections>& fields = context.fields;
  const std::string cards = fields ? fields->types : clusters_html(map, findings);
  const std::string headline = fields ? fields->headline : headline_of(map, findings);
  const std::string reasons = fields ? fields->reasons : reasons_of(map, findings);
  const std::string lead = (context.title ? headline + ". " : "") +
                           (context.movement.empty() ? "" : context.movement + ". ");
  return with_slots_filled(
      page::report_html,
      {{"source", escaped(context.source)},
       {"version", std::string(version())},
       {"headline", escaped(context.title.value_or(headline))},
       {"reasons", escaped(lead + reasons + softening_sentence(map.preparation))},
       {"warnings", list_html("warnings", warnings)},
       {"clusters", map_leads ? "" : cards},
       {"later_clusters",
        map_leads && !cards.empty() ? "<section><h2>The clusters</h2>" + cards + "</section>" : ""},
       {"sections", target_section(map, table, findings.placement) +
                        (fields ? fields->over_time : "") + context.sections},
       {"title", escaped(context.title.value_or(context.source))},
       {"items", items_html(map, findings.labels, findings.placement)},
       {"lattice", lattice_element(map)},
       {"ground", ground},
       {"caps", escaped(data.caps)},
       {"ranking", fields ? "" : ranking_section(map, findings)},
       {"unusual", unusual_html(map, findings)},
       {"reading", reading_facts(map, table, findings.labels, context.source)},
       {"notes", list_html("notes", others)},
       {"map", map_facts(map, findings.errors)},
       {"command", command.empty()
                       ? ""
                       : "<h2>To repeat it</h2><pre><code>" + escaped(command) + "</code></pre>"},
       {"style", std::string(page::report_css)},
       {"data", std::move(data.json)},
       {"script", std::string(page::report_js)}});
}

}  // namespace tessom
