#include "tessom/core/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <optional>
#include <random>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_size = std::size_t{1} << 18U;

// N, for a path such as /dev/fd/N.
std::optional<std::size_t> descriptor_named(const fs::path& path) {
  std::error_code error;
  if (!fs::equivalent(path.parent_path(), "/dev/fd", error)) return std::nullopt;
  return parse_count(path.filename().string());
}

// A link stays a link: what it points to is replaced.
fs::path link_target(fs::path path) {
  std::error_code error;
  for (int hop = 0; hop < 40 && !descriptor_named(path) && fs::is_symlink(path, error); ++hop) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

// A private file stays private. A file system with no owners refuses, which is harmless.
void copy_access(const struct stat& earlier, int descriptor) {
  const bool has_group = fchown(descriptor, earlier.st_uid, earlier.st_gid) == 0 ||
                         fchown(descriptor, static_cast<uid_t>(-1), earlier.st_gid) == 0;
  // Another group gets no more than everyone had.
  const mode_t allowed = has_group ? 0777U : 0707U | (earlier.st_mode & 07U) << 3U;
  fchmod(descriptor, earlier.st_mode & allowed);
}

std::string path_of_descriptor(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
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

Output::Output(const fs::path& path, FileKind kind)
    : file_(open(path, kind)), is_terminal_(isatty(file_.descriptor()) != 0) {}

File Output::open(const fs::path& path, FileKind kind) {
  if (path.empty()) fail("the name of the output file is empty");
  if (path == "-") return {dup(STDOUT_FILENO), "standard output", "write"};
  // The shell may have opened it to append, which opening it again would undo.
  if (const auto descriptor = descriptor_named(link_target(path))) {
    return {dup(static_cast<int>(*descriptor)), path.string(), "write"};
  }
  struct stat earlier {};
  const bool exists = stat(path.c_str(), &earlier) == 0;
  if (exists) {
    // Also refuses a folder, and a file that is protected from writing.
    File existing(::open(path.c_str(), O_WRONLY | O_CLOEXEC), path.string(), "write");
    if (!S_ISREG(earlier.st_mode)) return existing;
  }

  require_kind(path, kind);
  target_ = fs::absolute(link_target(path));
  draft_ = target_.parent_path() / fmt::format(".tessom-{:08x}.part", std::random_device()());
  int descriptor = open_nameless(target_.parent_path());
  if (descriptor < 0) {
    descriptor = ::open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    draft_has_name_ = descriptor >= 0;
  }
  File draft(descriptor, path.string(), "write");
  if (exists) copy_access(earlier, descriptor);
  return draft;
}

Output::~Output() {
  if (draft_has_name_) unlink(draft_.c_str());
}

void Output::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= buffer_size) flush();
}

void Output::write(std::span<const std::byte> bytes) {
  if (bytes.size() < buffer_size) {
    return write(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  }
  flush();
  file_.append(bytes);
}

void Output::flush() {
  if (is_terminal_) buffer_ = with_controls_escaped(buffer_);
  file_.append(std::as_bytes(std::span(buffer_)));
  buffer_.clear();
}

void Output::commit() {
  flush();
  if (target_.empty()) return;
  file_.check(fsync(file_.descriptor()), "write");
  if (!draft_has_name_) {
    file_.check(linkat(AT_FDCWD, path_of_descriptor(file_.descriptor()).c_str(), AT_FDCWD,
                       draft_.c_str(), AT_SYMLINK_FOLLOW),
                "write");
    draft_has_name_ = true;
  }
  file_.check(std::rename(draft_.c_str(), target_.c_str()), "write");
  draft_has_name_ = false;
}

void write_file(const fs::path& path, FileKind kind, std::string_view text) {
  Output output(path, kind);
  output.write(text);
  output.commit();
}

void require_separate(const fs::path& output, std::span<const fs::path> inputs) {
  std::error_code missing;
  if (output == "-" || !fs::is_regular_file(output, missing)) return;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(output, input == "-" ? "/dev/stdin" : input, missing)) {
      fail("the output {} is also an input, which would be lost; choose another name",
           output.string());
    }
  }
}

}  // namespace tessom
