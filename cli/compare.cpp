#include "tessom/api/compare.h"

#include <algorithm>
#include <cmath>

#include "command.h"
#include "inputs.h"
#include "print.h"
#include "progress_bar.h"
#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/figure/tradeoff_figure.h"
#include "tessom/options/compare_arguments.h"

namespace tessom::cli {
namespace {

bool has_equal_smoothing(const Comparison& comparison) {
  return std::ranges::any_of(comparison.results, [](auto& each) { return each.sigma.has_value(); });
}

std::string means_table(const Comparison& comparison) {
  const bool counts_forbidden = !comparison.results[0].forbidden_prototypes.empty();
  TextRows rows = {{"candidate", "units"}};
  if (has_equal_smoothing(comparison)) rows[0].emplace_back("sigma");
  for (const auto& entry : comparison.tests) rows[0].emplace_back(name_of(entry.first));
  if (counts_forbidden) rows[0].emplace_back("forbidden_prototypes");
  for (const CandidateResult& each : comparison.results) {
    rows.push_back({printable(each.name), fmt::format("{:.0f}", each.units)});
    if (has_equal_smoothing(comparison)) {
      rows.back().push_back(each.sigma ? schedule_text(*each.sigma) : "");
    }
    for (const auto& entry : each.folds) {
      const double mean = mean_of_folds(entry.second);
      rows.back().push_back(std::abs(mean) < 1000 && std::abs(mean) >= 1e-3
                                ? fmt::format("{:.4f}", mean)
                                : number_or_undefined(mean, 5));
    }
    if (counts_forbidden) {
      rows.back().push_back(fmt::format("{:.1f}", mean_of_folds(each.forbidden_prototypes)));
    }
  }
  return in_columns(rows, Align::right);
}

std::string pairs_table(const Comparison& comparison) {
  const std::size_t choice = comparison.advice.choice;
  TextRows rows = {{"against " + printable(comparison.results[choice].name)}};
  for (const Measure measure : deciding_measures) {
    rows[0].insert(rows[0].end(), {std::string(name_of(measure)), "p"});
  }
  rows[0].insert(rows[0].end(), {"loss", "p"});
  for (std::size_t i = 0; i < comparison.results.size(); ++i) {
    if (i == choice || comparison.results[i].space != comparison.results[choice].space) {
      continue;
    }
    rows.push_back({printable(comparison.results[i].name)});
    const auto add = [&](const PairTest& pair, const std::string& difference) {
      rows.back().push_back(std::isnan(pair.difference) ? "undefined" : difference);
      rows.back().push_back(fmt::format("{:.2g}", pair.corrected_p_adjusted));
    };
    for (const Measure measure : deciding_measures) {
      const PairTest pair = comparison.tests.at(measure).between(i, choice);
      add(pair, fmt::format("{:+.3g}", pair.difference));
    }
    const PairTest loss = comparison.loss_tests.between(i, choice);
    add(loss, fmt::format("{:+.0f}%", 100 * std::expm1(loss.difference)));
  }
  if (rows.size() == 1) return {};
  return in_columns(rows, Align::right) +
         "The loss is MSE x (1.002 - t), where t is the lower of trustworthiness and continuity.\n"
         "p is from a t-test that allows for shared rows, with Holm's correction.\n\n";
}

// `command` trains the recommended candidate.
void print_comparison(const Comparison& comparison, const std::string& command) {
  std::string text = fmt::format(
      "Means on held-out rows, over {} folds{}{}\n\n", comparison.folds,
      comparison.repeats > 1 ? fmt::format(", repeated {} times", comparison.repeats) : "",
      has_equal_smoothing(comparison) ? ", at equal smoothing" : "");
  text += means_table(comparison) + "\n";
  if (!std::isnan(comparison.intrinsic_dimension)) {
    text += fmt::format("The data's intrinsic dimension is about {:.1f}.{}\n\n",
                        comparison.intrinsic_dimension,
                        differ_in_dimensions(comparison.results)
                            ? " A chain has 1, a tiling 2 and a cubic lattice 3."
                            : "");
  }
  if (comparison.results.size() > 1) text += pairs_table(comparison);
  print_result(text + wrapped(comparison.advice.text, 96) + "\n\n  " + command + "\n");
}

// Quoted for a POSIX shell.
std::string train_command_for(const std::string& data, const std::vector<Setting>& settings) {
  const bool looks_like_option = data.starts_with('-') && data != "-";
  std::string command = "tessom train " + shell_word((looks_like_option ? "./" : "") + data);
  for (const auto& [option, value] : settings) {
    command += " --" + option;
    if (!value.empty()) command += (value.starts_with('-') ? "=" : " ") + shell_word(value);
  }
  return command + " -o map.som";
}

void run_compare(const Parse& parse) {
  DataInput data;
  CompareArguments arguments;
  std::filesystem::path output;
  bool as_json = false;
  std::vector<Group> all = {
      {"Options",
       {data.argument(),
        path_option("output", "An .svg, .png or .pdf figure of error against topology", output),
        json_option(as_json), threads_option(data.options.threads)}}};
  for (const Group& group : arguments.groups()) all.push_back(group);
  all.push_back(arguments.recorded(reading_group(data.options)));
  parse(all);

  std::vector<Candidate> candidates = arguments.candidates();
  if (output == "-") fail("the comparison takes standard output, so -o must name a file");
  std::vector<std::filesystem::path> inputs = arguments.files();
  inputs.push_back(data.path);
  if (!output.empty()) check_figure_output(output, inputs, as_json);
  CompareOptions options = arguments.options;
  options.scoring.threads = data.options.threads;
  const std::vector<std::string>& labels = candidates[0].options.columns.labels;
  if (!labels.empty()) options.scoring.label = labels[0];

  data.options.spelled = candidates[0].options.columns.spelled();
  const Table table = data.read();
  const Comparison comparison = [&] {
    ProgressBar bar("comparing");
    options.progress = bar.callback();
    return compare(table, std::move(candidates), options);
  }();
  print_notes(comparison.notes);
  if (!output.empty()) {
    write_figure(output, tradeoff_svg(comparison));
  }
  const std::string command =
      train_command_for(utf8_of(data.path), comparison.recommended.settings);
  as_json ? print_result(comparison_json(comparison, command))
          : print_comparison(comparison, command);
}

}  // namespace

const Command compare_command = {
    "compare", "Cross-validate lattices and options, and say which to use",
    "  tessom compare penguins.csv -o tradeoff.svg\n"
    "  tessom compare penguins.csv --lattice square,cairo --size 6x6,10x10\n"
    "  tessom compare penguins.csv --lattice hexagonal --tune",
    run_compare};

}  // namespace tessom::cli
