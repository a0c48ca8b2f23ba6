#include "tessom/figure/axes.h"

#include <algorithm>
#include <cmath>

#include "tessom/figure/sheet.h"

namespace tessom {
namespace {

std::vector<double> marks_of(const Axis& axis, double pixels) {
  const double least = axis.to_marks(axis.least);
  const double greatest = axis.to_marks(axis.greatest);
  if (!std::isfinite(greatest - least)) return {};
  if (!axis.is_logarithmic || greatest < 5 * least) return round_marks(least, greatest, pixels);
  std::vector<double> marks;
  double last = HUGE_VAL;
  const bool is_short = greatest < 100 * least;  // Then 2 and 5 are marked too.
  // From the greatest mark down to 0, and on through the negative ones.
  for (int place = 1803; place >= -1803; place -= is_short ? 1 : 3) {
    const int step = std::max(std::abs(place) - 3, 0);
    const int power = step / 3 - 300;
    const double size =
        std::array{1, 2, 5}.at(static_cast<std::size_t>(step % 3)) * std::pow(10, power);
    const double mark = std::abs(place) < 3 ? 0 : std::copysign(size, place);
    const double from_zero = std::abs(axis.from_marks(mark) - axis.from_marks(0));
    const bool hides_zero =
        least <= 0 && mark != 0 && pixels * from_zero < 50 * (axis.greatest - axis.least);
    if (hides_zero) continue;
    const double at = pixels * share_along(axis.from_marks(mark), axis.least, axis.greatest);
    if (mark < least || mark > greatest || last - at < 50) continue;
    marks.push_back(mark);
    last = at;
  }
  return marks.size() > 1 ? marks : round_marks(least, greatest, pixels);
}

}  // namespace

std::vector<double> round_marks(double least, double greatest, double pixels) {
  const double rough = (greatest - least) / std::max(pixels / 110, 2.0);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double finer = rough < 3.5 * power ? 2 : 5;
  const double step = power * (rough < 1.5 * power ? 1 : finer);
  std::vector<double> marks;
  for (int i = 0; i < 20; ++i) {
    const double mark = (std::ceil(least / step) + i) * step;
    if (mark <= greatest) marks.push_back(mark);
  }
  return marks;
}

Axes::Axes(Axis x, Axis y, Pixel corner, Pixel size)
    : x_(std::move(x)), y_(std::move(y)), corner_(corner), size_(size) {}

Pixel Axes::pixel(double x, double y) const {
  return {corner_[0] + size_[0] * share_along(x, x_.least, x_.greatest),
          corner_[1] + size_[1] * (1 - share_along(y, y_.least, y_.greatest))};
}

void Axes::draw(Svg& svg) const {
  const Paint ink = {.stroke = "#555"};
  svg.rectangle(corner_, size_, ink);
  for (const double mark : marks_of(x_, size_[0])) {
    const Pixel at = pixel(x_.from_marks(mark), y_.least);
    svg.polyline(std::array{at, Pixel{at[0], at[1] + 4}}, ink);
    svg.text({at[0], at[1] + 17}, short_number(mark, 10), {11, "middle"});
  }
  for (const double mark : marks_of(y_, size_[1])) {
    const Pixel at = pixel(x_.least, y_.from_marks(mark));
    svg.polyline(std::array{at, Pixel{at[0] - 4, at[1]}}, ink);
    svg.text({at[0] - 7, at[1] + 4}, short_number(mark, 10), {11, "end"});
  }
  svg.text({corner_[0] + size_[0] / 2, corner_[1] + size_[1] + 36}, x_.name, {12, "middle"});
  svg.text({corner_[0], corner_[1] - 7}, y_.name, {12});
}

}  // namespace tessom
