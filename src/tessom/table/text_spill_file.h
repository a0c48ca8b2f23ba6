// A scratch file for text that memory has no room for. Private to the library.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "tessom/core/file.h"

namespace tessom {

class TextSpillFile {
 public:
  TextSpillFile() = default;
  TextSpillFile(const TextSpillFile&) = delete;
  TextSpillFile& operator=(const TextSpillFile&) = delete;
  ~TextSpillFile();

  // Returns where the bytes start.
  std::size_t add(std::span<const std::byte> bytes);

  // The view lasts as long as the spill file, but only the last few places read stay in memory.
  // Threads may call it at once.
  std::string_view at(std::size_t offset, std::size_t length);

 private:
  void keep_only_recent(std::size_t offset);

  File file_ = File::scratch();
  std::size_t size_ = 0;
  std::mutex mutex_;
  std::vector<std::span<char>> mappings_;  // The last is the longest.
  std::deque<std::size_t> recent_;
};

}  // namespace tessom
