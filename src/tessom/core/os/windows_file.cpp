#include "tessom/core/os/file.h"

#include <io.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>
#include <system_error>
#include <vector>

#include "tessom/core/os/windows_api.h"

namespace tessom::os {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_transfer = std::size_t{1} << 30U;
constexpr std::uint64_t end_of_file = UINT64_MAX;
constexpr DWORD is_a_folder = 336;  // ERROR_DIRECTORY_NOT_SUPPORTED, which MinGW's headers lack.

// Windows promises that a handle fits in 32 bits, and an invalid one is -1.
HANDLE handle_of(int descriptor) {
  return LongToHandle(descriptor);  // NOLINT(performance-no-int-to-ptr)
}

// Others may read, write and replace the file meanwhile, as on other systems.
int open_file(const fs::path& path, DWORD access, DWORD creation, DWORD flags = 0,
              SECURITY_ATTRIBUTES* security = nullptr) {
  constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  const int descriptor =
      HandleToLong(CreateFileW(path.c_str(), access, sharing, security, creation, flags, nullptr));
  if (descriptor >= 0) return descriptor;
  const DWORD error = GetLastError();
  std::error_code missing;
  SetLastError(fs::is_directory(path, missing) ? is_a_folder : error);
  return -1;
}

fs::path unused_path(const fs::path& folder) {
  return folder / (".tessom-" + std::to_string(std::random_device()()) + ".part");
}

// With every link followed.
std::wstring final_path(int descriptor) {
  std::wstring path(longest_path, L'\0');
  path.resize(GetFinalPathNameByHandleW(handle_of(descriptor), path.data(), longest_path, 0));
  return path;
}

OVERLAPPED position(std::uint64_t offset) {
  OVERLAPPED place = {};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return place;
}

std::int64_t read_some(int descriptor, std::span<std::byte> bytes, OVERLAPPED* place) {
  const auto wanted = static_cast<DWORD>(std::min(bytes.size(), largest_transfer));
  DWORD count = 0;
  if (ReadFile(handle_of(descriptor), bytes.data(), wanted, &count, place) != 0) return count;
  return GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE ? 0 : -1;
}

// Bytes would be shown in the console's code page.
bool write_to_console(int descriptor, std::span<const std::byte> bytes) {
  const std::wstring text = to_utf16({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  DWORD count = 0;
  return text.empty() || WriteConsoleW(handle_of(descriptor), text.data(),
                                       static_cast<DWORD>(text.size()), &count, nullptr) != 0;
}

// Who may use the file. It is empty if the file system does not say.
std::vector<std::byte> access_list(const fs::path& path) {
  DWORD size = 0;
  GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<std::byte> list(size);
  if (GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size) == 0) {
    list.clear();
  }
  return list;
}

// The system deletes a doomed file when it is closed, even by Ctrl-C or a kill.
bool set_doomed(int descriptor, bool is_doomed) {
  FILE_DISPOSITION_INFO info = {static_cast<BOOLEAN>(is_doomed)};
  return SetFileInformationByHandle(handle_of(descriptor), FileDispositionInfo, &info,
                                    sizeof info) != 0;
}

bool rename_over(int descriptor, const std::wstring& target) {
  const auto name_bytes = static_cast<DWORD>(target.size() * sizeof(wchar_t));
  std::vector<std::byte> request(sizeof(FILE_RENAME_INFO) + name_bytes);
  reinterpret_cast<FILE_RENAME_INFO*>(request.data())->FileNameLength = name_bytes;
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], target.data(), name_bytes);
  const auto rename = [&](FILE_INFO_BY_HANDLE_CLASS kind, std::byte flags) {
    request[0] = flags;
    return SetFileInformationByHandle(handle_of(descriptor), kind, request.data(),
                                      static_cast<DWORD>(request.size())) != 0;
  };
  // The first way, which only NTFS has, also replaces a file that is being read.
  constexpr auto rename_info_ex = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr std::byte replace{1};
  constexpr std::byte even_if_open{2};
  return rename(rename_info_ex, replace | even_if_open) || rename(FileRenameInfo, replace);
}

}  // namespace

const char* const path_separators = "/\\";
const char* const scratch_variable = "TMP";

std::string last_error() {
  const DWORD code = GetLastError();
  if (code == ERROR_SHARING_VIOLATION) return "another program has it open; close it there first";
  if (code == is_a_folder) return "Is a directory";
  // The C library's words where it has some, since they are the same on every system.
  return std::system_category().default_error_condition(static_cast<int>(code)).message();
}

int descriptor_of(Stream stream) {
  constexpr std::array ids = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
  return HandleToLong(GetStdHandle(ids.at(static_cast<std::size_t>(stream))));
}

