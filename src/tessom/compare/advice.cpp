#include "tessom/compare/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "tessom/compare/folds.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

using CandidateIds = std::vector<std::size_t>;

class Adviser {
 public:
  Adviser(const std::vector<CandidateResult>& results, const std::map<Measure, MeasureTests>& tests,
          const MeasureTests& loss_tests, double intrinsic_dimension)
      : results_(results),
        tests_(tests),
        loss_tests_(loss_tests),
        intrinsic_dimension_(intrinsic_dimension),
        folds_(results.front().folds.at(Measure::mse).size()) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      losses_.push_back(mean_of_folds(log_losses(results[i])));
      if (results[i].space != results[0].space) {
        apart_.push_back(i);
      } else {
        (mean_of_folds(results[i].forbidden_prototypes) > 0 ? trespassing_ : weighed_).push_back(i);
      }
    }
    if (weighed_.empty()) weighed_.swap(trespassing_);
    divide_by_dimensions();
    try_own_dimension();
  }

  Advice advice() const {
    Advice result = {best_of(running_), false, {}};
    for (const std::size_t a : weighed_) {
      result.differs |= std::ranges::any_of(weighed_, [&](auto b) { return beats_in_any(a, b); });
    }
    std::vector<std::string> sentences = {opening(result), on_surplus(result.choice)};
    for (const std::string& each : on_rivals(result.choice)) sentences.push_back(each);
    sentences.push_back(on_flat_maps(result.choice));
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
  // A cubic lattice can score well on a curled sheet, by filling the space that the sheet lies in.
  // It then shows the curl and not the sheet, and none of the measures sees that.
  void divide_by_dimensions() {
    auto most = static_cast<std::size_t>(std::lround(std::fmin(intrinsic_dimension_, 3)));
    std::size_t fewest = 3;
    for (const std::size_t i : weighed_) {
      if (results_[i].dimensions > 0) fewest = std::min(fewest, results_[i].dimensions);
    }
    most = std::max(most, fewest);
    for (const std::size_t i : weighed_) {
      (results_[i].dimensions > most ? surplus_ : running_).push_back(i);
    }
    // A chain shows the least, so unless the data are a curve it must win its place.
    const auto is_no_chain = [&](std::size_t i) { return results_[i].dimensions != 1; };
    std::stable_partition(running_.begin(), running_.end(), is_no_chain);
  }

  // The data's dimension names one rival before any result is seen, so its test against the first
  // needs no correction for the number of tests.
  void try_own_dimension() {
    const auto own = std::ranges::find_if(running_, [&](std::size_t i) {
      return static_cast<double>(results_[i].dimensions) == std::round(intrinsic_dimension_);
    });
    if (own == running_.begin() || own == running_.end() || !has_enough_folds()) return;
    if (losses_[running_[0]] - losses_[*own] >= least_real_share &&
        loss_tests_.between(*own, running_[0]).corrected.p < significance_level) {
      foreseen_ = {*own, running_[0]};
    }
  }

  const std::string& name(std::size_t i) const { return results_[i].name; }

  std::string names_of(const CandidateIds& some) const {
    std::vector<std::string> all;
    all.reserve(some.size());
    for (const std::size_t i : some) all.push_back(name(i));
    return abridged(all, 4);
  }

  double mean(std::size_t i, Measure measure) const {
    return mean_of_folds(results_[i].folds.at(measure));
  }

  double shortfall(std::size_t i, Measure measure) const {
    return measure == Measure::mse ? mean(i, measure) : 1 - mean(i, measure);
  }

  // On very few folds, a t-test would rest on nothing but its assumption of normal differences.
  bool has_enough_folds() const { return folds_ >= folds_to_detect(results_.size()); }

  bool is_significant(const MeasureTests& tests, std::size_t a, std::size_t b) const {
    return a != b && has_enough_folds() &&
           tests.between(a, b).corrected_p_adjusted < significance_level;
  }

  bool beats(std::size_t a, std::size_t b, Measure measure) const {
    const double least =
        measure == Measure::mse ? least_real_share * mean(b, measure) : least_real_neighbourhood;
    return shortfall(b, measure) - shortfall(a, measure) >= least &&
           is_significant(tests_.at(measure), a, b);
  }

  bool beats_in_loss(std::size_t a, std::size_t b) const {
    if (foreseen_ == std::pair(a, b)) return true;
    return losses_[b] - losses_[a] >= least_real_share && is_significant(loss_tests_, a, b);
  }

  bool beats_in_any(std::size_t a, std::size_t b) const {
    return beats_in_loss(a, b) ||
           std::ranges::any_of(deciding_measures, [&](Measure m) { return beats(a, b, m); });
  }

  // The MSE varies less from fold to fold than the loss does, so it shows a smaller gain. That does
  // not serve a lattice of fewer dimensions, which may have bought it by folding.
  bool is_better(std::size_t a, std::size_t b) const {
    return beats_in_loss(a, b) || (beats(a, b, Measure::mse) && losses_[a] < losses_[b] &&
                                   results_[a].dimensions >= results_[b].dimensions);
  }

  std::size_t least_loss(const CandidateIds& some) const {
    return *std::ranges::min_element(some, {}, [&](std::size_t i) { return losses_[i]; });
  }

  std::size_t best_of(const CandidateIds& some) const {
    CandidateIds better = some;
    std::erase_if(better, [&](std::size_t i) { return !is_better(i, some[0]); });
    return better.empty() ? some[0] : least_loss(better);
  }

  // "12% less error and a continuity of 0.981 against 0.950"
  std::string contrast(std::size_t a, std::size_t b) const {
    std::vector<std::string> parts;
    for (const Measure measure : deciding_measures) {
      if (!beats(a, b, measure) && !beats(b, a, measure)) continue;
      const double change = mean(a, measure) / mean(b, measure) - 1;
      parts.push_back(measure == Measure::mse
                          ? fmt::format("{:.0f}% {} error", 100 * std::abs(change),
                                        change < 0 ? "less" : "more")
                          : fmt::format("a {} of {:.3f} against {:.3f}", name_of(measure),
                                        mean(a, measure), mean(b, measure)));
    }
    if (parts.size() == 3) return fmt::format("{}, {} and {}", parts[0], parts[1], parts[2]);
    if (!parts.empty()) return joined(parts, " and ");
    if (!beats_in_any(a, b) && !beats_in_any(b, a)) return "no real difference in the measures";
    const double change = std::expm1(losses_[a] - losses_[b]);
    return fmt::format("{:.0f}% {} loss", 100 * std::abs(change), change < 0 ? "less" : "more");
  }

  std::string opening(const Advice& advice) const {
    const std::string& chosen = name(advice.choice);
    if (results_.size() == 1) return chosen + " was the only candidate.";
    if (running_.size() == 1) return fmt::format("Use {}.", chosen);
    if (!has_enough_folds()) {
      return fmt::format("{} folds are too few to tell {} candidates apart. Use {} for now.",
                         folds_, results_.size(), chosen);
    }
    if (advice.choice != running_[0]) {
      return fmt::format("Use {}. Compared with {}, it has {}.", chosen, name(running_[0]),
                         contrast(advice.choice, running_[0]));
    }
    if (!advice.differs) {
      return fmt::format("No real difference in error, trustworthiness or continuity. Use {}{}.",
                         chosen, advice.choice == 0 ? ", the first" : "");
    }
    return fmt::format("Use {}: no other{} is really better on the whole.", chosen,
                       surplus_.empty() ? "" : " that suits the data's dimension");
  }

  std::string on_surplus(std::size_t choice) const {
    if (surplus_.empty()) return {};
    const std::size_t rival = least_loss(surplus_);
    if (is_better(rival, choice)) {
      return fmt::format(
          "{} has {}, but it has more dimensions than the data (about {:.1f}), so it maps the "
          "space around them.",
          name(rival), contrast(rival, choice), intrinsic_dimension_);
    }
    // Then the dimension has decided nothing.
    if (running_.size() > 1 && best_of(weighed_) == choice) return {};
    return fmt::format("The data's dimension is about {:.1f}, so they need no lattice with more.",
                       intrinsic_dimension_);
  }

  // The best at each measure, where it really beats the choice.
  std::vector<std::string> on_rivals(std::size_t choice) const {
    std::vector<std::string> sentences;
    CandidateIds named;
    for (const Measure measure : deciding_measures) {
      const std::size_t rival = *std::ranges::min_element(running_, {}, [&](std::size_t i) {
        return beats(i, choice, measure) ? shortfall(i, measure) : HUGE_VAL;
      });
      if (!beats(rival, choice, measure) || std::ranges::count(named, rival) > 0) continue;
      named.push_back(rival);
      sentences.push_back(fmt::format("If only {} matters, {} has {}.",
                                      measure == Measure::mse ? "a close fit" : name_of(measure),
                                      name(rival), contrast(rival, choice)));
    }
    return sentences;
  }

  std::string on_flat_maps(std::size_t choice) const {
    CandidateIds flat = weighed_;
    std::erase_if(flat, [&](std::size_t i) { return results_[i].dimensions != 2; });
    if (flat.empty() || results_[choice].dimensions == 2) return {};
    return fmt::format("For a flat map to look at, use {}.", name(best_of(flat)));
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
  const MeasureTests& loss_tests_;
  double intrinsic_dimension_;
  std::size_t folds_;
  std::vector<double> losses_;  // The means of their logarithms.
  CandidateIds weighed_;        // Those in the running, and those with surplus dimensions.
  CandidateIds running_;
  CandidateIds surplus_;
  CandidateIds trespassing_;
  CandidateIds apart_;
  std::optional<std::pair<std::size_t, std::size_t>> foreseen_;  // A winner and a loser.
};

// A supervised map is for predicting, and that can be compared across scales and metrics too.
Advice advice_on_target(const std::vector<CandidateResult>& results, const MeasureTests& tests,
                        Measure measure) {
  const auto mean = [&](const CandidateResult& each) {
    return mean_of_folds(each.folds.at(measure));
  };
  const std::string_view score = measure == Measure::accuracy ? "an accuracy" : "an R²";
  const auto best = std::ranges::max_element(results, {}, mean);
  const auto choice = static_cast<std::size_t>(best - results.begin());
  const bool can_tell = best->folds.at(measure).size() >= folds_to_detect(results.size());
  std::vector<std::string> level;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (i == choice) continue;
    if (!can_tell || !(tests.between(choice, i).corrected_p_adjusted < significance_level)) {
      level.push_back(results[i].name);
    }
  }
  std::string text = fmt::format("Use {}, which predicts the target best, with {} of {:.3f}.",
                                 best->name, score, mean(*best));
  if (!level.empty()) text += fmt::format(" Its lead over {} may be chance.", abridged(level, 4));
  return {choice, level.size() + 1 < results.size(), text};
}

}  // namespace

Advice advise(const std::vector<CandidateResult>& results,
              const std::map<Measure, MeasureTests>& tests, const MeasureTests& loss_tests,
              double intrinsic_dimension) {
  for (const Measure measure : {Measure::accuracy, Measure::r_squared}) {
    if (tests.contains(measure)) return advice_on_target(results, tests.at(measure), measure);
  }
  return Adviser(results, tests, loss_tests, intrinsic_dimension).advice();
}

}  // namespace tessom
