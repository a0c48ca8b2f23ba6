#include "tessom/preprocess/selection.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/channels.h"
#include "tessom/preprocess/field_scaling.h"
#include "tessom/preprocess/layers.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

enum class Use : std::uint8_t { unset, feature, categorical, label, id, weights, ignored };

struct Choice {
  Use use = Use::unset;
  std::string_view option;      // That named the column.
  std::size_t rank = SIZE_MAX;  // Its place among the features that were asked for.
  std::string_view transform;   // "⟦log⟧", "⟦asinh⟧", "⟦logicle⟧" or nothing.
  std::optional<double> weight;
};

using Choices = std::vector<Choice>;

void take_transforms(const Table& table, const ColumnFinder& finder, const Selection& selection,
                     Choices& choices) {
  const auto take = [&](const std::vector<std::string>& lists, std::string_view option) {
    for (const std::size_t column : finder.find_all(lists, option)) {
      const std::string_view earlier = std::exchange(choices[column].transform, option);
      if (earlier.empty() || earlier == option) continue;
      fail("{} and {} both name the column {}", earlier, option, quote(table.columns[column].name));
    }
  };
  take(selection.log, "⟦log⟧");
  take(selection.asinh, "⟦asinh⟧");
  take(selection.logicle, "⟦logicle⟧");
  check_channel_options(table, selection);
  if (!selection.cofactor) return;
  if (!(*selection.cofactor >= 1e-30 && *selection.cofactor <= 1e30)) {
    fail("⟦cofactor⟧ cannot be {}; it must be from 1e-30 to 1e30", *selection.cofactor);
  }
}

void take_column_weights(const ColumnFinder& finder, const Selection& selection, Choices& choices) {
  for (const std::string& list : selection.column_weights) {
    std::string name;  // It may hold commas.
    // One weight's name keeps its spaces.
    for (const std::string& part :
         std::ranges::count(list, '=') == 1 ? std::vector{list} : split(list, ',')) {
      const std::size_t equals = part.rfind('=');
      name += (name.empty() ? "" : ",") + part.substr(0, equals);
      if (equals == std::string::npos) continue;
      const double weight = parse_number(trimmed(part.substr(equals + 1))).value_or(missing_value);
      if (weight != 0 && !(weight >= 1e-6 && weight <= 1e6)) {
        fail("⟦column-weights⟧ cannot be {}; a weight is 0, or from 1e-6 to 1e6", quote(part));
      }
      for (const std::size_t column :
           finder.find_all({std::exchange(name, "")}, "⟦column-weights⟧")) {
        choices[column].weight = weight;
      }
    }
    if (!name.empty()) fail("⟦column-weights⟧ cannot be {}; give NAME=WEIGHT,...", quote(list));
  }
}

Choices named_choices(const Table& table, const Selection& selection) {
  const ColumnFinder finder(table);
  Choices choices(table.columns.size());
  std::size_t ranks = 0;
  const auto choose = [&](const std::vector<std::size_t>& columns, std::string_view option,
                          Use use) {
    for (const std::size_t column : columns) {
      Choice& choice = choices[column];
      if (choice.option == "⟦target⟧" && use == Use::categorical) continue;
      const bool refines = choice.use == Use::feature && use == Use::categorical;
      if (choice.use != Use::unset && choice.use != use && !refines) {
        fail("{} and {} both name the column {}", choice.option, option,
             quote(table.columns[column].name));
      }
      choice.use = use;
      choice.option = option;
      if (use == Use::feature) choice.rank = std::min(choice.rank, ranks++);
    }
  };
  const auto name = [&](const std::vector<std::string>& lists, std::string_view option, Use use) {
    choose(finder.find_all(lists, option), option, use);
  };
  name(selection.target, "⟦target⟧", Use::label);
  for (const auto& columns : columns_of_layers(table, selection.layers)) {
    choose(columns, "⟦layer⟧", Use::feature);
  }
  name(selection.features, "⟦columns⟧", Use::feature);
  name(selection.categorical, "⟦categorical⟧", Use::categorical);
  name(selection.labels, "⟦label⟧", Use::label);
  name(selection.ids, "⟦id⟧", Use::id);
  name(selection.ignore, "⟦ignore⟧", Use::ignored);
  if (selection.weights) name({*selection.weights}, "⟦weights⟧", Use::weights);
  if (std::ranges::count(choices, Use::weights, &Choice::use) > 1) {
    fail("⟦weights⟧ takes one column");
  }
  take_transforms(table, finder, selection, choices);
  take_column_weights(finder, selection, choices);
  return choices;
}

