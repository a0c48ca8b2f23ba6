#include "tessom/table/names.h"

#include <algorithm>
#include <unordered_set>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/header_advice.h"

namespace tessom {
namespace {

// Also undoes what writing a name can do to it: an apostrophe that keeps it from being a formula,
// and underscores for spaces.
std::string loose(std::string_view name) {
  if (name.starts_with('\'')) name.remove_prefix(1);
  std::string result = folded(name);
  std::ranges::replace(result, '_', ' ');
  return joined(split(result, ','), ",");
}

// "alpha*" stands for every name that starts with "alpha".
bool fits_pattern(std::string_view name, std::string_view pattern) {
  return pattern.ends_with('*') &&
         loose(name).starts_with(loose(pattern).substr(0, loose(pattern).size() - 1));
}

}  // namespace

ColumnFinder::ColumnFinder(const Table& table) : table_(&table) {
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    exact_.emplace(table.columns[index].name, index);
    const auto [entry, is_new] = loose_.emplace(loose(table.columns[index].name), index);
    if (!is_new) entry->second.reset();
  }
  // A channel also answers to its detector's name and to its marker's, unless a column has that.
  std::unordered_map<std::string, std::optional<std::size_t>> others;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const std::optional<Channel>& channel = table.columns[index].channel;
    if (!channel) continue;
    exact_.emplace(channel->name, index);
    for (const std::string& name : {channel->name, channel->marker}) {
      if (name.empty()) continue;
      std::optional<std::size_t>& own = others.emplace(loose(name), index).first->second;
      if (own != index) own.reset();
    }
  }
  loose_.merge(others);
}

std::optional<std::size_t> ColumnFinder::find(std::string_view name) const {
  for (const std::string_view spelling : {name, trimmed(name)}) {
    if (const auto entry = exact_.find(spelling); entry != exact_.end()) return entry->second;
  }
  const auto entry = loose_.find(loose(name));
  return entry == loose_.end() ? std::nullopt : entry->second;
}

std::vector<std::size_t> ColumnFinder::find_all(const std::vector<std::string>& lists,
                                                std::string_view option) const {
  constexpr std::size_t most_parts_in_name = 16;
  std::vector<std::size_t> found;
  for (const std::string& list : lists) {
    if (const auto entry = exact_.find(list); entry != exact_.end()) {
      found.push_back(entry->second);
      continue;
    }
    const std::vector<std::string> parts = split(list, ',');
    for (auto first = parts.begin(); first != parts.end();) {
      auto last = first + std::min<std::ptrdiff_t>(most_parts_in_name, parts.end() - first);
      while (last != first && !find(joined({first, last}, ","))) --last;
      if (last != first) {
        found.push_back(find(joined({first, last}, ",")).value());
      } else if (!(last++)->empty() && !add_matches(*first, found)) {
        fail("{} names {}, but {} has no such column; it has {}{}", option, quote(*first),
             table_->source, abridged(column_names(*table_), 40), header_advice(*table_));
      }
      first = last;
    }
  }
  return found;
}

bool ColumnFinder::add_matches(std::string_view pattern, std::vector<std::size_t>& found) const {
  const std::size_t before = found.size();
  for (std::size_t index = 0; index < table_->columns.size(); ++index) {
    if (fits_pattern(table_->columns[index].name, pattern)) found.push_back(index);
  }
  return found.size() > before;
}

bool is_listed(std::string_view name, const std::vector<std::string>& lists) {
  const std::string wanted = "," + loose(name) + ",";
  return std::ranges::any_of(lists, [&](const std::string& list) {
    const auto fits = [&](const std::string& part) { return fits_pattern(name, part); };
    return ("," + loose(list) + ",").find(wanted) != std::string::npos ||
           (list.find('*') != std::string::npos && std::ranges::any_of(split(list, ','), fits));
  });
}

ListedNames::ListedNames(const std::vector<std::string>& lists) : lists_(&lists) {
  for (const std::string& list : lists) {
    for (const std::string& part : split(list, ',')) parts_.insert(loose(part));
  }
}

bool ListedNames::has(std::string_view name) const {
  const bool has_comma = name.find(',') != std::string_view::npos;
  return has_comma ? is_listed(name, *lists_) : parts_.contains(loose(name));
}

std::vector<std::string> made_unique(std::vector<std::string> names) {
  std::unordered_set<std::string> taken(names.begin(), names.end());
  std::unordered_map<std::string, std::size_t> uses;
  for (std::string& name : names) {
    std::size_t& count = uses[name];
    if (++count == 1) continue;
    while (!taken.insert(fmt::format("{}_{}", name, count)).second) ++count;
    name = fmt::format("{}_{}", name, count);
  }
  return names;
}

std::string numbered_name(std::size_t column) {
  return 'x' + std::to_string(column);
}

std::vector<std::string> column_names(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const Column& column : table.columns) names.push_back(column.name);
  return names;
}

}  // namespace tessom
