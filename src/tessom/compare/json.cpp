#include <nlohmann/json.hpp>

#include <cmath>

#include "tessom/compare/candidates.h"

namespace tessom {
namespace {

using JsonObject = nlohmann::ordered_json;

JsonObject tests_json(const MeasureTests& tests, const std::vector<CandidateResult>& results) {
  JsonObject json = {{"friedman_p", tests.friedman.p},
                     {"friedman_statistic", tests.friedman.statistic},
                     {"kendall_w", tests.friedman.effect},
                     {"pairs", JsonObject::array()}};
  for (const PairTest& pair : tests.pairs) {
    json["pairs"].push_back({{"a", results[pair.a].name},
                             {"b", results[pair.b].name},
                             {"p", pair.wilcoxon.p},
                             {"p_adjusted", pair.p_adjusted},
                             {"difference", pair.difference},
                             {"rank_biserial", pair.wilcoxon.effect},
                             {"t_p", pair.t.p},
                             {"t_p_adjusted", pair.t_p_adjusted},
                             {"cohen_d", pair.t.effect},
                             {"corrected_p", pair.corrected.p},
                             {"corrected_p_adjusted", pair.corrected_p_adjusted}});
  }
  return json;
}

}  // namespace

std::string comparison_json(const Comparison& comparison, const std::string& command) {
  JsonObject json = {{"folds", comparison.folds}, {"repeats", comparison.repeats}};
  for (const CandidateResult& each : comparison.results) {
    JsonObject folds;
    for (const auto& [measure, values] : each.folds) folds[std::string(name_of(measure))] = values;
    JsonObject candidate = {{"name", each.name},
                            {"units", each.units},
                            {"dimensions", each.dimensions},
                            {"folds", folds},
                            {"loss", std::exp(mean_of_folds(log_losses(each)))}};
    if (each.sigma) candidate["sigma"] = schedule_text(*each.sigma);
    if (!each.forbidden_prototypes.empty()) {
      candidate["forbidden_prototypes"] = each.forbidden_prototypes;
    }
    json["candidates"].push_back(candidate);
  }
  for (const auto& [measure, tests] : comparison.tests) {
    json["tests"][std::string(name_of(measure))] = tests_json(tests, comparison.results);
  }
  json["loss_tests"] = tests_json(comparison.loss_tests, comparison.results);
  json["intrinsic_dimension"] = comparison.intrinsic_dimension;
  json["recommendation"] = {{"name", comparison.recommended.name},
                            {"differs", comparison.advice.differs},
                            {"text", comparison.advice.text},
                            {"command", command}};
  return json.dump(-1, ' ', false, JsonObject::error_handler_t::replace) + "\n";
}

}  // namespace tessom
