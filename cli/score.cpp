

#include "command.h"
#include "inputs.h"
#include "json_output.h"
#include "print.h"
#include "tessom/api/within_memory.h"
#include "tessom/core/text.h"
#include "tessom/model/placement.h"

namespace tessom::cli {
namespace {

std::string score_lines(const Scores& scores) {
  TextRows rows;
  const auto add = [&](std::string_view name, double value) {
    rows.push_back({std::string(name), number_or_undefined(value, 6)});
  };
  for (const auto& [measure, value] : scores.values) add(name_of(measure), value);
  if (scores.euclidean_mse) add("euclidean_mse", *scores.euclidean_mse);
  return in_columns(rows, Align::left);
}

JsonObject scores_json(const Table& table, const Scores& scores) {
  JsonObject json = {{"rows", table.rows}};
  for (const auto& [measure, value] : scores.values) json[std::string(name_of(measure))] = value;
  if (scores.euclidean_mse) json["euclidean_mse"] = *scores.euclidean_mse;
  for (auto k = -static_cast<long>(scores.function.reach());
       double value : scores.function.values) {
    json["topographic_function_curve"].push_back({k++, value});
  }
  if (scores.sampled_rows > 0) json["sampled_rows"] = scores.sampled_rows;
  return json;
}

void run_score(const Parse& parse) {
  ModelInput model;
  DataInput data;
  ScoreOptions options;
  bool as_json = false;
  Group measures = measures_group(options);
  measures.options.push_back(column_option("label", "Measures the purity of these classes",
                                           options.label, "the first label that has some"));
  measures.options.push_back(seed_option(options.seed));
  parse({{"Options",
          {model.argument(), data.arguments(), json_option(as_json),
           threads_option(data.options.threads), memory_option(data.memory_given)}},
         measures,
         reading_group(data.options)});

  check(options);
  if (options.label) options.measures.insert(Measure::purity);
  options.threads = data.options.threads;
  const Map map = model.read();
  data.options.in_use = columns_to_place(map.preparation);
  std::vector<std::string>& named = data.options.in_use.named;
  if (options.label) named.push_back(*options.label);
  if (map.target) named.push_back(joined(map.target->columns(), ","));
  const Table table = data.read_for(map);
  const Scores scores = score_within(map, table, options, data.memory());
  print_notes(scores.notes);
  as_json ? print_json(scores_json(table, scores)) : print_result(score_lines(scores));
}

}  // namespace

const Command score_command = {"score", "Measure how well a map fits a table",
                               "  tessom score countries.som countries_2000.csv\n"
                               "  tessom score penguins.som penguins.csv --measures all",
                               run_score};

}  // namespace tessom::cli
