#include <fmt/core.h>

#include <algorithm>

#include "command.h"
#include "inputs.h"
#include "json_output.h"
#include "print.h"
#include "tessom/api/within_memory.h"

namespace tessom::cli {
namespace {

std::string score_lines(const Scores& scores) {
  std::size_t width = 0;
  for (const auto& entry : scores.values) width = std::max(width, name_of(entry.first).size());
  std::string text;
  const auto add = [&](std::string_view name, double value) {
    text += fmt::format("{:<{}}  {}\n", name, width, number_or_undefined(value, 6));
  };
  for (const auto& [measure, value] : scores.values) add(name_of(measure), value);
  if (scores.euclidean_mse) add("euclidean_mse", *scores.euclidean_mse);
  return text;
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

class Score final : public Command {
 public:
  About about() const override {
    return {"score", "Measure how well a map fits a table",
            "  tessom score countries.som countries_2000.csv\n"
            "  tessom score penguins.som penguins.csv --measures all"};
  }

  std::vector<Group> groups() override {
    Group measures = measures_group(options_);
    measures.options.push_back(column_option("label", "Measures the purity of these classes",
                                             options_.label, "the first label that has some"));
    measures.options.push_back(seed_option(options_.seed));
    return {{"Options",
             {model_.argument(), data_.arguments(), json_option(json_),
              threads_option(data_.options.threads), memory_option(data_.memory_given)}},
            measures,
            reading_group(data_.options)};
  }

  void run() override {
    check(options_);
    if (options_.label) options_.measures.insert(Measure::purity);
    options_.threads = data_.options.threads;
    const Map map = model_.read();
    const Table table = data_.read_for(map);
    const Scores scores = score_within(map, table, options_, data_.memory());
    print_notes(scores.notes);
    json_ ? print_json(scores_json(table, scores)) : print_result(score_lines(scores));
  }

 private:
  ModelInput model_;
  DataInput data_;
  ScoreOptions options_;
  bool json_ = false;
};

const Listed<Score> score_command(40);

}  // namespace
}  // namespace tessom::cli
