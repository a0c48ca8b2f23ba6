#include "tessom/figure/colour_bands.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/figure/colours.h"
#include "tessom/figure/sheet.h"

namespace tessom {
namespace {

constexpr double most_bands = 20;

std::string darkened(const std::string& colour) {
  const unsigned long rgb = std::stoul(colour.substr(1), nullptr, 16);
  const auto channel = [rgb](unsigned shift) { return (rgb >> shift & 0xFFU) * 5 / 8; };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(16), channel(8), channel(0));
}

}  // namespace

ColourBands::ColourBands(std::span<const double> values, bool are_anomalies) {
  std::vector<double> known;
  std::ranges::copy_if(values, std::back_inserter(known),
                       [](double x) { return std::abs(x) < 1e100; });
  if (known.empty()) known.push_back(0);
  const auto ranked = [&](std::size_t rank) {
    std::nth_element(known.begin(), known.begin() + static_cast<std::ptrdiff_t>(rank), known.end());
    return known[rank];
  };
  const std::size_t extreme = known.size() / 400;
  double least = ranked(extreme);
  double greatest = ranked(known.size() - 1 - extreme);
  if (least == greatest) {
    least = ranked(0);
    greatest = ranked(known.size() - 1);
  }
  const double size = std::max({std::abs(least), std::abs(greatest), 1e-30});
  const bool has_signs = are_anomalies || std::min(-least, greatest) > 0.02 * size;
  if (has_signs) least = -(greatest = size);
  const double finest = std::max(greatest - least, 1e-6 * size) / most_bands;
  const double power = std::pow(10, std::floor(std::log10(finest)));
  for (const double round : {10.0, 5.0, 2.5, 2.0, 1.0}) {
    if (round * power >= finest) step_ = round * power;
  }
  first_ = std::floor(least / step_);
  const double count = std::max(std::ceil(greatest / step_) - first_, 1.0);
  // An amount such as rain grows from nothing. A level such as pressure is high or low.
  const bool is_amount = !has_signs && least < greatest / 2;
  const double middle = has_signs ? count / 2 : steps_of(ranked(known.size() / 2));
  const double reach = std::max({middle, count - middle, 1.5}) - 0.5;
  has_lower_ = steps_of(ranked(0)) < 0;
  has_higher_ = steps_of(ranked(known.size() - 1)) > count;
  for (std::size_t band = 0; band < static_cast<std::size_t>(count); ++band) {
    const double centre = static_cast<double>(band) + 0.5;
    colours_.push_back(is_amount ? heat(0.85 * centre / count)
                                 : diverging(0.5 + (centre - middle) / reach / 2));
  }
}

Raster ColourBands::raster_of(const Matrix<float>& steps, bool has_lines) const {
  const auto count = static_cast<std::uint8_t>(colours_.size());
  Raster raster = {{steps.rows(), steps.columns()}, colours_};
  raster.palette.emplace_back("#d9d6cf");
  std::ranges::transform(steps.values(), raster.pixels.values().begin(), [count](float value) {
    const auto last = static_cast<float>(count - 1);
    return std::isnan(value) ? count : static_cast<std::uint8_t>(std::clamp(value, 0.0F, last));
  });
  if (!has_lines) return raster;
  for (const std::string& colour : colours_) raster.palette.push_back(darkened(colour));
  Matrix<std::uint8_t>& pixels = raster.pixels;
  for (std::size_t y = 0; y + 1 < pixels.rows(); ++y) {
    std::uint8_t* const own = pixels.row(y).data();
    const std::uint8_t* const below = pixels.row(y + 1).data();
    for (std::size_t x = 0; x + 1 < pixels.columns(); ++x) {
      if (own[x] == own[x + 1] && own[x] == below[x]) continue;
      const std::uint8_t highest = std::max({own[x], own[x + 1], below[x]});
      if (highest < count) own[x] = static_cast<std::uint8_t>(count + 1 + highest);
    }
  }
  return raster;
}

double ColourBands::draw_bar(Svg& svg, Pixel corner, double height, std::string_view units) const {
  constexpr Lettering lettering = {11};
  constexpr double breadth = 14;
  const auto [left, top] = corner;
  const double each = height / static_cast<double>(colours_.size());
  svg.text({left, top - 16}, units, lettering);
  const auto draw_tip = [&](double y, double way, const std::string& colour) {
    const std::array<Pixel, 3> tip = {
        {{corner[0], y}, {corner[0] + breadth, y}, {corner[0] + breadth / 2, y + 10 * way}}};
    svg.polygon(tip, {colour, "#777", 0.4});
  };
  if (has_higher_) draw_tip(top, -1, colours_.back());
  if (has_lower_) draw_tip(top + height, 1, colours_.front());
  double width = text_width(units, lettering);
  const double every = each < 20 ? 2 : 1;
  for (std::size_t band = 0; band <= colours_.size(); ++band) {
    const double y = top + height - each * static_cast<double>(band);
    if (band < colours_.size()) {
      svg.rectangle({left, y - each}, {breadth, each}, {colours_[band], "#777", 0.4});
    }
    const double steps = first_ + static_cast<double>(band);
    if (std::fmod(steps, every) != 0) continue;
    const std::string text = short_number(steps * step_, digits_to_tell(steps * step_, step_) + 1);
    svg.text({left + breadth + 5, y + 4}, text, lettering);
    width = std::max(width, breadth + 5 + text_width(text, lettering));
  }
  return width;
}

}  // namespace tessom
