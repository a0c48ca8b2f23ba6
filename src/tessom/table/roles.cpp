#include "tessom/table/roles.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "tessom/core/random.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

constexpr std::size_t fewest_rows_of_index = 10;

// "CustomerID", "customer_id" and "Customer ID" are all "customer id".
std::string words_in_name(std::string_view name) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::string words;
  for (char before = ' '; const char c : name) {
    const bool is_break = std::string_view(" _-.:").find(c) != std::string_view::npos;
    if ((is_break || (is_upper(c) && is_lower(before))) && !words.ends_with(' ')) words += ' ';
    const bool numbers_a_word = c >= '0' && c <= '9' && (is_lower(before) || is_upper(before));
    if (!is_break) words += numbers_a_word ? std::string{' ', c} : std::string{c};
    before = c;
  }
  return folded(words);
}

// `list` has a space before and after each word.
bool is_among(std::string_view word, std::string_view list) {
  return !word.empty() && list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

// Those whose number names them, and does not count them.
constexpr std::string_view numbered_things =
    " account acct article booking card case client cust customer emp employee id invoice item "
    "code geo loan tracking member movie order passenger patient person phone policy product "
    "record ref reference row "
    "sample serial session station store student subject telephone ticket transaction user ";

bool is_named_as_id(const std::string& name, const std::set<std::string>& all_names) {
  const std::vector<std::string> words = split(name, ' ');
  const auto has = [&](std::string_view list) {
    return std::ranges::any_of(words,
                               [&](const std::string& word) { return is_among(word, list); });
  };
  if (has(" of count n ")) return false;  // As in "lines of code".
  if (has(" id uid uuid identifier postal postalcode postcode zipcode ")) return true;
  if (name.starts_with("unnamed 0") || name.starts_with("index level") ||
      name.starts_with("zip ")) {
    return true;
  }
  if (is_among(words.back(), " ids code zip pincode plz nbr phone sku ssn ")) return true;
  // Unless there is a "vote yes" beside "vote no".
  if (words.size() > 1 && is_among(words.back(), " no nr ")) {
    return !all_names.contains(name.substr(0, name.size() - 2) + "yes");
  }
  return std::ranges::any_of(
      std::array{"id", "no", "num", "number", "key"}, [&](std::string_view end) {
        return name.ends_with(end) &&
               is_among(split(std::string(trimmed(name.substr(0, name.size() - end.size()))), ' ')
                            .back(),
                        numbered_things);
      });
}

// From 0 or from 1, in any order.
bool numbers_the_rows(const WholeNumbers& whole, std::size_t rows) {
  if (rows < fewest_rows_of_index || (whole.least != 0 && whole.least != 1)) return false;
  if (whole.counts) return true;
  if (!whole.hash || whole.greatest - whole.least + 1 != static_cast<double>(rows)) return false;
  std::uint64_t hash = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    hash += hash_of_whole(whole.least + static_cast<double>(row));
  }
  return hash == whole.hash;
}

Role role_of(const Column& column, std::size_t rows, const std::set<std::string>& all_names) {
  const std::string name = words_in_name(column.name);
  const auto is_label_word = [](const std::string& word) {
    return is_among(word, " class label labels target ");
  };
  if (std::ranges::all_of(split(name, ' '), is_label_word)) return Role::label;
  if (!column.whole) return Role::data;
  // These may name other things too, as NO does a gas.
  const bool may_be_index =
      is_among(name, " index # no nr row rownames ") || column.name.ends_with("ID");
  const bool is_id = is_named_as_id(name, all_names) || (may_be_index && column.whole->rises) ||
                     numbers_the_rows(*column.whole, rows);
  return is_id ? Role::id : Role::data;
}

// What `tessom map` adds to a table says where its rows fell, and is no feature of them.
void set_placements_aside(Table& table) {
  const auto has = [&](std::string_view name) {
    return std::ranges::count(table.columns, name, &Column::name) > 0;
  };
  if (!has("unit") || !has("grid_x") || !has("distance")) return;
  for (Column& column : table.columns) {
    if (is_among(
            column.name,
            " unit grid_x grid_y grid_z distance cluster misfit map_x map_y map_z predicted ")) {
      column.role = Role::id;
    }
  }
}

}  // namespace

bool is_named_as_id_or_label(std::string_view name) {
  return role_of({.name = std::string(name), .whole = WholeNumbers{}}, 0, {}) != Role::data;
}

std::uint64_t hash_of_whole(double value) {
  return scrambled(std::bit_cast<std::uint64_t>(value + 0.5));
}

void guess_roles(Table& table) {
  table.has_guessed_roles = true;
  if (table.columns.size() < 2) return;
  set_placements_aside(table);
  std::set<std::string> names;
  for (const Column& column : table.columns) names.insert(words_in_name(column.name));
  for (Column& column : table.columns) {
    if (column.role != Role::data || column.kind != ColumnKind::number) continue;
    column.role = role_of(column, table.rows, names);
    column.is_role_guessed = column.role != Role::data;
  }
}

}  // namespace tessom
