#include "tessom/figure/trajectories_figure.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>

#include "tessom/core/fail.h"
#include "tessom/core/random.h"
#include "tessom/core/text.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/taken_space.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr std::size_t most_drawn_steps = 600;
constexpr std::size_t most_flows = 120;
constexpr std::size_t most_named_movers = 80;
constexpr double tracks_paleness = 0.74;
constexpr const char* stayer_colour = "#aab1bc";
constexpr std::array path_colours = {"#1c2330", "#c04a00", "#0072b2",
                                     "#007a58", "#a23b85", "#8a6d00"};

void draw_arrow(Svg& svg, Pixel from, Pixel to, const std::string& colour, double width,
                const std::string& tip = {}) {
  const double length = std::hypot(to[0] - from[0], to[1] - from[1]);
  if (length < 1) return;
  const Pixel way = {(to[0] - from[0]) / length, (to[1] - from[1]) / length};
  const double head =
      std::min(3.5 + 4 * std::min(width, 2.5) + std::max(width - 2.5, 0.0), 0.7 * length);
  const double wing = std::max(0.4 * head, 0.9 * width);
  const Pixel neck = {to[0] - head * way[0], to[1] - head * way[1]};
  svg.polyline(std::array{from, neck}, {"none", colour, width, tip});
  svg.polygon(std::array{to, Pixel{neck[0] - wing * way[1], neck[1] + wing * way[0]},
                         Pixel{neck[0] + wing * way[1], neck[1] - wing * way[0]}},
              {colour});
}

std::string colour_of_time(double share) {
  return heat(0.42 + 0.58 * share);
}

// At the cheapest place round `at`: near, towards the angle `way`, and off the lines. A thin line
// leads to a name that had to go farther. One that finds no room is left out.
void write_near(Svg& svg, TakenSpace& taken, Pixel at, double way, const std::string& text,
                Lettering lettering, double farthest) {
  constexpr double nearest = 6;
  lettering.anchor = "middle";
  lettering.has_halo = true;
  const Pixel half = {0.47 * text_width(text, lettering) + 1, 0.56 * lettering.size};
  std::optional<std::pair<Pixel, Pixel>> best;  // The centre, and where the line meets the name.
  double least = HUGE_VAL;
  for (const double gap : {nearest, 20.0, 34.0, 50.0, 70.0, 95.0}) {
    for (int turn = -7; turn <= 8 && gap <= farthest && gap < least; ++turn) {
      const double angle = way + turn * std::numbers::pi / 8;
      const Pixel out = {std::cos(angle), std::sin(angle)};
      const double reach = std::max(std::abs(out[0]), std::abs(out[1]));
      const auto along = [&](double length) {
        return Pixel{at[0] + length * out[0] / reach, at[1] + length * out[1] / reach};
      };
      const Pixel end = along(gap);
      const Pixel centre = {end[0] + half[0] * out[0] / reach, end[1] + half[1] * out[1] / reach};
      if (!taken.is_free(centre, half)) continue;
      const double cost = gap + std::abs(turn) + 45 * taken.lines_through(centre, half) +
                          (gap > nearest ? 45 * taken.boxes_along(along(nearest), end) : 0);
      if (cost >= least) continue;
      least = cost;
      best = {centre, gap > nearest ? end : at};
    }
  }
  if (!best) return;
  const auto [centre, end] = *best;
  taken.reserve(centre, half);
  if (end != at) {
    taken.add_line(at, end);
    svg.strokes({{{at, end}}}, {"none", std::string(lettering.colour), 0.45});
  }
  svg.text({centre[0], centre[1] + 0.35 * lettering.size}, text, lettering);
}

double angle_of(Pixel from, Pixel to) {
  return std::atan2(to[1] - from[1], to[0] - from[0]);
}

// For each point, the colour whose nearest use so far is farthest away.
std::vector<const char*> colours_apart(const std::vector<Pixel>& points) {
  std::vector<std::size_t> hues;
  std::vector<const char*> colours;
  for (const auto& [x, y] : points) {
    std::array<double, path_colours.size()> gaps = {};
    gaps.fill(HUGE_VAL);
    for (std::size_t i = 0; i < hues.size(); ++i) {
      gaps.at(hues[i]) = std::min(gaps.at(hues[i]), std::hypot(points[i][0] - x, points[i][1] - y));
    }
    hues.push_back(static_cast<std::size_t>(std::ranges::max_element(gaps) - gaps.begin()));
    colours.push_back(path_colours.at(hues.back()));
  }
  return colours;
}

