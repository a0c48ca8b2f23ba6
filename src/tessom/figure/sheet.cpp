#include "tessom/figure/sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "tessom/cluster/names.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"

namespace tessom {
namespace {

constexpr double sheet_margin = 24;
constexpr Lettering legend_lettering = {12};
constexpr double widest_legend_text = 230;

std::string with_commas(std::string digits) {
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > sign + 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

}  // namespace

Sheet::Sheet(std::string title, std::string_view advice) : title_(std::move(title)) {
  if (!advice.empty()) svg_.text({sheet_margin, 54}, advice);
  reach({sheet_margin + text_width(advice), corner[1]});
}

void Sheet::reach(Pixel point) {
  size_ = {std::max(size_[0], point[0]), std::max(size_[1], point[1])};
}

void Sheet::picture_takes(Pixel size) {
  reach({corner[0] + size[0], corner[1] + size[1]});
  next_legend_[0] = corner[0] + size[0] + sheet_margin;
}

void Sheet::legend_takes(Pixel size) {
  reach({next_legend_[0] + size[0], next_legend_[1] + size[1]});
  next_legend_[1] += size[1] + 16;
}

void Sheet::add_scale(std::string_view caption, std::string (*colour_at)(double),
                      const std::function<double(double)>& value_at) {
  add_worded_scale(
      caption, colour_at,
      {short_number(value_at(0)), short_number(value_at(0.5)), short_number(value_at(1))});
}

void Sheet::add_worded_scale(std::string_view caption, std::string (*colour_at)(double),
                             const std::array<std::string, 3>& words) {
  constexpr Pixel bar = {16, 144};
  constexpr int steps = 48;
  const auto [left, top] = next_legend_;
  svg_.text({left, top + 10}, caption, legend_lettering);
  for (int step = 0; step < steps; ++step) {
    // Each band runs to the foot of the bar, so that no seam shows.
    const double y = bar[1] * step / steps;
    svg_.rectangle({left, top + 22 + y}, {bar[0], bar[1] - y},
                   {colour_at(1 - step / (steps - 1.0))});
  }
  double width = text_width(caption, legend_lettering);
  for (double share = 0; const std::string& word : words) {
    svg_.text({left + bar[0] + 6, top + 31 + (bar[1] - 9) * (1 - share)}, word, legend_lettering);
    width = std::max(width, bar[0] + 6 + text_width(word, legend_lettering));
    share += 0.5;
  }
  legend_takes({width, 22 + bar[1]});
}

void Sheet::add_swatches(std::string_view caption, const std::vector<Swatch>& swatches) {
  constexpr Lettering detail_lettering = {.size = 11, .colour = "#666"};
  const auto [left, top] = next_legend_;
  svg_.text({left, top + 10}, caption, legend_lettering);
  double width = text_width(caption, legend_lettering);
  double y = top + 30;
  for (const Swatch& swatch : swatches) {
    if (swatch.is_line) {
      svg_.rectangle({left, y - 5}, {14, 2}, {swatch.colour});
    } else {
      svg_.rectangle({left, y - 11}, {14, 14}, {swatch.colour, "#999", 0.5});
    }
    const auto lines = wrapped_names(swatch.text, widest_legend_text, legend_lettering);
    for (const std::string& line : lines) {
      width = std::max(width, 20 + text_width(line, legend_lettering));
    }
    y = svg_.text_lines({left + 20, y}, lines, legend_lettering);
    if (!swatch.detail.empty()) {
      y = svg_.text_lines({left + 20, y}, {swatch.detail}, detail_lettering);
    }
    width = std::max(width, 20 + text_width(swatch.detail, detail_lettering));
    y += 7;
  }
  legend_takes({width, y - 18 - top});
}

void Sheet::add_clusters(const Map& map, double paleness, const std::vector<std::size_t>& sizes,
                         std::string_view noun) {
  if (map.clusters.empty()) return;
  const std::vector<std::string> names = names_of_clusters(map);
  const std::vector<std::string> colours = cluster_colours(map, paleness);
  const auto total = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
  std::vector<Swatch> swatches(std::min(names.size(), most_listed_clusters));
  for (std::size_t i = 0; i < swatches.size(); ++i) {
    swatches[i] = {colours[i], fmt::format("{}: {}", i, names[i])};
    if (total == 0) continue;
    swatches[i].detail = fmt::format("{}, {}", counted_in_full(sizes[i], noun),
                                     percent(static_cast<double>(sizes[i]) / total));
  }
  // A long list goes on in further columns, so that the page stays wider than it is tall.
  const std::size_t in_column = total > 0 ? 10 : 15;
  std::string caption = swatches.size() < names.size() ? "The largest clusters" : "Cluster";
  const Pixel start = next_legend_;
  for (std::size_t first = 0; first < swatches.size(); first += in_column) {
    if (first > 0) next_legend_ = {size_[0] + 16, start[1]};
    const auto some =
        std::span(swatches).subspan(first, std::min(in_column, swatches.size() - first));
    add_swatches(std::exchange(caption, ""), {some.begin(), some.end()});
  }
}

void Sheet::add_cluster_key(const Map& map, double paleness) {
  if (cluster_count(map.clusters) < 2) return;
  const LatticeView view(map.lattice, {next_legend_[0], next_legend_[1] + 16}, {200, 170});
  draw_cluster_tiles(svg_, view, map, paleness);
  draw_cluster_numbers(svg_, view, map, 8);
  legend_takes({view.size()[0], view.size()[1] + 14});
  add_clusters(map, paleness);
}

std::string Sheet::document() const {
  return svg_.document({size_[0] + sheet_margin, size_[1] + sheet_margin}, title_);
}

std::string short_number(double value, int digits) {
  if (std::isnan(value)) return "unknown";
  const double size = std::abs(value);
  if (size == 0) return "0";
  if (size < 1e-4 || size >= 1e15) return fmt::format("{:.{}g}", value, digits);
  const int decimals = std::max(digits - 1 - static_cast<int>(std::floor(std::log10(size))), 0);
  std::string text = fmt::format("{:.{}f}", value, decimals);
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return size < 10'000 ? text : with_commas(text);  // So that a year reads as one.
}

int digits_to_tell(double value, double difference) {
  const double ratio = std::abs(value / difference);
  if (!std::isfinite(ratio) || ratio < 1) return 3;
  return std::clamp(static_cast<int>(std::log10(ratio)) + 2, 3, 12);
}

std::string counted_in_full(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(std::to_string(count)), noun, count == 1 ? "" : "s");
}

std::string percent(double share) {
  if (share > 0 && share < 0.005) return "under 1%";
  return fmt::format("{:.0f}%", share < 1 - 1e-9 ? std::min(100 * share, 99.0) : 100);
}

double share_along(double value, double least, double greatest) {
  return greatest > least ? (value - least) / (greatest - least) : 0;
}

}  // namespace tessom