Use default_use(const Column& column, const Selection& selection, ChannelKind last_used) {
  if (column.channel && column.channel->kind > last_used) return Use::ignored;
  if (column.role == Role::id) return Use::id;
  if (column.role == Role::weight) return selection.weights ? Use::ignored : Use::weights;
  if (column.role == Role::label || !column.is_numeric()) return Use::label;
  return selection.names_features() ? Use::ignored : Use::feature;
}

// A table with no numbers is a table of categories. Names, which differ in every row, stay labels.
void take_text_as_features(const Table& table, const CellFacts& facts, Choices& choices) {
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Column& column = table.columns[i];
    if (choices[i].use != Use::label || !choices[i].option.empty()) continue;
    if (column.kind == ColumnKind::boolean && column.role == Role::data) {
      choices[i].use = Use::feature;
    }
    if (column.kind != ColumnKind::text) continue;
    const CategoryNames categories = facts.categories(column);
    if (categories && categories->size() < table.rows - column.missing) {
      choices[i].use = Use::categorical;
    }
  }
}

Choices all_choices(const Table& table, const CellFacts& facts, const Selection& selection) {
  Choices choices = named_choices(table, selection);
  const ChannelKind last_used = last_used_kind(table);
  bool has_numbers = false;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Column& column = table.columns[i];
    Use& use = choices[i].use;
    if (use == Use::unset) use = default_use(column, selection, last_used);
    const bool is_text = column.kind == ColumnKind::text || column.kind == ColumnKind::date;
    if (use == Use::feature && is_text) use = Use::categorical;
    has_numbers |= use == Use::feature && column.kind == ColumnKind::number;
  }
  if (!has_numbers && !selection.names_features()) take_text_as_features(table, facts, choices);
  return choices;
}

void set_log_shifts(const CellFacts& facts, std::vector<Feature>& features) {
  std::vector<std::string> columns;
  for (const Feature& feature : features) {
    if (feature.log_shift) columns.push_back(feature.column);
  }
  if (columns.empty()) return;
  const std::vector<LogShift> shifts = facts.log_shifts(columns);
  for (auto shift = shifts.begin(); Feature & feature : features) {
    if (!feature.log_shift) continue;
    if (shift->has_zero) feature.log_shift = std::isinf(shift->least) ? 1 : shift->least;
    ++shift;
  }
}

// A user may well expect these to be features.
void note_numbers_left_out(const Table& table, const Choices& choices,
                           std::vector<std::string>& notes) {
  std::vector<std::string> ids;
  std::vector<std::string> labels;
  std::vector<std::string> mixed;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Column& column = table.columns[i];
    if (!choices[i].option.empty()) continue;
    if (choices[i].use == Use::id && column.is_role_guessed) ids.push_back(column.name);
    if (choices[i].use == Use::label &&
        (column.is_role_guessed || column.kind == ColumnKind::boolean)) {
      labels.push_back(column.name);
    }
    if (column.kind == ColumnKind::text && 2 * column.like_numbers > table.rows - column.missing) {
      mixed.push_back(column.name);
    }
  }
  const auto note = [&](const std::vector<std::string>& names, std::string_view of_one,
                        std::string_view of_several) {
    if (names.size() == 1) notes.push_back(fmt::format("{} {}", quote(names[0]), of_one));
    if (names.size() > 1) notes.push_back(fmt::format("{} {}", abridged(names), of_several));
  };
  note(ids, "looks like an id, so it is no feature unless ⟦columns⟧ names it",
       "look like ids, so they are no features unless ⟦columns⟧ names them");
  note(labels, "looks like a label, so it is no feature unless ⟦columns⟧ names it",
       "look like labels, so they are no features unless ⟦columns⟧ names them");
  note(mixed,
       "looks like numbers but holds text, so it is no feature; make its cells plain numbers to "
       "use it",
       "look like numbers but hold text, so they are no features; make their cells plain numbers "
       "to use them");
}

