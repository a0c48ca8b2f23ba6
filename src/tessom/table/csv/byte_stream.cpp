#include "tessom/table/csv/byte_stream.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>

#include "tessom/core/fail.h"

namespace tessom {

// zlib's own gzread goes by the position in a file, which every other read moves on Windows.
struct ByteStream::Gzip {
  Gzip() {
    if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream); }

  z_stream stream = {};
  std::array<std::byte, std::size_t{1} << 16U> packed = {};
  bool has_ended = false;
};

ByteStream::ByteStream(const File& file, std::optional<ByteRange> range)
    : file_(&file), offset_(range ? range->from : 0), end_(range ? range->to : UINT64_MAX) {
  if (!range && is_at_gzip_member(0)) gzip_ = std::make_unique<Gzip>();
}

ByteStream::ByteStream(ByteStream&& other) noexcept = default;
ByteStream& ByteStream::operator=(ByteStream&& other) noexcept = default;
ByteStream::~ByteStream() = default;

std::size_t ByteStream::read(std::span<std::byte> bytes) {
  return gzip_ ? unpack(bytes) : read_stored(bytes);
}

bool ByteStream::is_at_gzip_member(std::uint64_t offset) const {
  return file_->read_up_to(offset, 2) == "\x1F\x8B";
}

std::size_t ByteStream::read_stored(std::span<std::byte> bytes) {
  const std::size_t wanted = std::min<std::uint64_t>(bytes.size(), end_ - offset_);
  const std::size_t count = file_->read_up_to(offset_, bytes.first(wanted));
  if (count < wanted && end_ != UINT64_MAX) fail("{} is cut short", file_->name());
  offset_ += count;
  return count;
}

std::size_t ByteStream::unpack(std::span<std::byte> bytes) {
  z_stream& stream = gzip_->stream;
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  while (stream.avail_out > 0 && !gzip_->has_ended) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(gzip_->packed.data());
      stream.avail_in = static_cast<uInt>(read_stored(gzip_->packed));
    }
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_STREAM_END) {
      // A file may be several gzip files end to end, and may be padded after the last.
      gzip_->has_ended = !is_at_gzip_member(offset_ - stream.avail_in);
      inflateReset(&stream);
    } else if (status != Z_OK) {
      fail("it is a gzip file that is damaged or cut short");
    }
  }
  return bytes.size() - stream.avail_out;
}

std::string first_bytes(const File& file, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(ByteStream(file).read(std::as_writable_bytes(std::span(bytes))));
  return bytes;
}

}  // namespace tessom
