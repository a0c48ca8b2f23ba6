#include "tessom/options/compare_arguments.h"

#include <algorithm>
#include <cctype>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/options/fit_arguments.h"
#include "tessom/options/groups.h"

namespace tessom::options {
namespace {

// Columns and polygons are the same for all candidates.
bool can_list_candidates(Type type) {
  return type != Type::column && type != Type::columns && type != Type::column_weights &&
         type != Type::regions && type != Type::layer;
}

// "cairo" and "8x8" speak for themselves, but "30" and "none" do not.
std::string name_part(const std::string& id, const std::string& value) {
  const bool speaks = id == "size" || id == "lattice" ||
                      (std::isalpha(static_cast<unsigned char>(value[0])) != 0 && value != "none" &&
                       value != "on" && value != "off");
  return speaks ? value : id + " " + value;
}

// Where rules are compared, an option that only some of them take goes to those alone.
void keep_to_own_rule(Values& values) {
  const std::string rule =
      folded(std::ranges::find(values, "rule", &Values::value_type::first)->second.text);
  std::erase_if(values, [&](const auto& each) {
    return (each.first == "spread" && rule != "growing") ||
           (each.first == "steps" && rule == "batch") ||
           ((each.first == "refine" || each.first == "quick") && rule != "batch");
  });
}

}  // namespace

Group CompareArguments::recorded(Group group) {
  for (Option& option : group.options) {
    option.take = [this, id = option.id, take = option.take](const Value& value) {
      take(value);
      recorded_.push_back({id, value.text});
    };
  }
  return group;
}

std::vector<Group> CompareArguments::groups() {
  std::vector<Group> groups = {
      {"Cross-validation",
       {count_option("folds", "Parts into which the rows are split", options.folds, "10"),
        count_option("repeats", "How often to split them anew", options.repeats,
                     "1 with ⟦folds⟧, and otherwise enough for a difference to show"),
        choice_option<LatticeSmoothing>(
            "smoothing", "How lattices of different kinds are smoothed", options.smoothing,
            "equal, which gives each the ⟦sigma⟧ that smooths it as much as the others. Otherwise "
            "each is trained just as train would")}},
      {"Tuning",
       {flag("tune", "Search for a better ⟦sigma⟧ and ⟦rate⟧ inside each fold", tunes_),
        choice_option<TuningGoal>("tune-for", "The goal of the search", goal_,
                                  "order, a lower MSE at no worse a topographic error. The MSE "
                                  "alone turns a map into k-means"),
        count_option("evaluations", "Trainings in each search", evaluations_,
                     "20 for each value")}},
      measures_group(options.scoring)};
  FitArguments schema_only;
  for (Group& group : schema_only.groups()) {
    for (Option& option : group.options) {
      option.takes_list = can_list_candidates(option.type);
      option.take = [this, id = option.id, is_list = option.takes_list](const Value& value) {
        is_list ? add_to_list(id, value) : shared_.push_back({id, value});
      };
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

void CompareArguments::add_to_list(const std::string& id, const Value& value) {
  auto list = std::ranges::find(lists_, id, &List::id);
  if (list == lists_.end()) list = lists_.insert(list, {id, {}});
  std::error_code missing;
  if (value.object || std::filesystem::exists(path_from_utf8(value.text), missing)) {
    return list->values.push_back(value);
  }
  for (const std::string& each : split(value.text, ',')) {
    list->values.push_back({std::string(trimmed(each))});
  }
}

Candidate CompareArguments::candidate(std::size_t combination) {
  Values values = shared_;
  std::vector<std::string> name;
  for (const List& list : lists_) {
    const Value& value = list.values[combination % list.values.size()];
    combination /= list.values.size();
    values.emplace_back(list.id, value);
    if (list.values.size() > 1) name.push_back(name_part(list.id, value.text));
  }
  const auto rules = std::ranges::find(lists_, "rule", &List::id);
  if (rules != lists_.end() && rules->values.size() > 1) keep_to_own_rule(values);

  // One size may serve lattices of several dimensions, so compare() is left to judge it.
  Candidate result = {.name = joined(name, " "), .settings = recorded_};
  std::vector<std::size_t> size;
  for (const auto& each : values) {
    result.settings.push_back({each.first, each.second.text});
    if (each.first == "size") size = parse_size(each.second.text);
  }
  std::erase_if(values, [](const auto& each) { return each.first == "size"; });
  FitArguments arguments;
  take(values, arguments.groups());
  result.options = arguments.options();
  if (auto* const request = std::get_if<LatticeRequest>(&result.options.lattice)) {
    request->size = size;
  } else {
    std::erase_if(result.settings, [](const Setting& each) { return each.option == "size"; });
  }
  if (tunes_ || goal_) result.tuning = {goal_.value_or(TuningGoal::order), evaluations_};
  for (const std::filesystem::path& file : arguments.files()) files_.push_back(file);
  return result;
}

std::vector<Candidate> CompareArguments::candidates() {
  if (evaluations_ && !tunes_ && !goal_) fail("⟦evaluations⟧ needs ⟦tune⟧");
  std::size_t combinations = 1;
  for (const List& list : lists_) {
    combinations *= list.values.size();
    if (combinations > most_candidates) {
      fail("the lists make more candidates than the limit of {}", most_candidates);
    }
  }
  std::vector<Candidate> all;
  all.reserve(combinations);
  for (std::size_t i = 0; i < combinations; ++i) all.push_back(candidate(i));
  options.scoring.seed = all[0].options.training.seed;
  return all;
}

}  // namespace tessom::options
