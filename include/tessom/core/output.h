// Buffered output that replaces a file all at once, or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "tessom/core/file.h"
#include "tessom/core/file_kind.h"

namespace tessom {

namespace os {
class Draft;
}

class Output {
 public:
  // Fails now if the path cannot be written, or is of another kind. "-" is standard output; it, an
  // open descriptor such as /dev/fd/3, a pipe and a device are written directly.
  Output(const std::filesystem::path& path, FileKind kind);
  Output(const Output&) = delete;
  Output(Output&&) = delete;
  Output& operator=(const Output&) = delete;
  Output& operator=(Output&&) = delete;
  ~Output();

  void write(std::string_view text);
  void write(std::span<const std::byte> bytes);

  // Until this returns, an earlier file at the path is as it was.
  void commit();

 private:
  File open(const std::filesystem::path& path, FileKind kind);
  void flush();

  std::unique_ptr<os::Draft> draft_;  // Null when writing directly.
  std::string buffer_;
  File file_;
  bool is_terminal_;
};

void write_file(const std::filesystem::path& path, FileKind kind, std::string_view text);

// Refuses an output that is one of the inputs, under any name.
void require_separate(const std::filesystem::path& output,
                      std::span<const std::filesystem::path> inputs);

}  // namespace tessom
