#include "tessom/measure/scores.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/search/errors.h"

namespace tessom {
namespace {

std::string_view why_undefined(Measure measure) {
  switch (measure) {
    case Measure::mean_tied_rank:
      return "the map has one unit";
    case Measure::silhouette:
      return "one unit wins every row";
    case Measure::trustworthiness:
    case Measure::continuity:
      return "there are fewer than three rows";
    case Measure::topographic_product:
      return "no two prototypes differ";
    case Measure::explained_variance:
      return "the rows are all the same";
    case Measure::purity:
      return "no row has a label";
    default:
      return "some of the units have no path between them";
  }
}

void leave_out_pairs(std::set<Measure>& measures, std::vector<std::string>& notes) {
  std::vector<std::string> left_out;
  for (const Measure measure :
       {Measure::explained_variance, Measure::silhouette, Measure::trustworthiness,
        Measure::continuity, Measure::c_measure}) {
    if (measures.erase(measure) > 0) left_out.emplace_back(name_of(measure));
  }
  if (left_out.empty()) return;
  notes.push_back(fmt::format(
      "no {}, since the dissimilarities among the new rows are not known; give each row a name and "
      "a column of that name",
      joined(left_out)));
}

void add_pair_scores(const Mapped& mapped, const ScoreOptions& options, const RowSample& bystanders,
                     Scores& scores) {
  const auto wanted = [&](Measure measure) { return options.measures.contains(measure); };
  std::vector<std::string> taken;
  for (const Measure measure :
       {Measure::silhouette, Measure::trustworthiness, Measure::continuity, Measure::c_measure}) {
    if (wanted(measure)) taken.emplace_back(name_of(measure));
  }
  if (taken.empty()) return;
  const RowSample sample = sample_rows(mapped, options.sample, options.seed);
  if (sample.size() < sample.population) {
    scores.sampled_rows = sample.size();
    scores.notes.push_back(
        fmt::format("{}: from a seeded sample of {} of the {} rows; see ⟦sample⟧", joined(taken),
                    sample.size(), sample.population));
  }
  std::vector<Measure> names;
  std::vector<PairMeasure> waiting;
  const auto add = [&](Measure name, PairMeasure measure) {
    if (!wanted(name)) return;
    names.push_back(name);
    waiting.push_back(std::move(measure));
  };
  const auto take_on = [&](const RowSample& rows) {
    const std::vector<double> values = values_of(mapped, rows, std::exchange(waiting, {}));
    for (std::size_t i = 0; i < values.size(); ++i) scores.values[names[i]] = values[i];
    names.clear();
  };
  add(Measure::silhouette, silhouette(sample));
  add(Measure::c_measure, c_measure(mapped, sample));
  if (!wanted(Measure::trustworthiness) && !wanted(Measure::continuity)) return take_on(sample);

  RowSample enlarged;
  if (bystanders.size() > 0) {
    take_on(sample);
    enlarged = with_bystanders(sample, bystanders);
  }
  const RowSample& all = bystanders.size() > 0 ? enlarged : sample;
  const std::size_t k = std::min(options.neighbours, most_neighbours(all.size()));
  if (k > 0 && k < options.neighbours) {
    scores.notes.push_back(fmt::format("with so few rows, trustworthiness and continuity take {}",
                                       counted(k, "neighbour")));
  }
  add(Measure::trustworthiness, trustworthiness(mapped, all, k));
  add(Measure::continuity, continuity(mapped, all, k));
  take_on(all);
}

}  // namespace

std::set<Measure> parse_measures(std::string_view list) {
  std::set<Measure> measures;
  for (std::string name : split(list, ',')) {
    std::ranges::replace(name, '-', '_');
    if (folded(name) != "all") {
      measures.insert(choice_named<Measure>(name, "⟦measures⟧"));
      continue;
    }
    for (std::size_t i = 0; i < names(Measure{}).size(); ++i) {
      measures.insert(static_cast<Measure>(i));
    }
  }
  return measures;
}

void check(const ScoreOptions& options) {
  if (options.neighbours == 0) fail("⟦neighbours⟧ cannot be 0; it must be 1 or more");
  if (options.sample < 3) fail("⟦sample⟧ cannot be {}; it must be 3 or more", options.sample);
}

Scores scores_of(const Mapped& mapped, const ScoreOptions& asked, const Texts& labels,
                 const RowSample& bystanders) {
  check(asked);
  ScoreOptions options = asked;
  const Errors errors = errors_of(mapped.map.lattice, mapped.placement);
  Scores scores = {{{Measure::mse, errors.mse},
                    {Measure::quantization_error, errors.quantization_error},
                    {Measure::topographic_error, errors.topographic_error}}};
  if (!mapped.distances.knows_pairs()) leave_out_pairs(options.measures, scores.notes);
  const auto take = [&](Measure measure, const auto& value_of) {
    if (options.measures.contains(measure)) scores.values[measure] = value_of(mapped);
  };
  take(Measure::mean_tied_rank, mean_tied_rank);
  take(Measure::kaski_lagus, kaski_lagus);
  take(Measure::distortion, distortion);
  take(Measure::explained_variance, explained_variance);
  if (!labels.empty()) take(Measure::purity, [&](const Mapped& m) { return purity(m, labels); });
  take(Measure::topographic_function, [&](const Mapped& m) {
    scores.function = topographic_function(m);
    return scores.function.at_zero();
  });
  take(Measure::topographic_product, [&](const Mapped& m) {
    if (m.map.lattice.units() > options.sample) {
      scores.notes.push_back(
          fmt::format("topographic_product: from a seeded sample of {} of the {} units",
                      options.sample, m.map.lattice.units()));
    }
    return topographic_product(m, options.sample, options.seed);
  });
  add_pair_scores(mapped, options, bystanders, scores);

  for (const auto& [measure, value] : scores.values) {
    if (!std::isnan(value)) continue;
    scores.notes.push_back(
        fmt::format("{} is undefined, since {}", name_of(measure), why_undefined(measure)));
  }
  return scores;
}

}  // namespace tessom
