#include "tessom/options/option.h"

#include <algorithm>
#include <array>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"

namespace tessom::options {

std::string_view placeholder(Type type) {
  static constexpr auto all = std::to_array<std::string_view>(
      {"", "N", "X", "NAME", "TEXT", "SIZE", "START:END", "SIZE", "X,Y", "FILE", "NAME", "NAME,...",
       "LIST", "WORD,...", "FILE", "LAYER"});
  return all.at(static_cast<std::size_t>(type));
}

std::string Option::description() const {
  return by_default.empty() ? help : help + ". Default: " + by_default;
}

void take(const Values& values, const std::vector<Group>& groups) {
  std::vector<Option> all;
  for (const Group& group : groups) {
    all.insert(all.end(), group.options.begin(), group.options.end());
  }
  for (const auto& given : values) {
    const auto option = std::ranges::find(all, given.first, &Option::id);
    if (option == all.end()) fail("⟦{}⟧ is not an option here", printable(given.first));
    option->take(given.second);
  }
}

std::size_t count_for(std::string_view id, const std::string& text) {
  if (const auto count = parse_count(text)) return *count;
  fail("⟦{}⟧ cannot be {}; it must be a whole number, and not negative", id, quote(text));
}

double number_for(std::string_view id, const std::string& text) {
  if (const auto number = parse_number(text)) return *number;
  fail("⟦{}⟧ cannot be {}; it must be a number", id, quote(text));
}

Option flag(const std::string& id, const std::string& help, bool& field) {
  return {id, Type::flag, help, "", [&field](const Value& /*value*/) { field = true; }};
}

Option path_option(const std::string& id, const std::string& help, std::filesystem::path& field) {
  return {id, Type::path, help, "", [id, &field](const Value& value) {
            if (value.text.empty()) fail("⟦{}⟧ is empty, but must name a file", id);
            field = path_from_utf8(value.text);
          }};
}

Option columns_option(const std::string& id, const std::string& help,
                      std::vector<std::string>& field, const std::string& by_default) {
  return {id, Type::columns, help, by_default,
          [&field](const Value& value) { field.push_back(value.text); }};
}

Option required(Option option) {
  option.required = true;
  return option;
}

}  // namespace tessom::options