// The picture without its frame, which the figure and the report share.
class TrackScene {
 public:
  TrackScene(const Map& map, const Table& table, const Tracks& tracks, Pixel corner,
             std::size_t threads)
      : map_(map),
        tracks_(tracks),
        placement_(
            place(map, table,
                  {.runners_up = false, .threads = threads, .distances = false, .places = true})),
        journeys_(journeys_of(map, placement_, tracks)),
        times_(tracks.times.short_names()),
        view_(LatticeView::with_margin(map.lattice, corner, {980, 700})),
        taken_(corner, view_.size()) {
    tracks.for_each_step(placement_, [&](std::size_t /*row*/, std::size_t /*next*/) { ++steps_; });
    if (draws_flows()) find_flows();
  }

  Pixel size() const { return view_.size(); }
  std::string title() const;
  std::string advice() const;
  void draw(Svg& svg);
  void add_legend(Sheet& sheet) const;

 private:
  using Flow = std::pair<std::pair<Unit, Unit>, std::size_t>;  // The ends, and how many go there.

  bool has_few_subjects() const { return journeys_.size() <= path_colours.size(); }
  bool draws_each_step() const { return steps_ <= most_drawn_steps; }
  bool draws_flows() const {
    return has_few_subjects() ? !draws_each_step() : journeys_.size() > most_drawn_steps;
  }
  bool stands_out(const Journey& journey) const {
    return journey.changes_cluster() || std::ranges::none_of(journeys_, &Journey::changes_cluster);
  }
  bool follows_the_table() const {
    return tracks_.times.column == "row" && std::ranges::is_sorted(tracks_.times.of_row);
  }
  std::string time_of(std::size_t row) const {
    return printable(times_[tracks_.times.of_row[row]]);
  }
  std::string name_of(const Journey& journey) const {
    return tracks_.subjects.names.empty() ? "" : printable(tracks_.subjects.names[journey.subject]);
  }

  std::string arrows_advice() const;
  Pixel spot(std::size_t row) const;
  std::vector<std::size_t> stops(const Journey& journey) const;
  void keep_clear(const std::vector<std::size_t>& rows);
  void draw_numbers(Svg& svg);
  void draw_paths(Svg& svg);
  void name_stops(Svg& svg);
  void draw_journeys(Svg& svg);
  std::size_t count_flows(const std::vector<Unit>& homes);
  void find_flows();
  void draw_flows(Svg& svg);
  void draw_drift(Svg& svg) const;

  const Map& map_;
  const Tracks& tracks_;
  Placement placement_;
  std::vector<Journey> journeys_;
  std::vector<std::string> times_;
  LatticeView view_;
  TakenSpace taken_;
  std::size_t steps_ = 0;
  std::vector<Flow> flows_;       // The commonest first.
  bool flows_join_units_ = true;  // Otherwise they join clusters.
};

std::string TrackScene::title() const {
  const std::string who =
      tracks_.subjects.names.empty()
          ? "the rows move"
          : (journeys_.size() == 1 ? name_of(journeys_[0])
                                   : "each " + printable(tracks_.subjects.column)) +
                " moved";
  if (follows_the_table()) return fmt::format("How {} over the map", who);
  return fmt::format("How {} from {} to {}", who, printable(times_.front()),
                     printable(times_.back()));
}

std::string TrackScene::advice() const {
  return (follows_the_table() ? "The order is the table's, and may not be that of time. " : "") +
         arrows_advice();
}

std::string TrackScene::arrows_advice() const {
  if (draws_flows()) {
    if (flows_join_units_) return "Arrows show the commonest moves between units, by their width.";
    return has_few_subjects()
               ? "Dark arrows count the steps between clusters. Grey ones show the way of the mean "
                 "step from each unit."
               : "Arrows count those that end in another cluster than they start in.";
  }
  if (has_few_subjects()) return "Each arrow leads from a row to the next.";
  const auto moved = std::ranges::count_if(journeys_, &Journey::changes_cluster);
  const char* const arrows = draws_each_step() ? "An arrow leads from a row to the next."
                                               : "An arrow leads from the first row to the last.";
  if (moved == 0) return arrows;
  return fmt::format("{} In colour are the {} of {} that changed cluster.", arrows, moved,
                     journeys_.size());
}

