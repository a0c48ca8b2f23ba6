#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command.h"
#include "inputs.h"
#include "json_output.h"
#include "print.h"
#include "tessom/core/error.h"
#include "tessom/table/sparse.h"

namespace tessom::cli {
namespace {

std::string remark_on(const Column& column) {
  if (!column.problem.empty()) return "see below";
  if (column.channel) {
    return printable(column.channel->name == column.name ? column.channel->marker
                                                         : column.channel->name);
  }
  if (column.role == Role::id) return "id";
  if (column.role == Role::weight) return "weight";
  std::vector<std::string> first;
  for (std::size_t row = 0; row < column.text.size() && first.size() < 3; ++row) {
    const std::string text = printable(column.text[row], 20);
    if (!text.empty() && std::ranges::count(first, text) == 0) first.push_back(text);
  }
  return joined(first);
}

std::string description_of(const Table& table) {
  std::string text = summary_line("file", table.source);
  for (const Guess& guess : table.guesses) text += summary_line(guess.subject, guess.value);
  text += summary_line("rows", std::to_string(table.rows));

  std::size_t width = 6;
  for (const Column& column : table.columns) width = std::max(width, printable(column.name).size());
  const auto line = [&](auto name, auto kind, auto missing, auto mean, auto remark) {
    const auto full =
        fmt::format("{:<{}}  {:<6} {:>8} {:>13}  {}", name, width, kind, missing, mean, remark);
    text += fmt::format("{}\n", full.substr(0, full.find_last_not_of(' ') + 1));
  };
  text += '\n';
  line("column", "kind", "missing", "mean", "");
  constexpr std::size_t listed_sparse = 20;
  const std::size_t sparse = table.is_sparse() ? table.numbers->sparse()->rows.columns()
                                               : (table.fields ? table.columns.size() : 0);
  for (std::size_t k = 0; k < table.columns.size(); ++k) {
    if (k == listed_sparse && k < sparse) text += fmt::format("and {} more\n", sparse - k);
    if (k >= listed_sparse && k < sparse) continue;
    const Column& column = table.columns[k];
    line(printable(column.name), name_of(column.kind), column.missing,
         std::isnan(column.mean) ? "" : fmt::format("{:.6g}", column.mean), remark_on(column));
  }
  return text;
}

JsonObject json_of(const Table& table) {
  JsonObject json = {{"rows", table.rows}, {"columns", JsonObject::array()}};
  for (const Column& column : table.columns) {
    JsonObject entry = {{"name", column.name},
                        {"kind", name_of(column.kind)},
                        {"missing", column.missing},
                        {"mean", column.mean}};
    if (column.channel) {
      entry.update({{"channel", column.channel->name}, {"marker", column.channel->marker}});
    }
    if (!column.problem.empty()) entry["problem"] = styled(column.problem, as_flag);
    json["columns"].push_back(std::move(entry));
  }
  for (const Guess& guess : table.guesses) json["guesses"][guess.subject] = guess.value;
  json["notes"] = JsonObject::array();
  for (const std::string& note : table.notes) json["notes"].push_back(styled(note, as_flag));
  return json;
}

void run_inspect(const Parse& parse) {
  DataInput data;
  bool as_json = false;
  parse({{"Options", {data.argument(), json_option(as_json), threads_option(data.options.threads)}},
         reading_group(data.options)});

  const Table table = data.read();
  as_json ? print_json(json_of(table)) : print_result(description_of(table));
  std::vector<std::string> problems;
  for (const Column& column : table.columns) {
    if (!column.problem.empty() && problems.size() < 10) problems.push_back(column.problem);
  }
  if (!problems.empty()) throw Error(joined(problems, "\ntessom: "));
}

}  // namespace

const Command inspect_command = {"inspect", "Show how a file is read, column by column",
                                 "  tessom inspect air_quality.csv --missing=-200", run_inspect};

}  // namespace tessom::cli
