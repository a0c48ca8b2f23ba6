#include "tessom/figure/embedding_figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/cluster/row_labels.h"
#include "tessom/core/fail.h"
#include "tessom/core/random.h"
#include "tessom/core/text.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/label_column.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/taken_space.h"
#include "tessom/lattice/tiling.h"

namespace tessom {
namespace {

constexpr std::size_t most_dots = 50'000;  // More would only cover one another.
constexpr std::size_t most_dots_with_tips = 2000;
constexpr std::size_t most_named_dots = 300;
constexpr std::string_view unknown_colour = "#9aa1ad";

class RowDots {
 public:
  RowDots(const Map& map, const Table& table, const std::string& label, std::size_t threads)
      : map_(map),
        table_(table),
        labels_(map, table),
        placement_(
            place(map, table,
                  {.runners_up = false, .threads = threads, .distances = false, .places = true})),
        rows_(shown_rows()),
        sheet_(
            label.empty() ? "Every row on the map" : "Every row on the map, by " + printable(label),
            advice()),
        view_(LatticeView::with_margin(map.lattice, Sheet::corner, Sheet::room)) {
    view_.draw_ground(sheet_.svg());
    for (std::size_t unit = 0; unit < map.lattice.units(); ++unit) {
      view_.draw_tile(sheet_.svg(), unit, {.fill = "#f4f5f7"});
    }
    sheet_.picture_takes(view_.size());
  }

  void show(const std::string& label);
  void show_clusters();
  std::string document() const { return sheet_.document(); }

 private:
  std::vector<std::size_t> shown_rows() const;
  std::string advice() const;
  Pixel spot(std::size_t row) const;
  void draw(const std::vector<std::string>& colours,
            const std::function<std::size_t(std::size_t row)>& colour_of);
  void draw_clusters();
  void show_classes(const Classes& classes);
  void show_numbers(const Column& column);
  void write_names(const std::function<std::string(std::size_t)>& name_of_row,
                   const std::vector<Pixel>& numbers = {});