MarkerScale scale_of_choice(const Column& column, const Choice& choice,
                            const Selection& selection) {
  if (choice.transform == "⟦asinh⟧") return MarkerScale::asinh;
  if (choice.transform == "⟦logicle⟧") return MarkerScale::logicle;
  const bool is_ours = choice.transform.empty() && selection.scaling != Scaling::hellinger &&
                       selection.scaling != Scaling::chi_square;
  if (!is_ours || !column.channel || !column.channel->is_intensity()) return MarkerScale::linear;
  return selection.marker_scale.value_or(MarkerScale::asinh);
}

void add_features(const CellFacts& facts, const Column& column, const Choice& choice,
                  const Selection& selection, Preparation& preparation) {
  if (preparation.scaling == Scaling::hellinger &&
      (!choice.transform.empty() || choice.use == Use::categorical)) {
    fail("⟦scale=hellinger⟧ is for counts, so {} cannot be {}", quote(column.name),
         choice.transform.empty() ? "categorical" : "on a log scale");
  }
  Feature feature = {.column = column.name, .weight = choice.weight.value_or(1)};
  if (choice.use == Use::feature) {
    if (choice.transform == "⟦log⟧") feature.log_shift = 0;
    treat_as_channel(column, scale_of_choice(column, choice, selection), selection, feature);
    preparation.features.push_back(feature);
    return;
  }
  const CategoryNames categories = facts.categories(column);
  if (!categories) {
    fail("{} has more categories than the limit of {}; make it a ⟦label⟧", quote(column.name),
         most_categories);
  }
  add_category_features(feature, *categories, preparation.features);
}

// A user may not have meant to leave these out.
void note_numbers_in_no_layer(const Table& table, const Choices& choices,
                              std::vector<std::string>& notes) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (choices[i].use == Use::ignored && choices[i].option.empty()) {
      names.push_back(table.columns[i].name);
    }
  }
  if (!names.empty()) notes.push_back("left out for being in no ⟦layer⟧: " + abridged(names));
}

void record_other_use(const Column& column, const Choice& choice, Preparation& preparation) {
  if (choice.use == Use::id) preparation.ids.push_back(column.name);
  if (choice.use == Use::label) preparation.labels.push_back(column.name);
  if ((choice.use == Use::id || choice.use == Use::label) && !choice.option.empty()) {
    preparation.named_labels.push_back(column.name);
  }
  if (choice.use == Use::ignored && !choice.option.empty()) {
    preparation.ignored.push_back(column.name);
  }
  if (choice.use == Use::weights) preparation.weights = column.name;
}

}  // namespace

std::vector<std::string> Selection::spelled(bool with_labels) const {
  std::vector<std::string> names = categorical;
  if (target_type != TargetType::numbers) names.insert(names.end(), target.begin(), target.end());
  if (with_labels) {
    names.insert(names.end(), labels.begin(), labels.end());
    names.insert(names.end(), ids.begin(), ids.end());
  }
  return names;
}

void add_category_features(Feature feature, const std::vector<std::string>& categories,
                           std::vector<Feature>& features) {
  // Among words, 250.1 and 250.10 are codes. Among numbers they may be one number, saved twice.
  const auto is_word = [](auto& category) {
    return !parse_number(category) && !read_truth(category);
  };
  feature.is_spelled = std::ranges::any_of(categories, is_word);
  for (const std::string& category : categories) {
    feature.category = category;
    features.push_back(feature);
  }
}

