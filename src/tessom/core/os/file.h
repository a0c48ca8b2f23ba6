// Files, as each operating system opens, reads and replaces them. A descriptor is a handle on
// Windows. A call fails by returning a negative number or false, and last_error() then says why.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace tessom::os {

std::string last_error();

// Each of these letters ends the name of a folder.
extern const char* const path_separators;

enum class Stream { input, output, error };

// It is borrowed, and must not be closed.
int descriptor_of(Stream stream);
int duplicate(int descriptor);
// A duplicate for a library that takes only a descriptor of the C library.
int duplicate_for_c(int descriptor);
void close(int descriptor);

int open_to_read(const std::filesystem::path& path);

// A file that is gone once it is closed or the process is killed.
int open_scratch(const std::filesystem::path& folder);
// The environment variable that names the folder for those.
extern const char* const scratch_variable;

struct FileStatus {
  bool is_plain = false;  // And not a pipe or a device.
  bool has_name = false;
  std::int64_t size = 0;
  std::int64_t written_at = 0;
};

std::optional<FileStatus> status(int descriptor);
bool is_at_start(int descriptor);
bool is_terminal(int descriptor);
bool is_same_file(int descriptor, const std::filesystem::path& path);

// For a library that opens files only by their paths. On Windows the file must have a name.
std::string path_to_reopen(int descriptor);

// These return how many bytes they read, which is 0 at the end. Threads may call read_at at once.
std::int64_t read_next(int descriptor, std::span<std::byte> bytes);
std::int64_t read_at(int descriptor, std::uint64_t offset, std::span<std::byte> bytes);

// Asks the disk to start fetching these bytes.
void read_ahead(int descriptor, std::uint64_t offset, std::uint64_t count);

// These write every byte. Text for a terminal is UTF-8.
bool append(int descriptor, std::span<const std::byte> bytes);
bool write_at(int descriptor, std::uint64_t offset, std::span<const std::byte> bytes);

// The first bytes of a file, as memory to read. It is empty on failure.
std::span<const char> map(int descriptor, std::size_t size);
void unmap(std::span<const char> mapping);
// Gives back the memory of part of a mapping. It is fetched again if it is read later.
void release(std::span<const char> part);

// Opens a pipe or a device to write, and fails for a folder or a protected file. Returns nothing
// for a path that a Draft can take.
std::optional<int> open_unless_replaceable(const std::filesystem::path& path);

// A file that takes the place of another all at once, or else disappears.
class Draft {
 public:
  Draft() = default;
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    if (needs_removing_) std::filesystem::remove(path_, ignored);
  }

  // The caller owns the descriptor. The draft is as private as an earlier file at `target`. If
  // that is a link it stays one, and what it points to is replaced.
  int open(const std::filesystem::path& target);
  bool publish(int descriptor);

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;  // Beside the target, so that renaming it is atomic.
  bool needs_removing_ = false;
};

}  // namespace tessom::os
