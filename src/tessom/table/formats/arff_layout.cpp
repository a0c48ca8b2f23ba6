// Weka's ARFF files: a line for each attribute, and then rows of values.
#include <algorithm>
#include <string>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/csv/layout.h"

namespace tessom {
namespace {

// Takes a value off the front. It ends at one of `ends` unless it is in single or double quotes,
// within which a backslash escapes.
std::string take_value(std::string_view& text, std::string_view ends) {
  text = trimmed(text);
  if (!text.starts_with('\'') && !text.starts_with('"')) {
    const std::string_view value = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(value.size());
    return trimmed(value) == "?" ? "" : std::string(trimmed(value));
  }
  std::string value;
  std::size_t at = 1;
  for (; at < text.size() && text[at] != text[0]; ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) ++at;
    value += text[at];
  }
  text.remove_prefix(std::min(at + 1, text.size()));
  return value;
}

void rewrite_arff_row(Record& record, std::size_t columns) {
  std::string_view rest = trimmed(record.lines.text);
  record.fields.clear();
  if (rest.starts_with('{')) {
    fail("line {} is a sparse row; save the dense rows as ARFF or CSV", record.lines.first);
  }
  const std::string_view ends =
      rest.find(',') == std::string_view::npos && columns > 1 ? " \t" : ",";
  while (!rest.empty() && rest[0] != '%' && record.fields.size() <= columns) {
    record.fields.push_back(take_value(rest, ends));
    rest = trimmed(rest);
    if (rest.starts_with(',')) rest.remove_prefix(1);
  }
}

void add_attribute(std::string_view declaration, Layout& layout) {
  layout.names.push_back(take_value(declaration, " \t{"));
  const std::string type = folded(declaration);
  if (type.starts_with("relational")) {
    fail("{} holds tables, and not values", quote(layout.names.back()));
  }
  const bool is_number =
      type.starts_with("numeric") || type.starts_with("real") || type.starts_with("integer");
  layout.roles.push_back(is_number ? Role::data : Role::label);
}

}  // namespace

std::optional<Layout> arff_layout(Lines head) {
  constexpr std::string_view attribute = "@attribute";
  Layout layout;
  bool has_relation = false;
  for (; !head.text.empty(); head = after(head, 1)) {
    const std::string_view line = trimmed(head.text.substr(0, head.text.find('\n')));
    if (line.empty() || line[0] == '%') continue;
    const std::string keyword = folded(line.substr(0, attribute.size()));
    has_relation = has_relation || keyword.starts_with("@relation");
    if (!has_relation) return std::nullopt;
    if (keyword == attribute) add_attribute(line.substr(attribute.size()), layout);
    if (!keyword.starts_with("@data")) continue;
    layout.first_line = head.first + 1;
    layout.quoting = Quoting::none;
    layout.guesses = {{"format", "ARFF"}};
    layout.rewrite = [columns = layout.names.size()](Record& record) {
      rewrite_arff_row(record, columns);
    };
    return layout;
  }
  if (has_relation) {
    fail("it starts as an ARFF file, but has no @data in its first {} lines", head.first);
  }
  return std::nullopt;
}

}  // namespace tessom
