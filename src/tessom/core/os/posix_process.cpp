#include "tessom/core/os/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <memory>

#include "tessom/core/os/file.h"

namespace tessom::os {

std::size_t installed_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::optional<std::size_t> assigned_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::nullopt;
}

void ask_for_huge_pages([[maybe_unused]] void* first, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, first, bytes) != nullptr) {
    madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

void allow_open_files(std::size_t count) {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= count) return;
  limit.rlim_cur = std::min<rlim_t>(count, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::filesystem::path own_folder() {
  Dl_info info = {};
  dladdr(reinterpret_cast<const void*>(&descriptor_of), &info);
  std::filesystem::path object = info.dli_fname ? info.dli_fname : "";
#ifdef __linux__
  // For a program, that is only the word that started it.
  if (object.filename().string().find(".so") == std::string::npos) object = "/proc/self/exe";
#endif
  std::error_code missing;
  return std::filesystem::canonical(object, missing).parent_path();
}

Symbol load_symbol(const std::filesystem::path& library, const std::string& name) {
  void* const loaded = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* const address = loaded ? dlsym(loaded, name.c_str()) : nullptr;
  return {address, address ? "" : dlerror()};
}

std::string quoted_for_shell(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

std::vector<std::string> start_command(int argc, char** argv) {
  // Otherwise an output file could get the number of a closed stream, and its messages with it.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like any other.
  return {argv + std::min(argc, 1), argv + argc};
}

std::vector<std::string> expand_wildcards(const std::string& argument) {
  return {argument};
}

void write_message(std::string_view text) {
  const auto on_closed_pipe = std::signal(SIGPIPE, SIG_IGN);
  append(STDERR_FILENO, std::as_bytes(std::span(text)));
  std::signal(SIGPIPE, on_closed_pipe);
}

}  // namespace tessom::os
