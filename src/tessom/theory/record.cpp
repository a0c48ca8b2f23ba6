#include "tessom/theory/record.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"

namespace tessom::theory {
namespace {

using Entry = ExperimentTable::Entry;

constexpr std::size_t greatest_exact_count = std::size_t{1} << 53U;

bool is_whole(double value) {
  return std::abs(value) <= static_cast<double>(greatest_exact_count) && value == std::floor(value);
}

std::string entry_text(const Entry& entry) {
  const double* const value = std::get_if<double>(&entry);
  if (!value) return std::get<std::string>(entry);
  if (std::isnan(*value)) return "-";
  return is_whole(*value) ? fmt::format("{:.0f}", *value) : fmt::format("{:.6g}", *value);
}

nlohmann::ordered_json entry_json(const Entry& entry) {
  const double* const value = std::get_if<double>(&entry);
  if (!value) return std::get<std::string>(entry);
  if (is_whole(*value)) return static_cast<std::int64_t>(*value);
  return *value;
}

}  // namespace

std::optional<std::string> Record::take(const std::string& name) {
  auto given = unread_.extract(name);
  return given ? std::optional(std::move(given.mapped())) : std::nullopt;
}

std::optional<std::size_t> Record::count(const std::string& name, std::size_t least,
                                         std::size_t most) {
  const std::optional<std::string> text = take(name);
  if (!text) return std::nullopt;
  const std::optional<std::size_t> value = parse_count(*text);
  if (!value || *value < least || *value > most) {
    fail("⟦{}⟧ cannot be {}; here it must be a whole number from {} to {}", name, quote(*text),
         least, most);
  }
  // The threads change no result, so the output does not tell of them.
  if (name != "threads") settings_.emplace_back(name, static_cast<double>(*value));
  return value;
}

std::size_t Record::count(const std::string& name, std::size_t usual, std::size_t least,
                          std::size_t most) {
  unread_.try_emplace(name, std::to_string(usual));
  return count(name, least, most).value();
}

std::optional<double> Record::number(const std::string& name, std::optional<double> usual,
                                     double least, double most) {
  std::optional<double> value = usual;
  if (const std::optional<std::string> text = take(name)) {
    value = parse_number(*text);
    if (!value || !(*value >= least && *value <= most)) {
      fail("⟦{}⟧ cannot be {}; it must be a number from {} to {}", name, quote(*text), least, most);
    }
  }
  if (value) settings_.emplace_back(name, *value);
  return value;
}

Effort Record::begin() {
  Effort effort = {count("seed", 1, 0, greatest_exact_count), count("threads", 0, 0, most_threads),
                   progress_};
  if (!unread_.empty()) {
    fail("the experiment {} has no option ⟦{}⟧", experiment_, printable(unread_.begin()->first));
  }
  return effort;
}

void Record::add_list(std::string name, const Matrix<double>& values) {
  lists_.emplace_back(std::move(name), values);
}

void Record::add_list(std::string name, const std::vector<double>& values) {
  Matrix<double> column(values.size(), 1);
  std::ranges::copy(values, column.values().begin());
  add_list(std::move(name), column);
}

std::string Record::text() const {
  std::string text = experiment_;
  for (const auto& [name, value] : settings_) {
    text += fmt::format(" ⟦{}={}⟧", name, entry_text(value));
  }
  TextRows lines;
  lines.reserve(values_.size());
  for (const auto& [name, value] : values_) lines.push_back({name, entry_text(value)});
  text += lines.empty() ? "\n" : "\n\n" + in_columns(lines, Align::left);
  for (const ExperimentTable& table : result_.tables) {
    lines = {table.columns};
    for (const std::vector<Entry>& row : table.rows) {
      std::ranges::transform(row, std::back_inserter(lines.emplace_back()), entry_text);
    }
    text += fmt::format("\n{}\n{}", table.title, in_columns(lines, Align::left));
  }
  return text;
}

std::string Record::json() const {
  using Object = nlohmann::ordered_json;
  Object json = {{"experiment", experiment_}};
  for (const auto& [name, value] : settings_) json[name] = entry_json(value);
  for (const auto& [name, value] : values_) json[name] = entry_json(value);
  for (const auto& [name, values] : lists_) {
    Object& list = json[name];
    for (std::size_t i = 0; i < values.rows(); ++i) {
      const std::vector<double> row(values.row(i).begin(), values.row(i).end());
      list.push_back(row.size() == 1 ? Object(row[0]) : Object(row));
    }
  }
  for (const ExperimentTable& table : result_.tables) {
    Object& list = json[table.name];
    for (const std::vector<Entry>& row : table.rows) {
      Object& fields = list.emplace_back();
      for (std::size_t k = 0; k < row.size(); ++k) fields[table.columns[k]] = entry_json(row[k]);
    }
  }
  json["notes"] = result_.notes;
  return json.dump();
}

ExperimentResult Record::finish(std::string svg) {
  result_.text = text();
  result_.json = json();
  result_.svg = std::move(svg);
  report(progress_, 1);
  return std::move(result_);
}

}  // namespace tessom::theory
