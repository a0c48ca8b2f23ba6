#include "tessom/core/file.h"

#include <algorithm>
#include <system_error>
#include <utility>
#include <vector>

#include "tessom/core/fail.h"
#include "tessom/core/os/file.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

os::FileStatus status_of(const File& file) {
  const std::optional<os::FileStatus> status = os::status(file.descriptor());
  file.check(status.has_value(), "read");
  return *status;
}

std::array<std::int64_t, 2> stamp_of(const File& file) {
  const os::FileStatus status = status_of(file);
  return {status.size, status.written_at};
}

}  // namespace

File::File(int descriptor, std::string name, std::string_view action)
    : descriptor_(descriptor), name_(std::move(name)) {
  check(descriptor >= 0, action);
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
  if (descriptor_ >= 0) os::close(descriptor_);
}

File File::open(const std::filesystem::path& path) {
  File file =
      path == "-" || path == "/dev/stdin"
          ? File(os::duplicate(os::descriptor_of(os::Stream::input)), "standard input", "read")
          : File(os::open_to_read(path), utf8_of(path), "read");
  if (status_of(file).is_plain && os::is_at_start(file.descriptor_)) {
    file.stamp_ = stamp_of(file);
    return file;
  }

  File copy = scratch();
  std::vector<std::byte> buffer(std::size_t{1} << 20U);
  while (const std::int64_t count = os::read_next(file.descriptor_, buffer)) {
    file.check(count > 0, "read");
    copy.append(std::span(buffer).first(static_cast<std::size_t>(count)));
  }
  copy.name_ = file.name_;
  return copy;
}

File File::scratch() {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  if (error) {
    fail("cannot use the folder for scratch files, ${}: {}", os::scratch_variable, error.message());
  }
  std::string name = fmt::format("a scratch file in {} (set {} to move it)", utf8_of(folder),
                                 os::scratch_variable);
  return {os::open_scratch(folder), std::move(name), "write"};
}

File File::duplicate(std::string name) const {
  return {os::duplicate(descriptor_), std::move(name), "read"};
}

std::uint64_t File::size() const {
  return static_cast<std::uint64_t>(status_of(*this).size);
}

void File::require_unchanged() const {
  if (!stamp_ || stamp_ == stamp_of(*this)) return;
  fail("{} was changed while it was being read; run again once it is complete", name_);
}

void File::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  if (read_up_to(offset, bytes) < bytes.size()) fail("{} is cut short", name_);
}

std::size_t File::read_up_to(std::uint64_t offset, std::span<std::byte> bytes) const {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const std::int64_t count = os::read_at(descriptor_, offset + done, bytes.subspan(done));
    check(count >= 0, "read");
    require_unchanged();
    if (count == 0) break;
    done += static_cast<std::size_t>(count);
  }
  return done;
}

std::string File::read_up_to(std::uint64_t offset, std::size_t count) const {
  const std::uint64_t total = size();
  std::string bytes(std::min<std::uint64_t>(count, total - std::min(total, offset)), '\0');
  read(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file.
void File::append(std::span<const std::byte> bytes) {
  check(os::append(descriptor_, bytes), "write");
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file.
void File::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  check(os::write_at(descriptor_, offset, bytes), "write");
}

void File::check(bool has_worked, std::string_view action) const {
  if (!has_worked) fail("cannot {} {}: {}", action, name_, os::last_error());
}

std::filesystem::path path_from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

std::string utf8_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const std::filesystem::path& path) {
  return folded(utf8_of(path.extension()));
}

std::string unpacked_extension_of(const std::filesystem::path& path) {
  return extension_of(extension_of(path) == ".gz" ? path.stem() : path);
}

}  // namespace tessom
