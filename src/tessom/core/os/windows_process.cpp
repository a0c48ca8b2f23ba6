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

std::vector<std::string> expand_wildcards(const std::string& argument) {
  const std::size_t name_start = argument.find_last_of("/\\:") + 1;
  if (argument.find_first_of("*?", name_start) == std::string::npos) return {argument};
  WIN32_FIND_DATAW found = {};
  HANDLE search = FindFirstFileW(to_utf16(argument).c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return {argument};  // NOLINT(performance-no-int-to-ptr)

  // The search takes *.xls to fit a.xlsx too, so each name is matched again. There, ; would be
  // "or".
  std::wstring pattern = to_utf16(argument.substr(name_start));
  std::ranges::replace(pattern, L';', L'?');
  std::vector<std::string> files;
  do {
    // Such as the ~$a.xlsx that Excel keeps beside an open workbook.
    const bool is_hidden =
        (found.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN) != 0 || found.cFileName[0] == L'.';
    if (!is_hidden && PathMatchSpecW(found.cFileName, pattern.c_str()) != 0) {
      files.push_back(argument.substr(0, name_start) + to_utf8(found.cFileName));
    }
  } while (FindNextFileW(search, &found) != 0);
  FindClose(search);
  std::ranges::sort(files);
  return files.empty() ? std::vector{argument} : files;
}

void write_message(std::string_view text) {
  append(descriptor_of(Stream::error), std::as_bytes(std::span(text)));
}

}  // namespace tessom::os
