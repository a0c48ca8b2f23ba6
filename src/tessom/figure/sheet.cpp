#include "tessom/figure/sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/figure/colours.h"

namespace tessom {
namespace {

constexpr double sheet_margin = 24;
constexpr Lettering legend_lettering = {12};

std::string with_commas(std::string digits) {
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > sign + 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

}  // namespace

Sheet::Sheet(std::string title, std::string_view advice) : title_(std::move(title)) {
  const Lettering heading = {.size = 17, .bold = true};
  svg_.text({sheet_margin, 34}, title_, heading);
  svg_.text({sheet_margin, 54}, advice);
  reach({sheet_margin + std::max(text_width(title_, heading), text_width(advice)), corner[1]});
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
  for (const double share : {0.0, 0.5, 1.0}) {
    svg_.text({left + bar[0] + 6, top + 31 + (bar[1] - 9) * (1 - share)},
              short_number(value_at(share)), legend_lettering);
  }
  legend_takes({std::max(text_width(caption, legend_lettering), 90.0), 22 + bar[1]});
}

void Sheet::add_swatches(std::string_view caption, const std::vector<Swatch>& swatches) {
  const auto [left, top] = next_legend_;
  svg_.text({left, top + 10}, caption, legend_lettering);
  Pixel size = {text_width(caption, legend_lettering), 12};
  for (const Swatch& swatch : swatches) {
    size = {std::max(size[0], 20 + text_width(swatch.text, legend_lettering)), size[1] + 20};
    if (swatch.is_line) {
      svg_.rectangle({left, top + size[1] - 7}, {14, 2}, {swatch.colour});
    } else {
      svg_.rectangle({left, top + size[1] - 13}, {14, 14}, {swatch.colour, "#999", 0.5});
    }
    svg_.text({left + 20, top + size[1] - 2}, swatch.text, legend_lettering);
  }
  legend_takes(size);
}

void Sheet::add_pale_clusters(std::size_t count) {
  std::vector<Swatch> swatches(std::min(count, most_listed_clusters));
  for (std::size_t i = 0; i < swatches.size(); ++i) {
    swatches[i] = {pale_colour(i), std::to_string(i)};
  }
  if (!swatches.empty()) add_swatches("Cluster", swatches);
}

void Sheet::add_cluster_sizes(const std::vector<std::size_t>& sizes, std::string_view noun) {
  std::vector<Swatch> swatches(std::min(sizes.size(), most_listed_clusters));
  for (std::size_t i = 0; i < swatches.size(); ++i) {
    swatches[i] = {group_colour(i), fmt::format("{}: {}", i, counted_in_full(sizes[i], noun))};
  }
  add_swatches(swatches.size() < sizes.size() ? "The largest clusters" : "Cluster", swatches);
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
