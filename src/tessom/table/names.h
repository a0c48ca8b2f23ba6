// Finding columns by the names that users type.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tessom/table/table.h"

namespace tessom {

class ColumnFinder {
 public:
  explicit ColumnFinder(const Table& table);

  // The exact name or else, if only one column fits, that name in any case and spacing.
  std::optional<std::size_t> find(std::string_view name) const;

  // Each entry may list several names with commas between them, and a name may hold commas.
  // "alpha*" is all that start with "alpha". Throws an error that names `option` for one that is
  // not there.
  std::vector<std::size_t> find_all(const std::vector<std::string>& lists,
                                    std::string_view option) const;

 private:
  bool add_matches(std::string_view pattern, std::vector<std::size_t>& found) const;

  const Table* table_;
  std::unordered_map<std::string_view, std::size_t> exact_;
  std::unordered_map<std::string, std::optional<std::size_t>> loose_;
};

// Whether `name` could be among the names in `lists`.
bool is_listed(std::string_view name, const std::vector<std::string>& lists);

// The same test, for many names.
class ListedNames {
 public:
  explicit ListedNames(const std::vector<std::string>& lists);

  bool has(std::string_view name) const;

 private:
  const std::vector<std::string>* lists_;
  std::unordered_set<std::string> parts_;
};

// A repeated name gets a suffix: mass, mass_2, mass_3.
std::vector<std::string> made_unique(std::vector<std::string> names);

// The name of a column that has none: x0, x1, ...
std::string numbered_name(std::size_t column);

std::vector<std::string> column_names(const Table& table);

}  // namespace tessom
