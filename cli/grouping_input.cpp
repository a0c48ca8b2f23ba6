#include "grouping_input.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/table/fields.h"
#include "tessom/table/names.h"
#include "tessom/table/several.h"

namespace tessom::cli {
namespace {

std::vector<std::string> grouping_lists(const Grouping& grouping) {
  std::vector<std::string> lists = grouping.time;
  if (!grouping.by.empty()) lists.push_back(grouping.by);
  return lists;
}

}  // namespace

Option by_option(Grouping& grouping, const std::string& help) {
  return {"by", Type::column, help + ". With several files, `file` has each row's file name", "",
          [&grouping](const Value& value) {
            if (!grouping.by.empty()) fail("⟦by⟧ takes one column, and is given twice");
            grouping.by = value.text;
          }};
}

Option time_option(Grouping& grouping, const std::string& help) {
  return columns_option("time", help + ". `file` takes several files in their order",
                        grouping.time);
}

Option subject_option(Grouping& grouping) {
  return columns_option("id", "With ⟦time⟧: the column that tells whose each row is", grouping.id,
                        "the label that occurs once at each time");
}

Option cluster_names_option(std::vector<std::string>& lists) {
  return {"cluster-names", Type::text, "Names for clusters, such as 0=Rich,1=Poor",
          "what sets each apart", [&lists](const Value& value) { lists.push_back(value.text); }};
}

Option title_option(std::optional<std::string>& title) {
  return {"title", Type::text, "The heading", "what is shown",
          [&title](const Value& value) { title = value.text; }};
}

void name_files(Table& table, const DataInput& data, const Grouping& grouping) {
  add_calendar_column(table, grouping.by);
  const bool is_asked_for =
      is_listed(file_column, grouping_lists(grouping)) && !ColumnFinder(table).find(file_column);
  if (data.is_several() || is_asked_for) add_file_column(table, data.memory() / 16);
}

Table read_grouped(const DataInput& data, const Map& map, const Grouping& grouping) {
  DataInput input = data;
  input.options.spelled.insert(input.options.spelled.end(), grouping.id.begin(), grouping.id.end());
  Table table = input.read_for(map);
  name_files(table, data, grouping);
  return table;
}

void set_aside(const Grouping& grouping, const Table& table, Selection& selection) {
  const std::vector<std::string> lists = grouping_lists(grouping);
  if (lists.empty()) return;
  // A misspelt name is refused before the training.
  Table names = {.source = table.source, .columns = {{std::string(file_column)}}};
  for (const Column& column : table.columns) names.columns.push_back({column.name});
  const ColumnFinder finder(names);
  finder.find_all({grouping.by}, "⟦by⟧");
  finder.find_all(grouping.time, "⟦time⟧");
  const std::vector<std::string> weights = {selection.weights.value_or("")};
  for (const Column& column : table.columns) {
    const auto lists_it = [&](const auto* list) { return is_listed(column.name, *list); };
    const std::array<const std::vector<std::string>*, 6> uses = {
        &selection.features, &selection.categorical, &selection.ignore,
        &selection.ids,      &selection.labels,      &weights};
    if (lists_it(&lists) && std::ranges::none_of(uses, lists_it)) {
      selection.labels.push_back(column.name);
    }
  }
}

}  // namespace tessom::cli
