// An SVG picture, built up shape by shape. All text passes through one escape. A new element or
// attribute must also be taught to modules/renderer.cpp, which makes PNG and PDF of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tessom {

using Pixel = std::array<double, 2>;

struct Paint {
  std::string fill = "none";
  std::string stroke = "none";
  double stroke_width = 1;
  std::string tip = {};                  // Shown under the pointer.
  std::optional<std::size_t> unit = {};  // That the shape stands for, for a page's script.
};

struct Lettering {
  double size = 13;
  std::string_view anchor = "start";
  bool bold = false;
  std::string_view colour = {};
  bool has_halo = false;  // A white edge, for text over lines.
};

inline constexpr double line_spacing = 1.12;  // In sizes of type.
inline constexpr std::size_t most_letters_in_name = 120;

// Lines with round ends. One of a single point is a dot.
using Strokes = std::vector<std::vector<Pixel>>;
Strokes as_dots(std::span<const Pixel> centres);

// A straight glide from frame to frame could cross a region.
enum class Motion : std::uint8_t { glides, jumps };

struct Raster;

class Svg {
 public:
  void polygon(std::span<const Pixel> corners, const Paint& paint);
  void area(std::span<const std::vector<Pixel>> rings, const Paint& paint);  // With holes.
  void polyline(std::span<const Pixel> points, const Paint& paint);
  void rectangle(Pixel corner, Pixel size, const Paint& paint);
  void circle(Pixel centre, double radius, const Paint& paint);
  void image(Pixel corner, Pixel size, const Raster& raster);
  void text(Pixel at, std::string_view text, const Lettering& lettering = {});
  // The first line stands at `at`. Returns where a further one would stand.
  double text_lines(Pixel at, const std::vector<std::string>& lines, const Lettering& lettering);

  // Several frames play in a loop, and the last is what a still viewer shows.
  void strokes(const std::vector<Strokes>& frames, const Paint& paint,
               Motion motion = Motion::glides);

  // The title is also written at the top.
  std::string document(Pixel size, std::string_view title) const;

  // To stand inside an HTML page, which sets its size.
  std::string element(Pixel size) const;

 private:
  void shape(std::string_view element, std::string_view geometry, const Paint& paint);

  std::string body_;
};

// Safe in XML and HTML, in an element or in quotes.
std::string escaped(std::string_view text);

// At most `letters` long, with an ellipsis if it was cut.
std::string shortened(std::string_view text, std::size_t letters);

// A generous guess, since the reader's fonts are not known.
double text_width(std::string_view text, const Lettering& lettering = {});

// What becomes of a word that is wider than a line.
enum class Words : bool { stay_whole, may_split };

// Lines break after a space or a joining mark. End to end, they are the text.
std::vector<std::string> wrapped_lines(std::string_view text, double width,
                                       const Lettering& lettering, Words words = Words::may_split);

// The same for a list such as "high income, low age", which breaks after its commas if it must
// break.
std::vector<std::string> wrapped_names(std::string_view text, double width,
                                       const Lettering& lettering);

}  // namespace tessom
