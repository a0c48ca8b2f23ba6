// What each operating system tells a process, and lets it do.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessom::os {

std::size_t installed_memory();

// How many cores taskset or a batch scheduler leaves to this process, where that is known.
std::optional<std::size_t> assigned_cores();

void ask_for_huge_pages(void* first, std::size_t bytes);

// Raises the limit on open files to `count`, as far as is allowed.
void allow_open_files(std::size_t count);

// The folder of the program or the shared library that holds this code.
std::filesystem::path own_folder();

struct Symbol {
  const void* address = nullptr;
  std::string error;  // Why there is no address.
};

// Loads a shared library, which then stays loaded. A bare file name is looked for by the system.
Symbol load_symbol(const std::filesystem::path& library, const std::string& name);

// In quotes, so that the usual shell takes it for one argument.
std::string quoted_for_shell(std::string_view word);

// The calls below change the whole process, or suit only a command. The library makes none.

// Readies the standard streams and the signals. Returns the arguments after the name, in UTF-8.
std::vector<std::string> start_command(int argc, char** argv);

// The files that an argument such as *.csv stands for, where the shell leaves that to the program.
// Otherwise, or if there are none, it is the argument itself.
std::vector<std::string> expand_wildcards(const std::string& argument);

// To standard error. If nobody reads it, the process goes on.
void write_message(std::string_view text);

}  // namespace tessom::os
