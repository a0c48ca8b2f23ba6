// Small helpers for names, numbers and messages.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessom {

std::string_view trimmed(std::string_view text);

// Trimmed and in lower case, for comparing names.
std::string folded(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

void replace_all(std::string& text, std::string_view from, std::string_view to);

// The first few parts and a count of the rest.
std::string abridged(const std::vector<std::string>& parts, std::size_t most = 8);

// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

// Rows of cells, lined up in columns. The first column is always to the left.
using TextRows = std::vector<std::vector<std::string>>;
enum class Align : bool { left, right };
std::string in_columns(const TextRows& rows, Align align);

// A terminal obeys control characters, so all but line feeds and tabs are spelled out: \u001b.
std::string with_controls_escaped(std::string_view text);
// Users' text on one line, safe for a terminal, and of at most `most` characters.
std::string printable(std::string_view text, std::size_t most = 60);
std::string quote(std::string_view text);

// As it would be typed in a POSIX shell.
std::string shell_word(std::string_view word);

// The whole of `text` as a number, or nothing. One too large for a double is infinite.
std::optional<double> parse_number(std::string_view text);

// The whole of `text` as digits alone, or nothing.
std::optional<std::size_t> parse_count(std::string_view text);

// The fewest digits that read back as exactly `value`.
std::string format_number(double value);

}  // namespace tessom
