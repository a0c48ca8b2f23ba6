#include "tessom/figure/tradeoff_figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tessom/core/text.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/svg.h"

namespace tessom {
namespace {

constexpr Pixel tradeoff_corner = {72, 108};
constexpr Pixel tradeoff_size = {660, 420};

struct FoldMean {
  double mean = 0;
  double error = 0;
};

// An easy or a hard fold moves every candidate alike, so it is taken out of the standard errors
// (Cousineau 2005, with Morey's factor). They allow for shared rows (Nadeau and Bengio 2003).
std::vector<FoldMean> fold_means(const Comparison& comparison, const auto& values_of) {
  const std::vector<CandidateResult>& results = comparison.results;
  std::vector<FoldMean> means;
  for (const CandidateResult& each : results) {
    std::vector<double> own = values_of(each);
    const auto count =
        static_cast<double>(std::ranges::count(results, each.space, &CandidateResult::space));
    std::vector<double> common(own.size());
    for (const CandidateResult& other : results) {
      if (count == 1 || other.space != each.space) continue;
      const std::vector<double> theirs = values_of(other);
      for (std::size_t i = 0; i < own.size(); ++i) common[i] += theirs[i] / count;
    }
    const double mean = mean_of_folds(own);
    std::ranges::transform(own, common, own.begin(), std::minus());
    const double centre = mean_of_folds(own);
    for (double& value : own) value = (value - centre) * (value - centre);
    const auto trials = static_cast<double>(own.size());
    const double variance = mean_of_folds(own) / (trials - 1) *
                            (1 + trials / static_cast<double>(comparison.folds - 1)) *
                            (count > 1 ? count / (count - 1) : 1);
    means.push_back(std::isnan(variance) ? FoldMean() : FoldMean{mean, std::sqrt(variance)});
  }
  return means;
}

class TradeoffAxis {
 public:
  TradeoffAxis(const std::vector<FoldMean>& means, double from, double length)
      : from_(from), length_(length) {
    for (const auto& [mean, error] : means) {
      least_ = std::min(least_, mean - error);
      greatest_ = std::max(greatest_, mean + error);
    }
    const double room = std::max({0.12 * (greatest_ - least_), 1e-3 * std::abs(greatest_), 1e-30});
    least_ -= room;
    greatest_ += room;
  }

  double operator()(double value) const {
    return from_ + length_ * (value - least_) / (greatest_ - least_);
  }

  // At 1, 2 or 5 times a power of ten.
  std::vector<double> ticks() const {
    const double rough = (greatest_ - least_) / 8;
    double step = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {2.0, 2.5, 2.0}) step *= step < rough ? factor : 1;
    std::vector<double> values;
    for (auto i = std::llround(std::ceil(least_ / step)); static_cast<double>(i) * step < greatest_;
         ++i) {
      values.push_back(static_cast<double>(i) * step);
    }
    return values;
  }

 private:
  double from_;
  double length_;
  double least_ = HUGE_VAL;
  double greatest_ = -HUGE_VAL;
};

void draw_tradeoff_frame(Svg& svg, const TradeoffAxis& x, const TradeoffAxis& y) {
  const auto [left, upper] = tradeoff_corner;
  const double right = left + tradeoff_size[0];
  const double lower = upper + tradeoff_size[1];
  for (const double tick : x.ticks()) {
    svg.polyline(std::array<Pixel, 2>{{{x(tick), upper}, {x(tick), lower}}}, {.stroke = "#eee"});
    svg.text({x(tick), lower + 18}, fmt::format("{:.6g}", tick), {12, "middle"});
  }
  for (const double tick : y.ticks()) {
    svg.polyline(std::array<Pixel, 2>{{{left, y(tick)}, {right, y(tick)}}}, {.stroke = "#eee"});
    svg.text({left - 8, y(tick) + 4}, fmt::format("{:.6g}", tick), {12, "end"});
  }
  svg.rectangle(tradeoff_corner, tradeoff_size, {.stroke = "#aaa"});
  svg.text({24, upper - 10}, "The lower of trustworthiness and continuity");
  svg.text({(left + right) / 2, lower + 42}, "Mean squared error on held-out rows", {13, "middle"});
}

struct LabelBox {
  Pixel centre;
  Pixel half;
};

// The nearest place about `dot` that is inside the frame and clear of all that is `taken`.
LabelBox place_label(Pixel dot, Pixel half, const std::vector<LabelBox>& taken) {
  const auto overlaps = [](const LabelBox& a, const LabelBox& b) {
    return std::abs(a.centre[0] - b.centre[0]) < a.half[0] + b.half[0] &&
           std::abs(a.centre[1] - b.centre[1]) < a.half[1] + b.half[1];
  };
  for (int attempt = 0; attempt < 160; ++attempt) {
    const double angle =
        std::numbers::pi * (attempt % 8 < 4 ? 0.25 : 0) + attempt * std::numbers::pi / 2;
    const double away = 10 + 14 * std::floor(attempt / 8.0);
    LabelBox box = {dot, half};
    bool fits = true;
    for (const std::size_t axis : {0U, 1U}) {
      const double along = axis == 0 ? std::cos(angle) : -std::sin(angle);
      box.centre[axis] += away * along + half[axis] * std::round(along);
      const double middle = tradeoff_corner[axis] + tradeoff_size[axis] / 2;
      fits &= std::abs(box.centre[axis] - middle) + half[axis] < tradeoff_size[axis] / 2;
    }
    if (fits && std::ranges::none_of(taken, [&](auto& other) { return overlaps(box, other); })) {
      return box;
    }
  }
  return {{dot[0], dot[1] - 16}, half};
}

}  // namespace

