#include "print.h"

#include <fmt/core.h>

#include <cmath>

#include "json_output.h"
#include "tessom/core/file.h"
#include "tessom/core/os/process.h"
#include "tessom/core/output.h"
#include "tessom/figure/figure_file.h"

namespace tessom::cli {

Option json_option(bool& json) {
  return flag("json", "Print one JSON object", json);
}

void print_result(std::string_view text) {
  write_file("-", FileKind::other, with_controls_escaped(text));
}

void print_message(std::string_view text) {
  os::write_message(with_controls_escaped(text));
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) print_message("note: " + styled(note, as_flag) + "\n");
}

std::string wrapped(std::string_view text, std::size_t width) {
  std::string lines;
  std::size_t line_start = 0;
  for (const std::string& word : split(text, ' ')) {
    if (lines.size() > line_start && lines.size() - line_start + word.size() >= width) {
      lines += '\n';
      line_start = lines.size();
    }
    lines += (lines.size() > line_start ? " " : "") + printable(word, width);
  }
  return lines;
}

std::string summary_line(std::string_view subject, std::string_view text) {
  return fmt::format("{:<10}{}\n", subject, text);
}

std::string number_or_undefined(double value, int digits) {
  return std::isnan(value) ? "undefined" : fmt::format("{:.{}g}", value, digits);
}

std::string error_lines(const Errors& errors) {
  return fmt::format(
      "mse                 {:.6g}\nquantization_error  {:.6g}\ntopographic_error   {:.6g}\n",
      errors.mse, errors.quantization_error, errors.topographic_error);
}

std::string guesses_text(const Table& table) {
  std::vector<std::string> parts;
  parts.reserve(table.guesses.size());
  for (const Guess& guess : table.guesses) parts.push_back(guess.subject + " " + guess.value);
  return joined(parts, "; ");
}

void print_written(const std::filesystem::path& path, bool json) {
  if (path != "-") print_message("wrote " + utf8_of(path) + "\n");
  if (json) print_json({{"output", utf8_of(path)}});
}

void print_json(const JsonObject& json) {
  print_result(json.dump(-1, ' ', false, JsonObject::error_handler_t::replace) + "\n");
}

void add_errors(const Errors& errors, JsonObject& json) {
  json["mse"] = errors.mse;
  json["quantization_error"] = errors.quantization_error;
  json["topographic_error"] = errors.topographic_error;
}

void write_figure(const std::filesystem::path& path, std::string_view svg) {
  print_notes(save_figure(svg, path));
  print_written(path, false);
}

}  // namespace tessom::cli