// A row whose place is off the map, or in another cluster, is drawn nearer to its unit.
Pixel TrackScene::spot(std::size_t row) const {
  const std::size_t axes = map_.lattice.axes();
  Point place = {};
  std::copy_n(&placement_.places[row * axes], axes, place.begin());
  const double across = uniform_from(scrambled(row + 1)) - 0.5;
  const Unit unit = placement_.winners[row];
  const Pixel at = taken_.within(view_.spot(unit, place, 0.8 * across));
  if (view_.corners(unit).empty()) return at;
  const auto along = [&](double share) {
    const Pixel centre = view_.centre(unit);
    return Pixel{std::lerp(centre[0], at[0], share), std::lerp(centre[1], at[1], share)};
  };
  const auto is_at_home = [&](Pixel point) {
    return view_.tile_holds(unit, point) ||
           std::ranges::any_of(map_.lattice.neighbours(unit), [&](Unit other) {
             return (map_.clusters.empty() || map_.clusters[other] == map_.clusters[unit]) &&
                    view_.tile_holds(other, point);
           });
  };
  double share = 1;
  while (share > 0.1 && !is_at_home(along(1.15 * share))) share *= 0.93;
  return along(share);
}

std::vector<std::size_t> TrackScene::stops(const Journey& journey) const {
  if (!draws_each_step()) return {journey.first, journey.last};
  std::vector<std::size_t> rows = tracks_.rows[journey.subject];
  std::erase_if(rows, [&](std::size_t row) { return placement_.winners[row] == no_unit; });
  return rows;
}

void TrackScene::keep_clear(const std::vector<std::size_t>& rows) {
  for (std::size_t j = 1; j < rows.size(); ++j) taken_.add_line(spot(rows[j - 1]), spot(rows[j]));
  taken_.reserve(spot(rows.front()), {3, 3});
  taken_.reserve(spot(rows.back()), {5, 5});
}

void TrackScene::draw_numbers(Svg& svg) {
  const auto hidden = [&](Unit /*unit*/, Pixel at) { return taken_.lines_through(at, {14, 14}); };
  for (const Pixel& at : draw_cluster_numbers_aside(svg, view_, map_, 11, hidden)) {
    taken_.reserve(at, {12, 12});
  }
}

void TrackScene::draw_paths(Svg& svg) {
  const double width = steps_ > 200 ? 1 : (steps_ > 30 ? 1.6 : 2.5);
  for (std::size_t i = 0; i < journeys_.size(); ++i) {
    const std::vector<std::size_t> rows = stops(journeys_[i]);
    keep_clear(rows);
    for (std::size_t j = 0; j < rows.size(); ++j) {
      const double when = share_along(static_cast<double>(tracks_.times.of_row[rows[j]]), 0,
                                      static_cast<double>(times_.size() - 1));
      const std::string colour = journeys_.size() == 1 ? colour_of_time(when) : path_colours.at(i);
      const std::string time = time_of(rows[j]);
      if (j == 0) {
        svg.circle(spot(rows[j]), 4.5, {.fill = colour, .tip = time});
      } else {
        draw_arrow(svg, spot(rows[j - 1]), spot(rows[j]), colour, width, time);
      }
    }
  }
}

void TrackScene::name_stops(Svg& svg) {
  for (std::size_t i = 0; i < journeys_.size(); ++i) {
    const Journey& journey = journeys_[i];
    const Pixel first = spot(journey.first);
    const Pixel last = spot(journey.last);
    const Lettering lettering = {.size = 14, .bold = true, .colour = path_colours.at(i)};
    write_near(svg, taken_, last, angle_of(first, last),
               std::string(trimmed(name_of(journey) + " " + time_of(journey.last))), lettering, 50);
    write_near(svg, taken_, first, angle_of(last, first), time_of(journey.first), lettering, 50);
  }
  for (const Journey& journey : journeys_) {
    for (const std::size_t row : steps_ > 60 ? std::vector<std::size_t>() : stops(journey)) {
      if (row != journey.first && row != journey.last) {
        write_near(svg, taken_, spot(row), 0, time_of(row), {10}, 10);
      }
    }
  }
}

