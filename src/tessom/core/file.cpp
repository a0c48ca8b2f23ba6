#include "tessom/core/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>
#include <vector>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

struct stat status_of(const File& file) {
  struct stat status {};
  file.check(fstat(file.descriptor(), &status), "read");
  return status;
}

std::array<std::int64_t, 3> stamp_of(const File& file) {
  const struct stat status = status_of(file);
  return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

}  // namespace

File::File(int descriptor, std::string name, std::string_view action)
    : descriptor_(descriptor), name_(std::move(name)) {
  check(descriptor, action);
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      name_(std::move(other.name_)),
      stamp_(other.stamp_) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  std::swap(stamp_, other.stamp_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

File File::open(const std::filesystem::path& path) {
  File file = path == "-" || path == "/dev/stdin"
                  ? File(dup(STDIN_FILENO), "standard input", "read")
                  : File(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path.string(), "read");
  if (S_ISREG(status_of(file).st_mode) && lseek(file.descriptor_, 0, SEEK_CUR) == 0) {
    file.stamp_ = stamp_of(file);
    return file;
  }

  File copy = scratch();
  std::vector<std::byte> buffer(std::size_t{1} << 20U);
  while (const ssize_t count = ::read(file.descriptor_, buffer.data(), buffer.size())) {
    if (count < 0 && errno == EINTR) continue;
    file.check(count, "read");
    copy.append(std::span(buffer).first(static_cast<std::size_t>(count)));
  }
  copy.name_ = file.name_;
  return copy;
}

File File::scratch() {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  if (error) fail("cannot use the folder for scratch files, $TMPDIR: {}", error.message());
  std::string path = (folder / "tessom-XXXXXX").string();
  std::string name = fmt::format("a scratch file in {} (set TMPDIR to move it)", folder.string());
  File file(mkostemp(path.data(), O_CLOEXEC), std::move(name), "write");
  file.check(unlink(path.c_str()), "write");
  return file;
}

std::uint64_t File::size() const {
  return static_cast<std::uint64_t>(status_of(*this).st_size);
}

void File::require_unchanged() const {
  if (!stamp_ || stamp_ == stamp_of(*this)) return;
  fail("{} was changed while it was being read; run again once it is complete", name_);
}

void File::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    check(count, "read");
    require_unchanged();
    if (count == 0) fail("{} is cut short", name_);
    offset += static_cast<std::size_t>(count);
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

std::string File::read_up_to(std::uint64_t offset, std::size_t count) const {
  const std::uint64_t total = size();
  std::string bytes(std::min<std::uint64_t>(count, total - std::min(total, offset)), '\0');
  read(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file.
void File::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    check(count, "write");
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void File::check(std::int64_t result, std::string_view action) const {
  if (result < 0) fail("cannot {} {}: {}", action, name_, std::generic_category().message(errno));
}

std::string extension_of(const std::filesystem::path& path) {
  return folded(path.extension().string());
}

std::string unpacked_extension_of(const std::filesystem::path& path) {
  return extension_of(extension_of(path) == ".gz" ? path.stem() : path);
}

}  // namespace tessom
