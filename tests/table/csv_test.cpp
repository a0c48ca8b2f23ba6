#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "search/targets.h"
#include "support/checks.h"
#include "tessom/core/file.h"
#include "tessom/core/random.h"
#include "tessom/table/csv/records.h"
#include "tessom/table/csv/text_stream.h"
#include "tessom/table/numbers.h"
#include "tessom/table/read.h"

namespace tessom::test {
namespace {

File file_of(const std::string& text) {
  File file = File::scratch();
  file.append(std::as_bytes(std::span(text)));
  return file;
}

// Adds a random field to `text`, perhaps quoted and padded, and returns what it says.
std::string add_field(std::string& text, Random& random) {
  const bool is_quoted = random.below(12) == 0;
  std::string field(1 + random.below(random.below(300) == 0 ? 3000 : 9), 'a');
  for (std::size_t i = 1; i + 1 < field.size(); ++i) {
    field[i] = "12 \xE9\",\n"[random.below(is_quoted ? 7 : 4)];
  }
  // A doubled quote just before a delimiter would close the field, as a stray one does.
  for (std::size_t i = 0; i + 1 < field.size(); ++i) {
    if (field[i] == '"') field[i + 1] = 'b';
  }
  const std::string padding(random.below(20) == 0 ? 2 : 0, ' ');
  text += padding + (is_quoted ? "\"" : "");
  for (const char c : field) text.append(c == '"' ? 2 : 1, c);
  text += (is_quoted ? "\"" : "") + padding;
  return field;
}

TEST(Records, GiveBackTheFieldsThatWereWritten) {
  Random random(1);
  std::string text;
  std::vector<Record> written(200);
  for (Record& record : written) {
    record.lines.first = 1 + static_cast<std::size_t>(std::ranges::count(text, '\n'));
    for (std::size_t left = random.below(random.below(20) == 0 ? 900 : 12); left > 0; --left) {
      record.fields.push_back(add_field(text, random));
      if (left > 1) text += ',';
    }
    text += '\n';
  }
  on_every_target([&] {
    RecordReader reader({text}, ',');
    for (const Record& expected : written) {
      const Record* const record = reader.next();
      ASSERT_TRUE(record != nullptr && record->fields == expected.fields) << expected.lines.first;
      ASSERT_EQ(record->lines.first, expected.lines.first);
    }
    EXPECT_EQ(reader.next(), nullptr);
  });
}

TEST(TextStream, FindsBrokenUtf8WhereverItIs) {
  for (std::size_t before = 0; before < 20; ++before) {
    const auto read = [&](const std::string& middle) {
      const File file = file_of(std::string(before, 'a') + middle + "aaaaaaaaaaaa\n");
      return TextStream(file, "UTF-8").next(1000).substr(before, middle.size());
    };
    EXPECT_EQ(read("€ and é"), "€ and é");
    EXPECT_THROW(read("\xC3zzzzzzzz\xA9"), WrongEncoding);
    EXPECT_THROW(read("\xC3zzzzzzzzzzzzzzzz\xA9"), WrongEncoding);
  }
}

TEST(ReadTable, PiecesAreJoinedInOrderAndTheFirstFaultIsNamed) {
  constexpr std::size_t rows = 150'000;
  std::string text = "a,b\r\n";
  for (std::size_t row = 0; row < rows; ++row) text += std::to_string(3 * row) + ",1\r\n";
  for (const std::size_t threads : {1, 5}) {
    const ReadOptions options = {.threads = threads};
    const Table table = read_table(file_of(text), options);
    const std::vector<double> numbers = numbers_of(table, table.columns[0]);
    ASSERT_EQ(numbers.size(), rows);
    EXPECT_TRUE(std::ranges::is_sorted(numbers));
    const std::string faulty = text + "1,2,3\n" + text.substr(5) + std::string(1, '\0');
    EXPECT_TRUE(
        fails_with("line 150002 has 3 fields", [&] { read_table(file_of(faulty), options); }));
  }
}

TEST(StoredNumbers, AreTheSameInMemoryAsFloatsAndAsDoubles) {
  const std::vector<double> all = {0.1, 1, 2, 3, 4.5, -6, 7, 0.3, 1e300, 8, 9, 10};
  StoredNumbers numbers(2, 16);
  for (std::size_t i = 0; i < all.size(); i += 2) numbers.append(std::span(all).subspan(i, 2));
  for (std::size_t first = 0; first < 6; ++first) {
    for (std::size_t rows = 1; first + rows <= 6; ++rows) {
      std::vector<double> read(2 * rows);
      numbers.read(first, read);
      EXPECT_TRUE(std::ranges::equal(read, std::span(all).subspan(2 * first, 2 * rows)));
    }
  }
}

}  // namespace
}  // namespace tessom::test
