// The bytes of a file in order, unpacked if it is gzipped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "tessom/core/file.h"

namespace tessom {

class ByteStream {
 public:
  // With `range`, it gives only those bytes of a file that is not gzipped.
  explicit ByteStream(const File& file, std::optional<ByteRange> range = {});
  ByteStream(ByteStream&& other) noexcept;
  ByteStream& operator=(ByteStream&& other) noexcept;
  ~ByteStream();

  bool ends_file() const { return end_ == UINT64_MAX || end_ == file_->size(); }

  // Returns how many of `bytes` it filled: fewer only at the end.
  std::size_t read(std::span<std::byte> bytes);

 private:
  struct Gzip;

  bool is_at_gzip_member(std::uint64_t offset) const;
  std::size_t read_stored(std::span<std::byte> bytes);
  std::size_t unpack(std::span<std::byte> bytes);

  const File* file_;
  std::uint64_t offset_;
  std::uint64_t end_;
  std::unique_ptr<Gzip> gzip_;
};

std::string first_bytes(const File& file, std::size_t count);

}  // namespace tessom
