// An open file, whose every failure is an Error that names it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tessom {

struct ByteRange {
  std::uint64_t from = 0;
  std::uint64_t to = 0;  // Just past the last.
};

class File {
 public:
  // Takes over `descriptor`. Pass the result of open() directly: a failure is read from errno.
  // On Windows it is a handle, and a failure is read from GetLastError().
  File(int descriptor, std::string name, std::string_view action);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  // For reading at any offset. A pipe, or what is left of standard input as "-", is first copied to
  // a scratch file.
  static File open(const std::filesystem::path& path);

  // A file in the folder for temporary files, which is gone when it is closed.
  static File scratch();

  // The same file, under another name in messages.
  File duplicate(std::string name) const;

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  std::uint64_t size() const;

  // Throws if the file has been written to since open().
  void require_unchanged() const;

  // Fills `bytes`, or throws if the file ends first or has changed. Threads may call it at once.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

  // Returns how many of `bytes` it filled: fewer at the end of the file.
  std::size_t read_up_to(std::uint64_t offset, std::span<std::byte> bytes) const;
  std::string read_up_to(std::uint64_t offset, std::size_t count) const;

  void append(std::span<const std::byte> bytes);
  void write(std::uint64_t offset, std::span<const std::byte> bytes);

  // Throws "cannot <action> <name>: <the system's last error>" unless `has_worked`.
  void check(bool has_worked, std::string_view action) const;

 private:
  int descriptor_;
  std::string name_;
  std::optional<std::array<std::int64_t, 2>> stamp_;  // Its size and its time, when it was opened.
};

// tessom's text is UTF-8. On Windows, a path's own conversions would take it for something else.
std::filesystem::path path_from_utf8(std::string_view text);
std::string utf8_of(const std::filesystem::path& path);

// In lower case and with its dot. That of a file to be read looks past ".gz".
std::string extension_of(const std::filesystem::path& path);
std::string unpacked_extension_of(const std::filesystem::path& path);

}  // namespace tessom
