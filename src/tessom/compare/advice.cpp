#include "tessom/compare/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/compare/folds.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

class Adviser {
 public:
  Adviser(const std::vector<CandidateResult>& results, const std::map<Measure, MeasureTests>& tests)
      : results_(results), tests_(tests) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i].space != results[0].space) {
        apart_.push_back(i);
      } else {
        (mean_of_folds(results[i].forbidden_prototypes) > 0 ? trespassing_ : running_).push_back(i);
      }
    }
    if (running_.empty()) running_.swap(trespassing_);
  }

  Advice advice() const {
    Advice result = {best_of(running_), false, {}};
    for (const std::size_t a : running_) {
      for (const std::size_t b : running_) result.differs |= beats_in_either(a, b);
    }
    std::vector<std::string> sentences = {opening(result)};
    for (const Measure measure : {Measure::mse, Measure::trustworthiness}) {
      const std::size_t rival = *std::ranges::min_element(running_, {}, [&](std::size_t i) {
        return beats(i, result.choice, measure) ? loss(i, measure) : HUGE_VAL;
      });
      if (!beats(rival, result.choice, measure)) continue;
      sentences.push_back(fmt::format("If {} matters most, use {}, which has {}.",
                                      measure == Measure::mse ? "a close fit" : "trustworthiness",
                                      name(rival), contrast(rival, result.choice)));
    }
    sentences.push_back(on_flat_maps(result.choice));
    sentences.push_back(on_continuity(result.choice));
    std::erase(sentences, "");
    if (!trespassing_.empty()) sentences.push_back(on_trespassing(result.choice));
    if (!apart_.empty()) {
      sentences.push_back(fmt::format(
          "Errors on another scale or metric are in other units, so these were not weighed: {}. "
          "Choose a scale and a metric by what a distance should mean.",
          names_of(apart_)));
    }
    result.text = joined(sentences, " ");
    return result;
  }

 private:
  const std::string& name(std::size_t i) const { return results_[i].name; }

  std::string names_of(const std::vector<std::size_t>& some) const {
    std::vector<std::string> all;
    all.reserve(some.size());
    for (const std::size_t i : some) all.push_back(name(i));
    return abridged(all, 4);
  }

  double mean(std::size_t i, Measure measure) const {
    return mean_of_folds(results_[i].folds.at(measure));
  }

  double loss(std::size_t i, Measure measure) const {
    return measure == Measure::mse ? mean(i, measure) : 1 - mean(i, measure);
  }

  bool beats(std::size_t a, std::size_t b, Measure measure) const {
    const double least = measure == Measure::mse ? least_real_mse_share * loss(b, measure)
                                                 : least_real_trustworthiness;
    return a != b && loss(b, measure) - loss(a, measure) >= least &&
           tests_.at(measure).between(a, b).p_adjusted < significance_level;
  }

  bool beats_in_either(std::size_t a, std::size_t b) const {
    return beats(a, b, Measure::mse) || beats(a, b, Measure::trustworthiness);
  }

  bool is_unbeaten(std::size_t b, const std::vector<std::size_t>& among) const {
    return std::ranges::none_of(among, [&](std::size_t a) { return beats_in_either(a, b); });
  }

  // The first, if nothing beats it. Otherwise the best bargain, of those that nothing beats if
  // there are any: a share off the error is worth the same share off the loss of trustworthiness.
  std::size_t best_of(const std::vector<std::size_t>& some) const {
    if (is_unbeaten(some[0], some)) return some[0];
    return *std::ranges::min_element(some, {}, [&](std::size_t i) {
      return std::pair(
          !is_unbeaten(i, some),
          loss(i, Measure::mse) * (loss(i, Measure::trustworthiness) + least_real_trustworthiness));
    });
  }

  // "12% less error and no real difference in trustworthiness"
  std::string contrast(std::size_t a, std::size_t b) const {
    const auto is_real = [&](Measure m) { return beats(a, b, m) || beats(b, a, m); };
    const double change = mean(a, Measure::mse) / mean(b, Measure::mse) - 1;
    const std::string error =
        !is_real(Measure::mse)
            ? "no real difference in error"
            : fmt::format("{:.0f}% {} error", 100 * std::abs(change), change < 0 ? "less" : "more");
    if (!is_real(Measure::trustworthiness)) {
      return error + (is_real(Measure::mse) ? " and no real difference in" : " or") +
             " trustworthiness";
    }
    return fmt::format("{} and a trustworthiness of {:.3f} against {:.3f}", error,
                       mean(a, Measure::trustworthiness), mean(b, Measure::trustworthiness));
  }

  std::string opening(const Advice& advice) const {
    const std::string& chosen = name(advice.choice);
    if (results_.size() == 1) return chosen + " was the only candidate.";
    if (running_.size() == 1) return fmt::format("Use {}.", chosen);
    const std::size_t folds = results_.front().folds.at(Measure::mse).size();
    if (folds < folds_to_detect(results_.size())) {
      return fmt::format("{} folds are too few to tell {} candidates apart. Use {} for now.", folds,
                         results_.size(), chosen);
    }
    if (!advice.differs) {
      return fmt::format("No real difference in error or trustworthiness. Use {}, the first.",
                         chosen);
    }
    if (!is_unbeaten(advice.choice, running_)) {
      return fmt::format(
          "Use {}: none is best at both error and trustworthiness, and it is the best "
          "balance of the two.",
          chosen);
    }
    std::vector<std::size_t> beaten = running_;
    std::erase_if(beaten, [&](std::size_t i) { return !beats_in_either(advice.choice, i); });
    std::string text = fmt::format(
        "Use {}: no other has a significantly lower error or higher trustworthiness.", chosen);
    if (beaten.empty()) return text;
    return text + fmt::format(" Compared with {}, it has {}.", name(beaten[0]),
                              contrast(advice.choice, beaten[0]));
  }

  // Neither measure sees that a chain separates rows that are neighbours, but continuity does.
  std::string on_flat_maps(std::size_t choice) const {
    std::vector<std::size_t> flat = running_;
    std::erase_if(flat, [&](std::size_t i) { return results_[i].dimensions != 2; });
    if (flat.empty() || results_[choice].dimensions == 2) return {};
    const std::size_t best = best_of(flat);
    std::string text = fmt::format("For a flat map to look at, use {}.", name(best));
    if (!tests_.contains(Measure::continuity) || !beats(best, choice, Measure::continuity)) {
      return text;
    }
    return text +
           fmt::format(
               " It also separates fewer neighbours, with a continuity of {:.3f} against {:.3f}.",
               mean(best, Measure::continuity), mean(choice, Measure::continuity));
  }

  // A solid lattice may suit data of three or more dimensions.
  std::string on_continuity(std::size_t choice) const {
    if (!tests_.contains(Measure::continuity)) return {};
    const std::size_t best = *std::ranges::min_element(
        running_, {}, [&](std::size_t i) { return loss(i, Measure::continuity); });
    if (results_[best].dimensions == 2 || !beats(best, choice, Measure::continuity)) {
      return {};
    }
    return fmt::format("To keep neighbours together, use {}: its continuity is {:.3f}, with {}.",
                       name(best), mean(best, Measure::continuity), contrast(best, choice));
  }

  std::string on_trespassing(std::size_t choice) const {
    const std::size_t rival = *std::ranges::min_element(
        trespassing_, {}, [&](std::size_t i) { return mean(i, Measure::mse); });
    return fmt::format(
        "{} leaves {:.1f} of its prototypes in forbidden regions on average, with {}.", name(rival),
        mean_of_folds(results_[rival].forbidden_prototypes), contrast(rival, choice));
  }

  const std::vector<CandidateResult>& results_;
  const std::map<Measure, MeasureTests>& tests_;
  std::vector<std::size_t> running_;
  std::vector<std::size_t> trespassing_;
  std::vector<std::size_t> apart_;
};

}  // namespace

Advice advise(const std::vector<CandidateResult>& results,
              const std::map<Measure, MeasureTests>& tests) {
  return Adviser(results, tests).advice();
}

}  // namespace tessom
