#include "tessom/figure/svg.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/figure/figure_file.h"
#include "tessom/figure/raster.h"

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

std::string text_element(Pixel at, std::string_view content, const Lettering& lettering) {
  return fmt::format(
      R"(<text x="{:.2f}" y="{:.2f}" font-size="{:.3g}" text-anchor="{}"{}{}{}>{}</text>)"
      "\n",
      at[0], at[1], lettering.size, lettering.anchor,
      lettering.bold ? R"( font-weight="bold")" : "",
      lettering.colour.empty() ? "" : fmt::format(R"( fill="{}")", lettering.colour),
      lettering.has_halo ? R"( stroke="#fff" stroke-width="3" paint-order="stroke")" : "", content);
}

std::string document_of(Pixel size, std::string_view title, std::string_view body) {
  constexpr Pixel at = {24, 34};
  Lettering heading = {.size = 17, .bold = true};
  // A long title shrinks a little before it widens the page.
  heading.size =
      std::clamp(17 * (size[0] - 2 * at[0]) / (text_width(title, heading) + 1), 14.0, 17.0);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
      R"(viewBox="0 0 {0:.0f} {1:.0f}" font-family="sans-serif" fill="#222" stroke-linejoin="round">)"
      "\n<title>{2}</title>\n"
      R"(<rect width="100%" height="100%" fill="#fff"/>)"
      "\n{3}{4}</svg>\n",
      std::max(size[0], 2 * at[0] + text_width(title, heading)), size[1], escaped(title),
      text_element(at, escaped(title), heading), body);
}

bool starts_letter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

// From U+3000 on: the scripts of East Asia, and emoji.
bool starts_wide_letter(char byte) {
  return static_cast<unsigned char>(byte) >= 0xE3U;
}

// In sizes of type, as in DejaVu Sans, which is among the widest of the usual fonts.
double letter_width(char first_byte) {
  const auto is_among = [&](std::string_view letters) {
    return letters.find(first_byte) != std::string_view::npos;
  };
  if (starts_wide_letter(first_byte) || is_among("mMW%@")) return 1;
  if (is_among(" iljIJ.,:;'!|/")) return 0.31;
  if (is_among("ftr-()[]")) return 0.4;
  if (is_among("w=+&<>#")) return 0.83;
  if (is_among("csz_")) return 0.53;
  return first_byte >= 'A' && first_byte <= 'Z' ? 0.71 : 0.635;
}

// How much of the text goes on its first line.
std::size_t first_line_size(std::string_view text, double width, const Lettering& lettering,
                            Words words) {
  std::size_t last_break = 0;
  double taken = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!starts_letter(text[i])) continue;
    const bool follows_mark =
        i > 0 && std::string_view(" _=-/").find(text[i - 1]) != std::string::npos;
    // A break between words is better than one within a word.
    const auto parts_words = [&](std::size_t at) {
      return at > 0 && (text[at - 1] == ' ' || text[at - 1] == '=');
    };
    const bool is_better = parts_words(i) || !parts_words(last_break);
    if (text[i] != ' ' && ((follows_mark && is_better) || starts_wide_letter(text[i]))) {
      last_break = i;
    }
    if (text[i] != ' ') taken += text_width(text.substr(i, 1), lettering);
    if (taken > width && last_break > 0) return last_break;
    if (taken > width && i > 0 && text[i] != ' ' && words == Words::may_split) return i;
    if (text[i] == ' ') taken += text_width(" ", lettering);
  }
  return text.size();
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

void Svg::image(Pixel corner, Pixel size, const Raster& raster) {
  body_ += fmt::format(
      R"(<image x="{:g}" y="{:g}" width="{:g}" height="{:g}" preserveAspectRatio="none"{} )"
      R"(href="{}"/>)"
      "\n",
      corner[0], corner[1], size[0], size[1],
      raster.is_blocky ? R"( style="image-rendering:pixelated")" : "", data_uri_of(raster));
}

void Svg::text(Pixel at, std::string_view text, const Lettering& lettering) {
  body_ += text_element(at, escaped(text), lettering);
}

double Svg::text_lines(Pixel at, const std::vector<std::string>& lines,
                       const Lettering& lettering) {
  std::string spans;
  double y = at[1];
  for (const std::string& line : lines) {
    spans += fmt::format(R"(<tspan x="{:.2f}" y="{:.2f}">{}</tspan>)", at[0], y, escaped(line));
    y += line_spacing * lettering.size;
  }
  body_ += text_element(at, lines.size() == 1 ? escaped(lines[0]) : spans, lettering);
  return y;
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
  return document_of(size, title, body_);
}

std::string with_title(std::string_view svg, std::string_view title) {
  constexpr std::size_t longest_title = 200;
  constexpr std::string_view heading_end = "</text>\n";
  const std::size_t heading = svg.find(heading_end);
  const std::size_t box = svg.find("viewBox=\"");
  const std::size_t end = svg.rfind("</svg>");
  if (box > heading || heading >= end || end == std::string_view::npos) {
    fail("this is not one of tessom's figures");
  }
  const std::vector<std::string> sides = split(svg.substr(box, svg.find('"', box + 9) - box), ' ');
  const auto side = [&](std::size_t i) { return parse_number(sides.at(i)).value_or(0); };
  const std::size_t start = heading + heading_end.size();
  return document_of({side(2), side(3)}, printable(title, longest_title),
                     svg.substr(start, end - start));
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
  double width = 0;
  for (const char byte : text) width += starts_letter(byte) ? letter_width(byte) : 0;
  return width * lettering.size * (lettering.bold ? 1.13 : 1);
}

std::vector<std::string> wrapped_lines(std::string_view text, double width,
                                       const Lettering& lettering, Words words) {
  std::vector<std::string> lines;
  while (!text.empty() || lines.empty()) {
    lines.emplace_back(text.substr(0, first_line_size(text, width, lettering, words)));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::vector<std::string> wrapped_names(std::string_view text, double width,
                                       const Lettering& lettering) {
  std::vector<std::string> lines;
  while (!text.empty() || lines.empty()) {
    const std::size_t comma = text_width(text, lettering) > width ? text.find(", ") : text.size();
    const std::string_view part = text.substr(0, std::min(comma, text.size()) + 2);
    for (const std::string& line : wrapped_lines(part, width, lettering)) lines.push_back(line);
    text.remove_prefix(part.size());
  }
  return lines;
}

}  // namespace tessom
