#include "tessom/figure/svg.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tessom/core/text.h"

namespace tessom {
namespace {

std::string points_of(std::span<const Pixel> points) {
  std::string text;
  for (const auto& [x, y] : points) {
    text += fmt::format("{}{:.2f},{:.2f}", text.empty() ? "" : " ", x, y);
  }
  return text;
}

std::string path_of(const Strokes& strokes) {
  std::string path;
  for (const std::vector<Pixel>& line : strokes) {
    char command = 'M';
    for (const auto& [x, y] : line) {
      path += fmt::format("{}{:.1f} {:.1f}", std::exchange(command, 'L'), x, y);
    }
    if (line.size() == 1) path += "h.01";
  }
  return path;
}

}  // namespace

Strokes as_dots(std::span<const Pixel> centres) {
  Strokes dots;
  for (const Pixel& centre : centres) dots.push_back({centre});
  return dots;
}

void Svg::shape(std::string_view element, std::string_view geometry, const Paint& paint) {
  body_ += fmt::format(R"(<{} {} fill="{}")", element, geometry, paint.fill);
  if (paint.stroke != "none") {
    body_ += fmt::format(R"( stroke="{}" stroke-width="{:.2g}")", paint.stroke, paint.stroke_width);
  }
  if (paint.unit) body_ += fmt::format(R"( data-unit="{}")", *paint.unit);
  body_ += paint.tip.empty()
               ? "/>\n"
               : fmt::format("><title>{}</title></{}>\n", escaped(paint.tip), element);
}

void Svg::polygon(std::span<const Pixel> corners, const Paint& paint) {
  shape("polygon", fmt::format(R"(points="{}")", points_of(corners)), paint);
}

void Svg::area(std::span<const std::vector<Pixel>> rings, const Paint& paint) {
  std::string outline;
  for (const std::vector<Pixel>& ring : rings) outline += fmt::format("M{}Z", points_of(ring));
  shape("path", fmt::format(R"(d="{}" fill-rule="evenodd")", outline), paint);
}

void Svg::polyline(std::span<const Pixel> points, const Paint& paint) {
  shape("polyline", fmt::format(R"(points="{}")", points_of(points)), paint);
}

void Svg::rectangle(Pixel corner, Pixel size, const Paint& paint) {
  shape("rect",
        fmt::format(R"(x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}")", corner[0], corner[1],
                    size[0], size[1]),
        paint);
}

void Svg::circle(Pixel centre, double radius, const Paint& paint) {
  shape("circle",
        fmt::format(R"(cx="{:.2f}" cy="{:.2f}" r="{:.2f}")", centre[0], centre[1], radius), paint);
}

void Svg::text(Pixel at, std::string_view text, const Lettering& lettering) {
  body_ += fmt::format(
      R"(<text x="{:.2f}" y="{:.2f}" font-size="{:.3g}" text-anchor="{}"{}{}>{}</text>)", at[0],
      at[1], lettering.size, lettering.anchor, lettering.bold ? R"( font-weight="bold")" : "",
      lettering.colour.empty() ? "" : fmt::format(R"( fill="{}")", lettering.colour),
      escaped(text));
  body_ += '\n';
}

void Svg::strokes(const std::vector<Strokes>& frames, const Paint& paint, Motion motion) {
  constexpr std::size_t frames_held = 8;  // At the end, before it starts again.
  constexpr double seconds_per_frame = 0.2;
  std::vector<std::string> paths(frames.size());
  std::ranges::transform(frames, paths.begin(), path_of);
  if (paths.back().empty()) return;
  body_ += fmt::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="{:.2g}" stroke-linecap="round">)",
      paths.back(), paint.stroke, paint.stroke_width);
  if (paths.size() > 1) {
    const auto length = static_cast<double>(paths.size() - 1 + frames_held);
    std::string times;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      times += fmt::format("{:.4f};", static_cast<double>(i) / length);
    }
    body_ += fmt::format(
        R"(<animate attributeName="d" dur="{:.1f}s" repeatCount="indefinite" keyTimes="{}1" )"
        R"(calcMode="{}" values="{};{}"/>)",
        seconds_per_frame * length, times, motion == Motion::glides ? "linear" : "discrete",
        joined(paths, ";"), paths.back());
  }
  body_ += "</path>\n";
}

std::string Svg::element(Pixel size) const {
  return fmt::format(
      R"(<svg viewBox="0 0 {0:.0f} {1:.0f}" style="max-width:{2:.0f}px;margin:auto" )"
      R"(fill="#222" stroke-linejoin="round" aria-hidden="true">{3}</svg>)",
      size[0], size[1], 1.1 * size[0], body_);
}

std::string Svg::document(Pixel size, std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
      R"(viewBox="0 0 {0:.0f} {1:.0f}" font-family="sans-serif" fill="#222" stroke-linejoin="round">)"
      "\n<title>{2}</title>\n"
      R"(<rect width="100%" height="100%" fill="#fff"/>)"
      "\n{3}</svg>\n",
      size[0], size[1], escaped(title), body_);
}

std::string escaped(std::string_view text) {
  std::string result;
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto byte = static_cast<unsigned char>(text[0]);
    // XML cannot hold a control character, U+FFFE or U+FFFF, even escaped.
    if (text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) {
      text.remove_prefix(2);
    } else if (byte < 0x20 && byte != '\n') {
      result += ' ';
    } else if (std::string_view("<>&\"'").find(text[0]) != std::string_view::npos) {
      result += fmt::format("&#{};", byte);
    } else {
      result += text[0];
    }
  }
  return result;
}

std::string shortened(std::string_view text, std::size_t letters) {
  std::string whole = printable(text, SIZE_MAX);
  if (letters < 2 || printable(text, letters) == whole) return whole;
  const std::string cut = printable(text, letters - 1);
  return cut.substr(0, cut.size() - 3) + "…";
}

double text_width(std::string_view text, const Lettering& lettering) {
  const auto characters = std::ranges::count_if(
      text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; });
  return static_cast<double>(characters) * lettering.size * (lettering.bold ? 0.68 : 0.58);
}

}  // namespace tessom