  const Map& map_;
  const Table& table_;
  RowLabels labels_;
  Placement placement_;
  std::vector<std::size_t> rows_;
  Sheet sheet_;
  LatticeView view_;
};

// In random order, so that no colour is always on top.
std::vector<std::size_t> RowDots::shown_rows() const {
  std::vector<std::size_t> rows = spread_ranks(table_.rows, most_dots);
  std::erase_if(rows, [&](std::size_t row) { return placement_.winners[row] == no_unit; });
  Random(0).shuffle(rows);
  return rows;
}

std::string RowDots::advice() const {
  std::string text = "Each dot is a row, and similar rows lie close together.";
  if (is_chain(map_.lattice.shape())) text += " The spread across the chain is random.";
  if (rows_.size() == table_.rows) return text;
  return text + fmt::format(" {} of {} are drawn.", short_number(static_cast<double>(rows_.size())),
                            counted_in_full(table_.rows, "row"));
}

Pixel RowDots::spot(std::size_t row) const {
  const std::size_t axes = map_.lattice.axes();
  Point place = {};
  std::copy_n(&placement_.places[row * axes], axes, place.begin());
  const double across = uniform_from(scrambled(row + 1)) - 0.5;
  Pixel at = view_.spot(placement_.winners[row], place, 0.8 * across);
  // A graph's longest links can reach beyond the margin.
  for (const std::size_t axis : {0U, 1U}) {
    at[axis] = std::clamp(at[axis], Sheet::corner[axis], Sheet::corner[axis] + view_.size()[axis]);
  }
  return at;
}

void RowDots::draw(const std::vector<std::string>& colours,
                   const std::function<std::size_t(std::size_t row)>& colour_of) {
  // Together the dots take about a third of the tiles.
  const double tiles_for_each =
      static_cast<double>(map_.lattice.units()) / static_cast<double>(rows_.size() + 1);
  const double radius = std::clamp(0.6 * view_.radius() * std::sqrt(tiles_for_each), 0.7, 4.0);
  if (rows_.size() <= most_dots_with_tips) {
    for (const std::size_t row : rows_) {
      sheet_.svg().circle(spot(row), radius,
                          {colours[colour_of(row)], "#444", 0.3, labels_.name(row)});
    }
    return;
  }
  // A path for each colour keeps the file small, and several rounds of them mix the colours.
  constexpr std::size_t round_rows = 2000;
  for (std::size_t first = 0; first < rows_.size(); first += round_rows) {
    std::vector<Strokes> dots(colours.size());
    for (std::size_t i = first; i < std::min(first + round_rows, rows_.size()); ++i) {
      dots[colour_of(rows_[i])].push_back({spot(rows_[i])});
    }
    for (std::size_t i = 0; i < dots.size(); ++i) {
      sheet_.svg().strokes({dots[i]}, {.stroke = colours[i], .stroke_width = 2 * radius});
    }
  }
}

void RowDots::draw_clusters() {
  if (map_.clusters.empty()) return draw({group_colour(0)}, [](std::size_t /*row*/) { return 0; });
  const std::vector<std::string> colours = cluster_colours(map_);
  draw(colours, [&](std::size_t row) { return map_.clusters[placement_.winners[row]]; });
  std::vector<std::size_t> sizes(colours.size());
  for (const Unit unit : placement_.winners) {
    if (unit != no_unit) ++sizes[map_.clusters[unit]];
  }
  sheet_.add_clusters(map_, 0, sizes);
}

void RowDots::show_clusters() {
  if (map_.clusters.empty() && !labels_.classes().empty()) {
    return show_classes(labels_.classes()[0]);
  }
  draw_clusters();
  constexpr double radius = 12;
  std::vector<std::vector<Pixel>> dots(map_.lattice.units());
  for (const std::size_t row : rows_) dots[placement_.winners[row]].push_back(spot(row));
  const auto hidden = [&](Unit unit, Pixel at) {
    const auto is_under = [&](Pixel dot) {
      return std::hypot(dot[0] - at[0], dot[1] - at[1]) < radius + 4;
    };
    auto count = std::ranges::count_if(dots[unit], is_under);
    for (const Unit other : map_.lattice.neighbours(unit)) {
      count += std::ranges::count_if(dots[other], is_under);
    }
    return static_cast<double>(count);
  };
  const std::vector<Pixel> numbers =
      draw_cluster_numbers_aside(sheet_.svg(), view_, map_, radius, hidden);
  if (labels_.has_names() && rows_.size() <= most_named_dots) {
    write_names([&](std::size_t row) { return labels_.name(row); }, numbers);
  }
}

// Each class is named on the unit that has most of it, so that no reader depends on its colour.
void RowDots::show_classes(const Classes& classes) {
  const std::size_t count = classes.names.size();
  std::vector<std::string> colours;
  std::vector<Swatch> swatches;
  for (std::size_t i = 0; i < count; ++i) {
    colours.push_back(group_colour(i));
    swatches.push_back({colours[i], printable(classes.names[i], most_letters_in_name)});
  }
  colours.emplace_back(unknown_colour);
  if (std::ranges::count(classes.of_row, Classes::none) > 0) {
    swatches.push_back({colours.back(), "unknown"});
  }
  draw(colours, [&](std::size_t row) { return std::min<std::size_t>(classes.of_row[row], count); });
  sheet_.add_swatches(printable(classes.column, 32), swatches);

  const Matrix<double> shared = classes.shared_with(placement_, map_.lattice.units());
  std::vector<double> most(count);
  std::vector<std::size_t> home(count);
  for (std::size_t unit = 0; unit < shared.rows(); ++unit) {
    const std::size_t kind = commonest_class(shared.row(unit));
    if (kind == Classes::none) continue;
    double around = shared(unit, kind);
    for (const Unit other : map_.lattice.neighbours(unit)) around += shared(other, kind);
    if (around > most[kind]) std::tie(most[kind], home[kind]) = std::pair(around, unit);
  }
  constexpr Lettering lettering = {.size = 11, .anchor = "middle", .bold = true};
  TakenSpace taken(Sheet::corner, view_.size());
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name = shortened(classes.names[i], 60);
    const Pixel half = {text_width(name, lettering) / 2 + 3, 8};
    const auto [x, y] = taken.within(view_.centre(home[i]), half);
    if (most[i] == 0 || !taken.take({x, y}, half)) continue;
    sheet_.svg().rectangle({x - half[0], y - 8}, {2 * half[0], 16}, {"#fff", colours[i], 1.5});
    sheet_.svg().text({x, y + 4}, name, lettering);
  }
}

// The scale goes by rank, so that a few extreme values do not take all of it.
void RowDots::show_numbers(const Column& column) {
  constexpr std::size_t steps = 32;
  const std::vector<double> values = numbers_of(table_, column);
  std::vector<double> sorted;
  for (const std::size_t row : rows_) {
    if (std::isfinite(values[row])) sorted.push_back(values[row]);
  }
  if (sorted.empty()) fail("{} has no value to show", quote(column.name));
  std::ranges::sort(sorted);
  const auto last = static_cast<double>(sorted.size() - 1);
  const auto colour_at = [](double share) { return heat(0.15 + 0.85 * share); };
  std::vector<std::string> colours(steps + 1, std::string(unknown_colour));
  for (std::size_t i = 0; i < steps; ++i) {
    colours[i] = colour_at(static_cast<double>(i) / (steps - 1));
  }
  draw(colours, [&](std::size_t row) {
    if (!std::isfinite(values[row])) return steps;
    const auto [low, high] = std::equal_range(sorted.begin(), sorted.end(), values[row]);
    const auto twice_rank = static_cast<std::size_t>(2 * (low - sorted.begin()) + (high - low));
    return steps * twice_rank / (2 * sorted.size());
  });
  sheet_.add_scale(printable(column.name, 32) + ", by rank", colour_at,
                   [&](double share) { return sorted[static_cast<std::size_t>(share * last)]; });
  if (sorted.size() < rows_.size()) sheet_.add_swatches("", {{colours.back(), "unknown"}});
}

// A name that would cover another, or one of a few dots, is left out.
void RowDots::write_names(const std::function<std::string(std::size_t)>& name_of_row,
                          const std::vector<Pixel>& numbers) {
  constexpr Lettering lettering = {.size = 9, .anchor = "middle", .has_halo = true};
  TakenSpace taken(Sheet::corner, view_.size());
  for (const Pixel& at : numbers) taken.reserve(at, {13, 13});
  for (std::size_t i = 0; rows_.size() <= most_named_dots && i < rows_.size(); ++i) {
    taken.reserve(spot(rows_[i]), {3, 3});
  }
  for (const std::size_t row : std::span(rows_).first(std::min(rows_.size(), most_named_dots))) {
    const std::string name = shortened(name_of_row(row), 40);
    const Pixel half = {text_width(name, lettering) / 2, lettering.size / 2};
    const Pixel dot = spot(row);
    for (const auto& [x, y] : {Pixel{0, -9}, {half[0] + 4, 0}, {-half[0] - 4, 0}, {0, 9}}) {
      const Pixel at = taken.within({dot[0] + x, dot[1] + y}, half);
      if (name.empty() || !taken.take(at, half)) continue;
      sheet_.svg().text({at[0], at[1] + 3}, name, lettering);
      break;
    }
  }
}

void RowDots::show(const std::string& label) {
  const std::size_t column = label_column(labels_, table_, label);
  const std::string& name = labels_.columns()[column];
  const auto classes = std::ranges::find(labels_.classes(), name, &Classes::column);
  if (classes != labels_.classes().end()) return show_classes(*classes);
  const Column& values = *std::ranges::find(table_.columns, name, &Column::name);
  if (values.is_numeric()) return show_numbers(values);
  draw_clusters();
  write_names([&](std::size_t row) { return std::string(labels_.cell(row, column)); });
}

}  // namespace

std::string embedding_svg(const Map& map, const Table& table, const std::string& label,
                          std::size_t threads) {
  RowDots dots(map, table, label, threads);
  label.empty() ? dots.show_clusters() : dots.show(label);
  return dots.document();
}

}  // namespace tessom
