#include "tessom/figure/training_figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/figure/axes.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/replay.h"
#include "tessom/figure/sheet.h"
#include "tessom/model/placement.h"
#include "tessom/search/errors.h"

namespace tessom {
namespace {

constexpr std::size_t most_error_stages = 50;
constexpr Pixel error_panel = {640, 200};

struct ErrorsAt {
  double time = 0;
  Errors errors;
};

void draw_error_panel(Svg& svg, double top, const std::vector<ErrorsAt>& history,
                      double Errors::*error, const std::string& name, const std::string& clock) {
  double greatest = 0;
  for (const ErrorsAt& each : history) greatest = std::max(greatest, each.errors.*error);
  const Axes axes({clock, 0, history.back().time}, {name, 0, greatest > 0 ? 1.08 * greatest : 1},
                  {Sheet::corner[0] + Axes::before[0], top}, error_panel);
  axes.draw(svg);
  const std::string colour(class_colours.back());
  std::vector<Pixel> line;
  line.reserve(history.size());
  for (const ErrorsAt& each : history) line.push_back(axes.pixel(each.time, each.errors.*error));
  svg.polyline(line, {.stroke = colour, .stroke_width = 2});
  for (std::size_t i = 0; i < line.size(); ++i) {
    svg.circle(line[i], 2.8,
               {.fill = colour,
                .tip = fmt::format("{} {:.10g}: {} {:.6g}", clock, history[i].time, name,
                                   history[i].errors.*error)});
  }
  svg.text({line.back()[0] + 8, line.back()[1] + 4}, short_number(history.back().errors.*error),
           {.size = 12, .bold = true});
}

}  // namespace

std::string training_svg(const Map& map, const Table& table, std::vector<std::string>& notes,
                         std::size_t threads) {
  const Prepared rows = prepare(map, table, threads);
  const auto errors_on_rows = [&](const Map& some) {
    return errors_of(some.lattice, place(some, rows, {.threads = threads}));
  };
  std::vector<ErrorsAt> history;
  const auto keep = [&](double time, const Map& so_far) {
    if (time == 0) history.clear();
    history.push_back({time, errors_on_rows(so_far)});
  };
  replay(map, table, most_error_stages, keep, threads);
  const double own = errors_on_rows(map).quantization_error;
  if (std::abs(history.back().errors.quantization_error - own) > 0.02 * own) {
    notes.push_back(fmt::format(
        "the model's own quantization error on these rows is {:.4g}, so they are not those that "
        "it was trained on; the figure shows the same training on these rows",
        own));
  }

  Sheet sheet("How the errors changed during training",
              "The map comes nearer to the rows as its neighbourhood narrows.");
  const std::string clock = map.training.steps ? "step" : "epoch";
  const double step = error_panel[1] + Axes::after[1] + 32;
  draw_error_panel(sheet.svg(), Sheet::corner[1] + 8, history, &Errors::quantization_error,
                   "quantization error", clock);
  draw_error_panel(sheet.svg(), Sheet::corner[1] + 8 + step, history, &Errors::topographic_error,
                   "topographic error", clock);
  sheet.picture_takes({Axes::before[0] + error_panel[0] + 56, 2 * step - 24});
  return sheet.document();
}

}  // namespace tessom