ColumnsInUse Selection::in_use() const {
  ColumnsInUse use = {.named = features, .ignored = ignore};
  for (const LayerRequest& layer : layers) use.named.push_back(layer.columns);
  if (names_features()) use.others = ColumnsInUse::Others::none;
  for (const auto* list : {&categorical, &labels, &ids, &target}) {
    use.named.insert(use.named.end(), list->begin(), list->end());
  }
  if (weights) use.named.push_back(*weights);
  return use;
}

CategoryNames distinct_categories(const Table& table, const Column& column) {
  const Texts cells = categories_of(table, column);
  std::set<std::string_view> distinct;
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (!cells[row].empty()) distinct.insert(cells[row]);
    if (distinct.size() > most_categories) return std::nullopt;
  }
  return std::vector<std::string>(distinct.begin(), distinct.end());
}

void add_categories(const CategoryNames& more, CategoryNames& all) {
  if (!more || !all) return all.reset();
  std::vector<std::string> both;
  std::ranges::set_union(*all, *more, std::back_inserter(both));
  all = std::move(both);
  if (all->size() > most_categories) all.reset();
}

std::vector<LogShift> log_shifts(const Table& table, const std::vector<std::string>& columns) {
  const ColumnFinder finder(table);
  std::vector<std::optional<std::size_t>> slots;
  for (const std::string& name : columns) {
    const Column& column = table.columns[finder.find(name).value()];
    require_numbers(table, column);
    slots.push_back(column.slot);
  }
  std::vector<LogShift> shifts(columns.size());
  for_each_row(*table.numbers, 0, table.rows,
               [&](std::size_t /*row*/, std::span<const double> all) {
                 for (std::size_t k = 0; k < shifts.size(); ++k) {
                   const double value = slots[k] ? all[*slots[k]] : missing_value;
                   shifts[k].has_zero |= value == 0;
                   if (value > 0) shifts[k].least = std::min(shifts[k].least, value);
                 }
               });
  return shifts;
}

Preparation select_columns(const Table& table, const Selection& selection,
                           std::vector<std::string>& notes) {
  const CellFacts facts = {[&](auto& column) { return distinct_categories(table, column); },
                           [&](auto& columns) { return log_shifts(table, columns); }};
  return select_columns(table, facts, selection, notes);
}

Preparation select_columns(const Table& table, const CellFacts& facts, const Selection& selection,
                           std::vector<std::string>& notes) {
  Preparation preparation = {.scaling = selection.scaling.value_or(Scaling::automatic),
                             .has_names = table.has_names,
                             .has_named_features = selection.names_features()};
  std::vector<std::string> empty;
  const Choices choices = all_choices(table, facts, selection);
  std::vector<std::size_t> order(choices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return choices[i].rank; });
  for (const std::size_t i : order) {
    const Column& column = table.columns[i];
    const Choice& choice = choices[i];
    const bool is_feature = choice.use == Use::feature || choice.use == Use::categorical;
    if (!choice.transform.empty() && choice.use != Use::feature) {
      fail("{} names {}, which is not a numeric feature", choice.transform, quote(column.name));
    }
    if (choice.weight && !is_feature) {
      fail("⟦column-weights⟧ names {}, which is not a feature", quote(column.name));
    }
    record_other_use(column, choice, preparation);
    if (!is_feature || choice.weight == 0) continue;
    if (column.kind == ColumnKind::empty) {
      empty.push_back(column.name);
    } else {
      add_features(facts, column, choice, selection, preparation);
    }
  }
  if (!selection.names_features()) note_numbers_left_out(table, choices, notes);
  if (!selection.layers.empty()) note_numbers_in_no_layer(table, choices, notes);
  preparation.layers = layers_of(table, selection.layers, preparation.features);
  if (!empty.empty() && !table.fields) {
    notes.push_back("left out for being empty: " + abridged(empty));
  }
  if (preparation.features.empty()) {
    fail(
        "{} has no column to make a map of; ⟦inspect⟧ shows how it was read, and ⟦columns⟧ "
        "names features",
        table.source);
  }
  set_log_shifts(facts, preparation.features);
  preparation.fields = table.fields;
  if (preparation.fields) weigh_by_area(preparation);
  return preparation;
}

}  // namespace tessom
