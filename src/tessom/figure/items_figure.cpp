#include "tessom/figure/items_figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/cluster/names.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/lattice_view.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/tile_text.h"

namespace tessom {
namespace {

constexpr std::size_t most_item_letters = 60;
constexpr std::size_t most_item_lines = 24;
constexpr std::size_t most_named_rows = 12;  // On a unit.

// Without a long run of words with which another question starts too, as those of a grid do.
std::string own_words(const std::string& question, const std::vector<Feature>& features) {
  std::size_t shared = 0;
  for (const Feature& other : features) {
    if (other.column == question) continue;
    const auto differs = std::ranges::mismatch(question, other.column).in1 - question.begin();
    const std::size_t space = question.substr(0, static_cast<std::size_t>(differs)).rfind(' ');
    if (space != std::string::npos) shared = std::max(shared, space);
  }
  return shared < 12 ? question : "…" + question.substr(shared + 1);
}

// A long question gives way to its answer, which is what tells two categories apart.
std::string item_name(Feature feature, const std::vector<Feature>& all) {
  feature.column = own_words(feature.column, all);
  if (!feature.category) return shortened(feature.column, most_item_letters);
  const auto letters = [](const std::string& text) {
    return static_cast<std::size_t>(std::ranges::count_if(
        text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; }));
  };
  const std::size_t for_question = std::min<std::size_t>(letters(printable(feature.column)), 6);
  const std::string answer = shortened(*feature.category, most_item_letters - 1 - for_question);
  return shortened(feature.column, most_item_letters - 1 - letters(answer)) + "=" + answer;
}

std::string_view items_noun(const Map& map) {
  return map.preparation.is_of_counts() ? "columns" : "categories";
}

struct UnitLines {
  std::vector<std::string> items;
  std::vector<std::string> rows;
  std::string tip;
};

// The last line that is kept stands for the rest of `all`.
void cut_lines(std::vector<std::string>& lines, std::size_t all, std::size_t most) {
  if (all <= most) return;
  lines.resize(most);
  lines.back() = fmt::format("+{} more", all - most + 1);
}

// The nearest are named, unless there are far too many to name.
void add_rows(const RowLabels& labels, const Placement& placement, std::vector<UnitLines>& lines) {
  std::vector<std::vector<std::size_t>> rows(lines.size());
  for (std::size_t row = 0; row < placement.winners.size(); ++row) {
    if (placement.winners[row] != no_unit) rows[placement.winners[row]].push_back(row);
  }
  const bool are_named = labels.has_names() && placement.winners.size() <= 8 * lines.size();
  for (std::size_t unit = 0; unit < lines.size(); ++unit) {
    std::vector<std::size_t>& own = rows[unit];
    if (own.empty()) continue;
    lines[unit].tip += "\n" + counted_in_full(own.size(), "row");
    if (!are_named) {
      lines[unit].rows = {counted_in_full(own.size(), "row")};
      continue;
    }
    std::ranges::stable_sort(own, {}, [&](std::size_t row) { return placement.distances[row]; });
    std::vector<std::string> names;
    for (const std::size_t row : own) {
      names.push_back(labels.name(row));
      lines[unit].rows.push_back(shortened(names.back(), most_item_letters));
    }
    lines[unit].tip += ": " + abridged(names, 40);
    cut_lines(lines[unit].rows, own.size(), most_named_rows);
  }
}

std::vector<UnitLines> lines_of_items(const Map& map) {
  if (!map.categories) fail("the map has no columns or categories on it; train it with ⟦method⟧");
  std::vector<UnitLines> lines(map.lattice.units());
  for (std::size_t unit = 0; unit < lines.size(); ++unit) {
    lines[unit].tip = fmt::format("unit {}", unit);
  }
  for (std::size_t k = 0; k < map.categories->units.size(); ++k) {
    UnitLines& own = lines[map.categories->units[k]];
    own.items.push_back(item_name(map.preparation.features[k], map.preparation.features));
    own.tip += "\n" + printable(map.preparation.features[k].name(), 120);
  }
  for (UnitLines& own : lines) cut_lines(own.items, own.items.size(), most_item_lines);
  return lines;
}

// Tiles are as large as the fullest one needs. Returns the size of the picture.
Pixel draw_items(Svg& svg, const Map& map, const std::vector<UnitLines>& lines, Pixel corner) {
  std::vector<TileText> texts;
  std::vector<std::string> tips;
  for (const UnitLines& own : lines) {
    texts.push_back({own.items, own.rows});
    tips.push_back(own.tip);
  }
  const LatticeView view = view_for_texts(map.lattice, texts, corner, {HUGE_VAL, HUGE_VAL}, 400);
  draw_cluster_tiles(svg, view, map, written_on, tips);
  draw_tile_texts(svg, view, texts);
  return view.size();
}

std::string items_advice(const Map& map) {
  return fmt::format(
      "The {} are in bold. Those on the same or nearby units go together, and go with the rows "
      "there.",
      items_noun(map));
}

std::string items_by_cluster(const Map& map) {
  std::vector<std::vector<std::string>> buttons(
      std::min(cluster_count(map.clusters), most_listed_clusters));
  const std::vector<Unit>& units = map.categories.value().units;
  for (std::size_t k = 0; !buttons.empty() && k < units.size(); ++k) {
    if (map.clusters[units[k]] >= buttons.size()) continue;
    buttons[map.clusters[units[k]]].push_back(fmt::format(
        R"(<button type="button" class="link" data-feature="{}"><bdi>{}</bdi></button>)", k,
        escaped(printable(map.preparation.features[k].name()))));
  }
  const std::vector<std::string> colours = cluster_colours(map);
  const std::vector<std::string> names = names_of_clusters(map);
  std::string html;
  for (std::size_t cluster = 0; cluster < buttons.size(); ++cluster) {
    html += fmt::format(
        R"(<dt><i class="swatch" style="background:{}"></i>{}: <bdi>{}</bdi></dt><dd>{}</dd>)",
        colours[cluster], cluster, escaped(names[cluster]),
        buttons[cluster].empty() ? "none" : joined(buttons[cluster], " · "));
  }
  return "<dl>" + html + "</dl>";
}

}  // namespace

std::string items_svg(const Map& map, const Table* table, std::size_t threads) {
  std::vector<UnitLines> lines = lines_of_items(map);
  if (table) {
    add_rows(RowLabels(map, *table), place(map, *table, {.runners_up = false, .threads = threads}),
             lines);
  }
  Sheet sheet(fmt::format("Which {} go together", items_noun(map)), items_advice(map));
  sheet.picture_takes(draw_items(sheet.svg(), map, lines, Sheet::corner));
  sheet.add_clusters(map, written_on);
  return sheet.document();
}

std::string items_html(const Map& map, const RowLabels& labels, const Placement& placement) {
  if (!map.categories) return "";
  std::vector<UnitLines> lines = lines_of_items(map);
  add_rows(labels, placement, lines);
  constexpr Pixel border = {6, 18};
  Svg svg;
  const Pixel size = draw_items(svg, map, lines, border);
  // On a phone the picture would shrink past reading, so there it scrolls.
  return fmt::format(
      R"(<section id="items"><h2>Where the {} lie</h2><p class="quiet">{}</p>)"
      R"(<div class="scrolled" tabindex="0"><div style="--least:{:.0f}px">{}</div></div>{}</section>)",
      items_noun(map), items_advice(map), 0.7 * size[0],
      svg.element({size[0] + 2 * border[0], size[1] + 2 * border[1]}), items_by_cluster(map));
}

}  // namespace tessom
