// Results go to standard output, and all else to standard error.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "command.h"
#include "tessom/search/errors.h"
#include "tessom/table/table.h"

namespace tessom::cli {

Option json_option(bool& json);

// Control characters in either are spelled out. A message that cannot be printed stops no job.
void print_result(std::string_view text);
void print_message(std::string_view text);
void print_notes(const std::vector<std::string>& notes);

std::string wrapped(std::string_view text, std::size_t width);

// One line of a summary: a subject, and what there is to say of it.
std::string summary_line(std::string_view subject, std::string_view text);

std::string number_or_undefined(double value, int digits);
std::string error_lines(const Errors& errors);

// "encoding UTF-8; delimiter comma; header line 1"
std::string guesses_text(const Table& table);

// Says where the output went, unless that was standard output.
void print_written(const std::filesystem::path& path, bool json);

// Writes the file, and says so.
void write_figure(const std::filesystem::path& path, std::string_view svg);

}  // namespace tessom::cli