int duplicate(int descriptor) {
  HANDLE copy = nullptr;
  const BOOL is_made = DuplicateHandle(GetCurrentProcess(), handle_of(descriptor),
                                       GetCurrentProcess(), &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return is_made != 0 ? HandleToLong(copy) : -1;
}

int duplicate_for_c(int descriptor) {
  const int copy = duplicate(descriptor);
  return copy < 0 ? -1 : _open_osfhandle(copy, 0);
}

void close(int descriptor) {
  CloseHandle(handle_of(descriptor));
}

int open_to_read(const fs::path& path) {
  return open_file(path, GENERIC_READ, OPEN_EXISTING);
}

int open_scratch(const fs::path& folder) {
  return open_file(unused_path(folder), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                   FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

std::optional<FileStatus> status(int descriptor) {
  if (GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK) return FileStatus();
  FILE_BASIC_INFO found = {};
  LARGE_INTEGER size = {};
  if (GetFileInformationByHandleEx(handle_of(descriptor), FileBasicInfo, &found, sizeof found) ==
          0 ||
      GetFileSizeEx(handle_of(descriptor), &size) == 0) {
    return std::nullopt;
  }
  const bool is_scratch = (found.FileAttributes & FILE_ATTRIBUTE_TEMPORARY) != 0;
  return FileStatus{true, !is_scratch, size.QuadPart, found.LastWriteTime.QuadPart};
}

bool is_at_start(int descriptor) {
  LARGE_INTEGER now = {};
  return SetFilePointerEx(handle_of(descriptor), {}, &now, FILE_CURRENT) != 0 && now.QuadPart == 0;
}

bool is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) != 0;
}

bool is_same_file(int descriptor, const fs::path& path) {
  const int other = open_file(path, 0, OPEN_EXISTING);
  if (other < 0) return false;
  BY_HANDLE_FILE_INFORMATION a = {};
  BY_HANDLE_FILE_INFORMATION b = {};
  const bool are_known = GetFileInformationByHandle(handle_of(descriptor), &a) != 0 &&
                         GetFileInformationByHandle(handle_of(other), &b) != 0;
  close(other);
  return are_known && a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
         a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
}

std::string path_to_reopen(int descriptor) {
  return to_utf8(final_path(descriptor));
}

std::int64_t read_next(int descriptor, std::span<std::byte> bytes) {
  return read_some(descriptor, bytes, nullptr);
}

std::int64_t read_at(int descriptor, std::uint64_t offset, std::span<std::byte> bytes) {
  OVERLAPPED place = position(offset);
  return read_some(descriptor, bytes, &place);
}

// Windows reads ahead by itself.
void read_ahead(int /*descriptor*/, std::uint64_t /*offset*/, std::uint64_t /*count*/) {}

// It names the end, because reading at an offset moves a file's position here.
bool append(int descriptor, std::span<const std::byte> bytes) {
  return is_terminal(descriptor) ? write_to_console(descriptor, bytes)
                                 : write_at(descriptor, end_of_file, bytes);
}

bool write_at(int descriptor, std::uint64_t offset, std::span<const std::byte> bytes) {
  const bool has_offsets = GetFileType(handle_of(descriptor)) == FILE_TYPE_DISK;
  while (!bytes.empty()) {
    OVERLAPPED place = position(offset);
    const auto wanted = static_cast<DWORD>(std::min(bytes.size(), largest_transfer));
    DWORD count = 0;
    if (WriteFile(handle_of(descriptor), bytes.data(), wanted, &count,
                  has_offsets ? &place : nullptr) == 0) {
      return false;
    }
    if (offset != end_of_file) offset += count;
    bytes = bytes.subspan(count);
  }
  return true;
}

std::span<const char> map(int descriptor, std::size_t size) {
  HANDLE mapping = CreateFileMappingW(handle_of(descriptor), nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (!mapping) return {};
  const void* const start = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
  CloseHandle(mapping);
  return {static_cast<const char*>(start), start ? size : 0};
}

void unmap(std::span<const char> mapping) {
  UnmapViewOfFile(mapping.data());
}

// Unlocking pages that are not locked takes them out of the working set.
void release(std::span<const char> part) {
  VirtualUnlock(const_cast<char*>(part.data()), part.size());
}

std::optional<int> open_unless_replaceable(const fs::path& path) {
  const int descriptor = open_file(path, GENERIC_WRITE, OPEN_EXISTING);
  if (descriptor < 0 && GetLastError() == ERROR_FILE_NOT_FOUND) return std::nullopt;
  if (descriptor < 0 || GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK) return descriptor;
  close(descriptor);
  return std::nullopt;
}

int Draft::open(const fs::path& target) {
  target_ = fs::absolute(target);
  if (const int earlier = open_file(target, 0, OPEN_EXISTING); earlier >= 0) {
    if (const std::wstring linked = final_path(earlier); !linked.empty()) target_ = linked;
    close(earlier);
  }
  path_ = unused_path(target_.parent_path());
  std::vector<std::byte> access = access_list(target_);
  SECURITY_ATTRIBUTES security = {sizeof security, access.empty() ? nullptr : access.data(), FALSE};
  const int descriptor = open_file(path_, GENERIC_WRITE | DELETE, CREATE_NEW, 0, &security);
  needs_removing_ = descriptor >= 0 && !set_doomed(descriptor, true);
  return descriptor;
}

bool Draft::publish(int descriptor) {
  if (FlushFileBuffers(handle_of(descriptor)) == 0) return false;
  if (!needs_removing_ && !set_doomed(descriptor, false)) return false;
  needs_removing_ = !rename_over(descriptor, target_.native());
  return !needs_removing_;
}

}  // namespace tessom::os