std::string tradeoff_svg(const Comparison& comparison) {
  const std::vector<CandidateResult>& results = comparison.results;
  const std::size_t choice = comparison.advice.choice;
  const std::vector<FoldMean> errors =
      fold_means(comparison, [](auto& each) { return each.folds.at(Measure::mse); });
  const std::vector<FoldMean> trusts = fold_means(comparison, neighbourhoods_kept);
  const TradeoffAxis x(errors, tradeoff_corner[0], tradeoff_size[0]);
  const TradeoffAxis y(trusts, tradeoff_corner[1] + tradeoff_size[1], -tradeoff_size[1]);
  constexpr std::string_view title = "Error against topology";
  Svg svg;
  svg.text({24, 54}, "Up and to the left is better. The recommended candidate is orange and bold.");
  svg.text({24, 72}, "Bars are one standard error, less what the candidates share in each fold.");
  draw_tradeoff_frame(svg, x, y);

  std::vector<LabelBox> taken;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Pixel dot = {x(errors[i].mean), y(trusts[i].mean)};
    const Pixel reach = {x(errors[i].mean + errors[i].error) - dot[0],
                         dot[1] - y(trusts[i].mean + trusts[i].error)};
    for (const Pixel& arm : {Pixel{reach[0], 0}, Pixel{0, reach[1]}}) {
      svg.polyline(std::array<Pixel, 2>{{{dot[0] - arm[0], dot[1] - arm[1]},
                                         {dot[0] + arm[0], dot[1] + arm[1]}}},
                   {.stroke = "#9db8cc", .stroke_width = 1.5});
    }
    taken.push_back({dot, {6, 6}});
  }
  for (std::size_t turn = 1; turn <= results.size(); ++turn) {
    const std::size_t i = (choice + turn) % results.size();  // No dot may hide the choice.
    const Pixel dot = taken[i].centre;
    const std::string label = printable(results[i].name, 48);
    const Lettering lettering = {12, "middle", i == choice};
    const LabelBox box = place_label(dot, {text_width(label, lettering) / 2, 7}, taken);
    taken.push_back(box);
    const Pixel edge = {
        std::clamp(dot[0], box.centre[0] - box.half[0], box.centre[0] + box.half[0]),
        std::clamp(dot[1], box.centre[1] - box.half[1], box.centre[1] + box.half[1])};
    svg.polyline(std::array{dot, edge}, {.stroke = "#666", .stroke_width = 0.6});
    svg.text({box.centre[0], box.centre[1] + 4}, label, lettering);
    svg.circle(
        dot, 5.5,
        {std::string(i == choice ? class_colours.front() : class_colours.back()), "#fff", 1,
         fmt::format("{}\nMSE {:.4g}, trustworthiness {:.4f}, continuity {:.4f}", results[i].name,
                     errors[i].mean, mean_of_folds(results[i].folds.at(Measure::trustworthiness)),
                     mean_of_folds(results[i].folds.at(Measure::continuity)))});
  }
  return svg.document(
      {tradeoff_corner[0] + tradeoff_size[0] + 32, tradeoff_corner[1] + tradeoff_size[1] + 62},
      title);
}

}  // namespace tessom
