// The option schema. An option's id, type, help, default and field are declared once, and the
// command line, Python and the reference are all made from that.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/core/diagnostic.h"
#include "tessom/core/text.h"
#include "tessom/fit/fit_options.h"

namespace tessom::options {

enum class Type {
  flag,
  count,
  number,
  choice,
  text,
  size,
  schedule,
  bytes,
  place,
  path,
  column,
  columns,
  column_weights,
  words,
  regions,
  layer
};
TESSOM_NAMES(Type, "flag", "count", "number", "choice", "text", "size", "schedule", "bytes",
             "place", "path", "column", "columns", "column_weights", "words", "regions", "layer")

// What a help text calls a value of this type, such as START:END.
std::string_view placeholder(Type type);

// What a program has in memory, where a command line would name a file.
using Object = std::variant<Lattice, Start, RegionFile>;

struct Value {
  std::string text;  // For an object, its name.
  std::shared_ptr<const Object> object = {};
};

struct Option {
  std::string id;
  Type type;
  std::string help;
  std::string by_default;  // In words, or empty.

  // Stores the value in the option's field, or throws.
  std::function<void(const Value&)> take;

  bool required = false;
  bool takes_list = false;  // Of values of its type: a command's files, or candidates to compare.

  // The help and the default.
  std::string description() const;
};

struct Group {
  std::string title;
  std::vector<Option> options;
};

using Values = std::vector<std::pair<std::string, Value>>;

// Gives each value to the option with its id, and throws for an unknown id.
void take(const Values& values, const std::vector<Group>& groups);

std::size_t count_for(std::string_view id, const std::string& text);
double number_for(std::string_view id, const std::string& text);

Option flag(const std::string& id, const std::string& help, bool& field);
Option path_option(const std::string& id, const std::string& help, std::filesystem::path& field);
Option columns_option(const std::string& id, const std::string& help,
                      std::vector<std::string>& field, const std::string& by_default = "");
Option required(Option option);

// In each of these, `field` may be an optional.

template <class Field>
Option count_option(const std::string& id, const std::string& help, Field& field,
                    const std::string& by_default = "") {
  return {id, Type::count, help, by_default,
          [id, &field](const Value& value) { field = count_for(id, value.text); }};
}

template <class Field>
Option number_option(const std::string& id, const std::string& help, Field& field,
                     const std::string& by_default = "") {
  return {id, Type::number, help, by_default,
          [id, &field](const Value& value) { field = number_for(id, value.text); }};
}

template <class Field>
Option column_option(const std::string& id, const std::string& help, Field& field,
                     const std::string& by_default = "") {
  return {id, Type::column, help, by_default, [&field](const Value& value) { field = value.text; }};
}

template <class Enum, class Field>
Option choice_option(const std::string& id, const std::string& help, Field& field,
                     const std::string& by_default = "") {
  const Names all = names(Enum{});
  return {id, Type::choice, help + ": " + joined({all.begin(), all.end()}), by_default,
          [id, &field](const Value& value) {
            field = choice_named<Enum>(value.text, option_name(id));
          }};
}

}  // namespace tessom::options
