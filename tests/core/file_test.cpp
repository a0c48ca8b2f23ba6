// What core/os must do alike on every system.
#include "tessom/core/file.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <iterator>

#include "support/checks.h"
#include "tessom/core/os/file.h"
#include "tessom/core/os/process.h"
#include "tessom/core/output.h"

namespace tessom {
namespace {

std::span<const std::byte> bytes_in(std::string_view text) {
  return std::as_bytes(std::span(text));
}

std::string contents_of(const std::filesystem::path& path) {
  return File::open(path).read_up_to(0, SIZE_MAX);
}

std::ptrdiff_t entries_in(const test::Folder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST(File, ANameMayBeInAnyScript) {
  const test::Folder folder;
  const std::string name = "données 数据 данные 🐧";
  const std::filesystem::path path = folder.path() / path_from_utf8(name);
  EXPECT_TRUE(test::fails_with(name + ": No such file", [&] { File::open(path); }));
  write_file(path, FileKind::other, "a\r\nb\n\x1A");
  EXPECT_TRUE(std::filesystem::exists(folder.path() / u8"données 数据 данные 🐧"));
  EXPECT_EQ(contents_of(path), "a\r\nb\n\x1A");
}

TEST(File, ReadingDoesNotMoveWhereItAppends) {
  File file = File::scratch();
  file.append(bytes_in("abc"));
  EXPECT_EQ(file.read_up_to(0, 1), "a");
  file.append(bytes_in("def"));
  file.write(1, bytes_in("B"));
  file.append(bytes_in("g"));
  EXPECT_EQ(file.read_up_to(0, 100), "aBcdefg");
}

TEST(File, ADuplicateOutlivesAScratchFile) {
  std::optional<File> file = File::scratch();
  file->append(bytes_in("kept"));
  const File copy = file->duplicate("copy");
  file.reset();
  EXPECT_EQ(copy.read_up_to(0, 100), "kept");
}

TEST(File, OffsetsPassFourGigabytes) {
  File file = File::scratch();
  file.append(bytes_in("near"));
  std::array<std::byte, 4> bytes = {};
  EXPECT_EQ(file.read_up_to(std::uint64_t{1} << 32U, bytes), 0U);
}

TEST(File, AMappedFileCanGrow) {
  File file = File::scratch();
  file.append(bytes_in("first"));
  const std::span<const char> early = os::map(file.descriptor(), 5);
  file.append(bytes_in(" second"));
  const std::span<const char> late = os::map(file.descriptor(), 12);
  os::release(late);
  EXPECT_EQ(std::string(early.begin(), early.end()), "first");
  EXPECT_EQ(std::string(late.begin(), late.end()), "first second");
  os::unmap(early);
  os::unmap(late);
}

TEST(Output, ReplacesAFileOnlyWhenItIsCommitted) {
  const test::Folder folder;
  const std::filesystem::path path = folder.write("notes", "old");
  for (const bool commits : {false, true}) {
    {
      Output output(path, FileKind::other);
      output.write(bytes_in(std::string(1U << 20U, 'n')));
      EXPECT_EQ(contents_of(path), "old");
      if (commits) output.commit();
    }
    EXPECT_EQ(contents_of(path).size(), commits ? 1U << 20U : 3U);
    EXPECT_EQ(entries_in(folder), 1);
  }
}

TEST(Output, RefusesAFolderAndAMissingFolder) {
  const test::Folder folder;
  EXPECT_TRUE(
      test::fails_with("Is a directory", [&] { write_file(folder.path(), FileKind::other, ""); }));
  EXPECT_TRUE(test::fails_with(
      "No such file", [&] { write_file(folder.path() / "no/file", FileKind::other, ""); }));
}

TEST(Process, KnowsItsFolderAndItsMemory) {
  EXPECT_TRUE(std::filesystem::is_regular_file(os::own_folder() / "CTestTestfile.cmake"));
  EXPECT_GT(os::installed_memory(), std::size_t{1} << 28U);
}

TEST(Process, SaysWhyALibraryDidNotLoad) {
  const os::Symbol symbol = os::load_symbol("no_such_library", "entry");
  EXPECT_EQ(symbol.address, nullptr);
  EXPECT_NE(symbol.error.find("no_such_library"), std::string::npos);
}

#ifdef _WIN32
TEST(Process, LoadsASymbol) {
  EXPECT_NE(os::load_symbol("version.dll", "VerQueryValueW").address, nullptr);
}

TEST(Process, ExpandsWildcardsAsAShellWould) {
  const test::Folder folder;
  for (const char* name : {"b.ab", "é.ab", "a.ab", "a.abc", ".a.ab"}) {
    write_file(folder.path() / path_from_utf8(name), FileKind::other, "");
  }
  const std::string start = utf8_of(folder.path()) + "\\";
  EXPECT_EQ(os::expand_wildcards(start + "*.ab"),
            (std::vector{start + "a.ab", start + "b.ab", start + "é.ab"}));
  for (const char* pattern : {"*.csv", "*;1.ab"}) {
    EXPECT_EQ(os::expand_wildcards(start + pattern), std::vector{start + pattern});
  }
  ASSERT_EQ(std::system(("attrib +h " + start + "b.ab").c_str()), 0);
  EXPECT_EQ(os::expand_wildcards(start + "*.ab").size(), 2U);
}
#endif

}  // namespace
}  // namespace tessom