// A name has its arrow's colour, and arrows that end close together differ in colour.
void TrackScene::draw_journeys(Svg& svg) {
  const auto draw_one = [&](const Journey& journey, const char* colour, double width) {
    const std::vector<std::size_t> rows = stops(journey);
    svg.circle(spot(rows[0]), 0.6 + 1.3 * width, {colour});
    for (std::size_t j = 1; j < rows.size(); ++j) {
      draw_arrow(svg, spot(rows[j - 1]), spot(rows[j]), colour, width, name_of(journey));
    }
  };
  std::vector<Journey> marked;
  std::vector<Pixel> heads;
  for (const Journey& journey : journeys_) {
    if (stands_out(journey)) {
      marked.push_back(journey);
      heads.push_back(spot(journey.last));
    } else {
      draw_one(journey, stayer_colour, 0.5);
    }
  }
  const std::vector<const char*> colours = colours_apart(heads);
  for (std::size_t i = 0; i < marked.size(); ++i) {
    draw_one(marked[i], colours[i], 1.4);
    keep_clear(stops(marked[i]));
  }
  draw_numbers(svg);
  for (std::size_t i = 0; i < std::min(marked.size(), most_named_movers); ++i) {
    if (name_of(marked[i]).empty()) continue;
    write_near(svg, taken_, heads[i], angle_of(spot(marked[i].first), heads[i]), name_of(marked[i]),
               {.size = 11, .colour = colours[i]}, 95);
  }
}

// Between the clusters' `homes`, or between units if there are none. Returns the number of moves.
std::size_t TrackScene::count_flows(const std::vector<Unit>& homes) {
  std::map<std::pair<Unit, Unit>, std::size_t> counts;
  std::size_t moves = 0;
  const auto end_of = [&](std::size_t row) {
    const Unit unit = placement_.winners[row];
    return homes.empty() ? unit : homes[map_.clusters[unit]];
  };
  const auto count = [&](std::size_t row, std::size_t next) {
    if (end_of(row) == end_of(next)) return;
    ++counts[{end_of(row), end_of(next)}];
    ++moves;
  };
  if (has_few_subjects()) {
    tracks_.for_each_step(placement_, count);
  } else {
    for (const Journey& each : journeys_) count(each.first, each.last);
  }
  flows_.assign(counts.begin(), counts.end());
  std::ranges::stable_sort(flows_, std::greater<>(), &Flow::second);
  flows_.resize(std::min(flows_.size(), most_flows));
  return moves;
}

// Between units, if the arrows that fit then show most of a sequence's moves.
void TrackScene::find_flows() {
  const std::size_t moves = count_flows({});
  std::size_t shown = 0;
  for (const Flow& each : flows_) shown += each.second;
  flows_join_units_ =
      cluster_count(map_.clusters) < 2 || (has_few_subjects() && 2 * shown >= moves);
  if (!flows_join_units_) count_flows(cluster_homes(map_));
}

// From each unit, the way of the mean step. No arrow leaves the neighbouring tiles.
void TrackScene::draw_drift(Svg& svg) const {
  std::vector<Pixel> sums(map_.lattice.units());
  std::vector<double> counts(sums.size());
  tracks_.for_each_step(placement_, [&](std::size_t row, std::size_t next) {
    const Unit unit = placement_.winners[row];
    ++counts[unit];
    for (const std::size_t axis : {0U, 1U}) {
      sums[unit][axis] += view_.centre(placement_.winners[next])[axis] - view_.centre(unit)[axis];
    }
  });
  for (std::size_t unit = 0; unit < sums.size(); ++unit) {
    if (counts[unit] == 0) continue;
    const auto [x, y] = sums[unit];
    const double scale = 1 / std::max(2 * counts[unit], std::hypot(x, y) / (1.6 * view_.radius()));
    const Pixel from = view_.centre(unit);
    draw_arrow(svg, from, {from[0] + scale * x, from[1] + scale * y}, "#7b8494", 0.7);
  }
}

