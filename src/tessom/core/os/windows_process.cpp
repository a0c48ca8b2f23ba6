#include "tessom/core/os/process.h"

#include <algorithm>

#include "tessom/core/os/file.h"
#include "tessom/core/os/windows_api.h"

// These need the types of windows.h.
#include <shellapi.h>
#include <shlwapi.h>

namespace tessom::os {

std::size_t installed_memory() {
  MEMORYSTATUSEX memory = {};
  memory.dwLength = sizeof memory;
  GlobalMemoryStatusEx(&memory);
  return memory.ullTotalPhys;
}

std::optional<std::size_t> assigned_cores() {
  return std::nullopt;
}

// They need a right that users seldom have.
void ask_for_huge_pages(void* /*first*/, std::size_t /*bytes*/) {}

// The limit on handles is in the millions.
void allow_open_files(std::size_t /*count*/) {}

std::filesystem::path own_folder() {
  static const wchar_t here = 0;
  HMODULE self = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, &here,
      &self);
  std::wstring path(longest_path, L'\0');
  path.resize(GetModuleFileNameW(self, path.data(), longest_path));
  return std::filesystem::path(path).parent_path();
}

// These flags leave out the current folder, which may hold anyone's files.
Symbol load_symbol(const std::filesystem::path& library, const std::string& name) {
  const DWORD folders = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS |
                        (library.is_absolute() ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0);
  HMODULE loaded = LoadLibraryExW(library.lexically_normal().c_str(), nullptr, folders);
  const FARPROC address = loaded ? GetProcAddress(loaded, name.c_str()) : nullptr;
  if (address) return {reinterpret_cast<const void*>(address), ""};
  const std::string error = last_error();
  return {nullptr, to_utf8(library.native()) + ": " + error};
}

// Backslashes are doubled only before a quote.
std::string quoted_for_shell(std::string_view word) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

// `argv` holds only what the system's code page can spell.
std::vector<std::string> start_command(int /*argc*/, char** /*argv*/) {
  int count = 0;
  wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(to_utf8(words[i]));
  LocalFree(words);
  return arguments;
}

// Names are matched here, since the system's own search takes *.xls to fit a.xlsx too.
std::vector<std::string> expand_wildcards(const std::string& argument) {
  const std::size_t name_start = argument.find_last_of("/\\:") + 1;
  if (argument.find_first_of("*?", name_start) == std::string::npos) return {argument};
  const std::string folder = argument.substr(0, name_start);
  const std::wstring pattern = to_utf16(argument.substr(name_start));
  std::vector<std::string> files;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(to_utf16(folder + "."), missing)) {
    const std::wstring name = entry.path().filename();
    if (!name.starts_with(L'.') && PathMatchSpecW(name.c_str(), pattern.c_str()) != 0) {
      files.push_back(folder + to_utf8(name));
    }
  }
  std::ranges::sort(files);
  return files.empty() ? std::vector{argument} : files;
}

void write_message(std::string_view text) {
  append(descriptor_of(Stream::error), std::as_bytes(std::span(text)));
}

}  // namespace tessom::os
