#include "tessom/core/os/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <system_error>

namespace tessom::os {
namespace {

namespace fs = std::filesystem;

// macOS refuses 2 GB at once.
constexpr std::size_t largest_transfer = std::size_t{1} << 30U;

template <class Call>
std::int64_t despite_signals(const Call& call) {
  while (true) {
    const std::int64_t result = call();
    if (result >= 0 || errno != EINTR) return result;
  }
}

// `write_from(done, count)` writes up to `count` more bytes.
template <class Write>
bool write_all(std::size_t size, const Write& write_from) {
  for (std::size_t done = 0; done < size;) {
    const std::int64_t count =
        despite_signals([&] { return write_from(done, std::min(size - done, largest_transfer)); });
    if (count < 0) return false;
    done += static_cast<std::size_t>(count);
  }
  return true;
}

// N, for a path such as /dev/fd/N.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code error;
  if (!fs::equivalent(path.parent_path(), "/dev/fd", error)) return std::nullopt;
  const std::string name = path.filename().string();
  int descriptor = 0;
  const auto [end, failure] = std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return failure == std::errc() && *end == '\0' ? std::optional(descriptor) : std::nullopt;
}

fs::path link_target(fs::path path) {
  std::error_code error;
  for (int hop = 0; hop < 40 && !descriptor_named(path) && fs::is_symlink(path, error); ++hop) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

// A file system with no owners refuses, which is harmless.
void copy_access(const struct stat& earlier, int descriptor) {
  const bool has_group = fchown(descriptor, earlier.st_uid, earlier.st_gid) == 0 ||
                         fchown(descriptor, static_cast<uid_t>(-1), earlier.st_gid) == 0;
  // Another group gets no more than everyone had.
  const mode_t allowed = has_group ? 0777U : 0707U | (earlier.st_mode & 07U) << 3U;
  fchmod(descriptor, earlier.st_mode & allowed);
}

// A file that has no name until it is whole leaves nothing behind after a kill. Returns -1 where
// the system or the file system has no such files.
int open_nameless([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {
    return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
#endif
  return -1;
}

}  // namespace

const char* const path_separators = "/";
const char* const scratch_variable = "TMPDIR";

std::string last_error() {
  return std::generic_category().message(errno);
}

int descriptor_of(Stream stream) {
  return static_cast<int>(stream);
}

int duplicate(int descriptor) {
  return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

int duplicate_for_c(int descriptor) {
  return duplicate(descriptor);
}

void close(int descriptor) {
  ::close(descriptor);
}

int open_to_read(const fs::path& path) {
  return open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

int open_scratch(const fs::path& folder) {
  std::string path = (folder / "tessom-XXXXXX").string();
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(path.c_str());
  return descriptor;
}

std::optional<FileStatus> status(int descriptor) {
  struct stat found {};
  if (fstat(descriptor, &found) != 0) return std::nullopt;
#ifdef __APPLE__
  const timespec written = found.st_mtimespec;
#else
  const timespec written = found.st_mtim;
#endif
  // It is only compared, so it may wrap round.
  const std::uint64_t nanoseconds = static_cast<std::uint64_t>(written.tv_sec) * 1'000'000'000U +
                                    static_cast<std::uint64_t>(written.tv_nsec);
  return FileStatus{S_ISREG(found.st_mode), found.st_nlink > 0, found.st_size,
                    static_cast<std::int64_t>(nanoseconds)};
}

bool is_at_start(int descriptor) {
  return lseek(descriptor, 0, SEEK_CUR) == 0;
}

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0;
}

bool is_same_file(int descriptor, const fs::path& path) {
  struct stat one {};
  struct stat other {};
  return fstat(descriptor, &one) == 0 && stat(path.c_str(), &other) == 0 &&
         one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

std::string path_to_reopen(int descriptor) {
  return "/dev/fd/" + std::to_string(descriptor);
}

std::int64_t read_next(int descriptor, std::span<std::byte> bytes) {
  return despite_signals(
      [&] { return read(descriptor, bytes.data(), std::min(bytes.size(), largest_transfer)); });
}

std::int64_t read_at(int descriptor, std::uint64_t offset, std::span<std::byte> bytes) {
  return despite_signals([&] {
    return pread(descriptor, bytes.data(), std::min(bytes.size(), largest_transfer),
                 static_cast<off_t>(offset));
  });
}

void read_ahead([[maybe_unused]] int descriptor, [[maybe_unused]] std::uint64_t offset,
                [[maybe_unused]] std::uint64_t count) {
#ifdef POSIX_FADV_WILLNEED
  posix_fadvise(descriptor, static_cast<off_t>(offset), static_cast<off_t>(count),
                POSIX_FADV_WILLNEED);
#endif
}

bool append(int descriptor, std::span<const std::byte> bytes) {
  return write_all(bytes.size(), [&](std::size_t done, std::size_t count) {
    return write(descriptor, &bytes[done], count);
  });
}

bool write_at(int descriptor, std::uint64_t offset, std::span<const std::byte> bytes) {
  return write_all(bytes.size(), [&](std::size_t done, std::size_t count) {
    return pwrite(descriptor, &bytes[done], count, static_cast<off_t>(offset + done));
  });
}

std::span<const char> map(int descriptor, std::size_t size) {
  const void* const start = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) return {};  // NOLINT(performance-no-int-to-ptr)
  return {static_cast<const char*>(start), size};
}

void unmap(std::span<const char> mapping) {
  munmap(const_cast<char*>(mapping.data()), mapping.size());
}

void release(std::span<const char> part) {
  madvise(const_cast<char*>(part.data()), part.size(), MADV_DONTNEED);
}

std::optional<int> open_unless_replaceable(const fs::path& path) {
  // The shell may have opened it to append, which opening it again would undo.
  if (const auto descriptor = descriptor_named(link_target(path))) return duplicate(*descriptor);
  struct stat earlier {};
  if (stat(path.c_str(), &earlier) != 0) return std::nullopt;
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0 || !S_ISREG(earlier.st_mode)) return descriptor;
  close(descriptor);
  return std::nullopt;
}

int Draft::open(const fs::path& target) {
  target_ = fs::absolute(link_target(target));
  path_ = target_.parent_path() / (".tessom-" + std::to_string(std::random_device()()) + ".part");
  int descriptor = open_nameless(target_.parent_path());
  if (descriptor < 0) {
    descriptor = ::open(path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    needs_removing_ = descriptor >= 0;
  }
  struct stat earlier {};
  if (descriptor >= 0 && stat(target_.c_str(), &earlier) == 0) copy_access(earlier, descriptor);
  return descriptor;
}

bool Draft::publish(int descriptor) {
  if (fsync(descriptor) != 0) return false;
  if (!needs_removing_) {
    const std::string nameless = "/proc/self/fd/" + std::to_string(descriptor);
    if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, path_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      return false;
    }
  }
  needs_removing_ = std::rename(path_.c_str(), target_.c_str()) != 0;
  return !needs_removing_;
}

}  // namespace tessom::os
