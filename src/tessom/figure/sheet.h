// The frame that figures share: a title and a line of advice above, and legends down the right.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/figure/svg.h"
#include "tessom/model/map.h"

namespace tessom {

inline constexpr std::size_t most_listed_clusters = 30;

struct Swatch {
  std::string colour;
  std::string text;
  bool is_line = false;
  std::string detail = {};  // In grey, under the text.
};

class Sheet {
 public:
  static constexpr Pixel corner = {24, 84};  // Of the picture.
  static constexpr Pixel room = {760, 680};

  Sheet(std::string title, std::string_view advice);

  Svg& svg() { return svg_; }

  // Legends follow one another to the right of the picture, so this comes before them.
  void picture_takes(Pixel size);
  Pixel legend_corner() const { return next_legend_; }
  void legend_takes(Pixel size);

  // `value_at` gives the value at a share of the bar, from 0 at its foot.
  void add_scale(std::string_view caption, std::string (*colour_at)(double),
                 const std::function<double(double)>& value_at);
  // The same with words, from the foot up.
  void add_worded_scale(std::string_view caption, std::string (*colour_at)(double),
                        const std::array<std::string, 3>& words);
  void add_swatches(std::string_view caption, const std::vector<Swatch>& swatches);
  // Their numbers, names and colours, if the map has any. `noun` is what the sizes count.
  void add_clusters(const Map& map, double paleness, const std::vector<std::size_t>& sizes = {},
                    std::string_view noun = "row");
  // The same under a small map of them, for a picture that shows only their borders.
  void add_cluster_key(const Map& map, double paleness = 0);

  std::string document() const;

 private:
  void reach(Pixel point);

  Svg svg_;
  std::string title_;
  Pixel next_legend_ = corner;
  Pixel size_ = {};
};

// About `digits` significant digits, with commas between thousands and no exponent in daily sizes.
std::string short_number(double value, int digits = 3);

// Enough digits to tell apart values that differ by `difference`, and three at least.
int digits_to_tell(double value, double difference);

// "1,204 rows"
std::string counted_in_full(std::size_t count, std::string_view noun);

// "12%", and "under 1%" for a share that would round to nothing.
std::string percent(double share);

// Where `value` lies from `least` to `greatest`, or 0 if they are the same.
double share_along(double value, double least, double greatest);

}  // namespace tessom