// Each arrow bends to its right, so that the two ways between a pair both show.
void TrackScene::draw_flows(Svg& svg) {
  constexpr int pieces = 16;
  constexpr const char* colour = "#3c4658";
  const bool has_counts = flows_.size() <= 30;
  const double widest = has_counts ? 8 : std::clamp(view_.radius() / 6, 2.5, 7.0);
  std::vector<Pixel> marks;
  for (const auto& [ends, count] : flows_) {
    const Pixel from = view_.centre(ends.first);
    const Pixel to = view_.centre(ends.second);
    const double length = std::max(std::hypot(to[0] - from[0], to[1] - from[1]), 1.0);
    const double share = static_cast<double>(count) / static_cast<double>(flows_[0].second);
    const double width = std::max(widest * share, 0.7);
    const auto along = [&](double part) {
      const double aside = 0.45 * part * (1 - part) + width / length;
      return Pixel{std::lerp(from[0], to[0], part) - aside * (to[1] - from[1]),
                   std::lerp(from[1], to[1], part) + aside * (to[0] - from[0])};
    };
    const double gap = std::min(18 / length, 0.15);
    const double neck = 1 - gap - std::min((13 + 2.6 * width) / length, 0.4);
    std::vector<Pixel> line;
    for (int i = 0; i <= pieces; ++i) line.push_back(along(std::lerp(gap, neck, 1.0 * i / pieces)));
    svg.strokes({{line}}, {"none", colour, width});
    draw_arrow(svg, line.back(), along(1 - gap), colour, width, counted_in_full(count, "move"));
    marks.push_back(along(0.55));
  }
  for (std::size_t i = 0; has_counts && i < marks.size(); ++i) {
    const std::string text = short_number(static_cast<double>(flows_[i].second));
    const Pixel half = {text_width(text, {12}) / 2 + 5, 9};
    if (!taken_.take(marks[i], half)) continue;
    svg.rectangle({marks[i][0] - half[0], marks[i][1] - half[1]}, {2 * half[0], 2 * half[1]},
                  {"#fff", colour, 0.8});
    svg.text({marks[i][0], marks[i][1] + 4}, text, {12, "middle"});
  }
}

void TrackScene::draw(Svg& svg) {
  // Borders would pass for arrows.
  fill_cluster_tiles(svg, view_, map_, tracks_paleness);
  if (draws_flows()) {
    for (const Unit home : cluster_homes(map_)) taken_.take(view_.centre(home), {12, 12});
    if (has_few_subjects() && !flows_join_units_) draw_drift(svg);
    draw_flows(svg);
    draw_cluster_numbers(svg, view_, map_, 12);
  } else if (has_few_subjects()) {
    draw_paths(svg);
    draw_numbers(svg);
    name_stops(svg);
  } else {
    draw_journeys(svg);
  }
}

void TrackScene::add_legend(Sheet& sheet) const {
  sheet.add_clusters(map_, tracks_paleness);
  if (draws_flows() || !has_few_subjects() || journeys_.empty()) return;
  if (journeys_.size() == 1) {
    return sheet.add_worded_scale(printable(tracks_.times.column), colour_of_time,
                                  {printable(times_.front()), "", printable(times_.back())});
  }
  std::vector<Swatch> swatches;
  for (std::size_t i = 0; i < journeys_.size(); ++i) {
    swatches.push_back({path_colours.at(i), name_of(journeys_[i]), true});
  }
  sheet.add_swatches(printable(tracks_.subjects.column), swatches);
}

void keep_subjects(const std::vector<std::string>& lists, Tracks& tracks) {
  if (tracks.subjects.names.empty()) fail("⟦subjects⟧ needs ⟦id⟧");
  std::vector<std::string> kept;
  for (std::size_t subject = 0; subject < tracks.rows.size(); ++subject) {
    const std::string& name = tracks.subjects.names[subject];
    is_listed(name, lists) ? kept.push_back(name) : tracks.rows[subject].clear();
  }
  for (const std::string& name : split(joined(lists, ","), ',')) {
    if (is_listed(name, kept)) continue;
    fail("⟦subjects⟧ names {}, but no {} is called so; there are {}", quote(name),
         quote(tracks.subjects.column), abridged(tracks.subjects.names));
  }
}

}  // namespace

std::string trajectories_svg(const Map& map, const Table& table, Tracks tracks,
                             const std::vector<std::string>& subjects, std::size_t threads) {
  if (!subjects.empty()) keep_subjects(subjects, tracks);
  TrackScene scene(map, table, tracks, Sheet::corner, threads);
  Sheet sheet(scene.title(), scene.advice());
  scene.draw(sheet.svg());
  sheet.picture_takes(scene.size());
  scene.add_legend(sheet);
  return sheet.document();
}

std::string trajectories_html(const Map& map, const Table& table, const Tracks& tracks,
                              std::size_t threads) {
  TrackScene scene(map, table, tracks, {0, 0}, threads);
  Svg svg;
  scene.draw(svg);
  return fmt::format(R"(<figure><figcaption class="quiet">{}</figcaption>{}</figure>)",
                     escaped(scene.advice()), svg.element(scene.size()));
}

}  // namespace tessom
