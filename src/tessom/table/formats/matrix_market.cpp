// Matrix Market (Boisvert, Pozo and Remington 1996). Memory is taken for the entries as they are
// read, and never on the header's word.
#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "tessom/core/text.h"
#include "tessom/table/formats/sparse_text.h"

namespace tessom {
namespace {

// Empty rows take memory but no room in the file, so their number has a limit.
constexpr std::size_t most_unbacked_rows = 1'000'000;
constexpr std::size_t most_rows_per_entry = 16;

struct MarketHeader {
  bool is_array = false;  // Every value, column by column. Otherwise coordinates.
  bool is_pattern = false;
  float mirror = 0;  // What an entry is multiplied by across the diagonal.
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t entries = 0;
  bool is_from_10x = false;
};

struct MarketEntry {
  std::uint32_t row;
  Nonzero nonzero;
};
using MarketEntries = std::vector<MarketEntry>;

void take_banner(std::string_view line, MarketHeader& header) {
  std::array<std::string, 5> words;
  for (std::string& word : words) word = folded(take_word(line));
  if (words[0] != "%%matrixmarket" || words[1] != "matrix") {
    fail("a Matrix Market file starts with '%%MatrixMarket matrix', and this one does not");
  }
  const auto place_among = [](const std::string& word, const std::vector<std::string>& known) {
    const auto found = std::ranges::find(known, word);
    if (found != known.end()) return found - known.begin();
    fail("its first line has {} where it must have one of {}", quote(word), joined(known));
  };
  header.is_array = place_among(words[2], {"coordinate", "array"}) == 1;
  header.is_pattern =
      place_among(words[3], {"pattern", "real", "double", "integer", "unsigned-integer"}) == 0;
  const auto symmetry = place_among(words[4], {"skew-symmetric", "general", "symmetric"});
  header.mirror = static_cast<float>(symmetry - 1);
  if (header.is_array && header.is_pattern) fail("an array cannot be a pattern");
}

void take_sizes(std::string_view line, MarketHeader& header) {
  std::string_view rest = line;
  const auto rows = parse_count(take_word(rest));
  const auto columns = parse_count(take_word(rest));
  const auto entries =
      header.is_array ? std::optional<std::size_t>(0) : parse_count(take_word(rest));
  if (!rows || !columns || !entries || !take_word(rest).empty()) {
    fail("its header must give the numbers of rows{}, but it has {}",
         header.is_array ? " and columns" : ", columns and entries", quote(line));
  }
  std::tie(header.rows, header.columns, header.entries) = std::tie(*rows, *columns, *entries);
  if (std::max(*rows, *columns) > UINT32_MAX) {
    fail("its header promises {} by {}, and the limit is {}", counted(*rows, "row"),
         counted(*columns, "column"), UINT32_MAX);
  }
  if (header.mirror != 0 && *rows != *columns) {
    fail("it is said to be symmetric, but has {} and {}", counted(*rows, "row"),
         counted(*columns, "column"));
  }
  if (!header.is_array) return;
  header.entries = header.mirror == 0 ? *rows * *columns
                                      : *rows * (*rows - 1) / 2 + (header.mirror > 0 ? *rows : 0);
}

MarketHeader read_market_header(TextStream& stream, std::string& text, std::size_t& line_number) {
  MarketHeader header;
  while (!(text = stream.next(1U << 16U)).empty()) {
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = trimmed(take_line(rest));
      if (line_number++ == 1) take_banner(line, header);
      header.is_from_10x |= line.starts_with("%metadata_json");
      if (line.empty() || line.starts_with('%')) continue;
      take_sizes(line, header);
      text.erase(0, text.size() - rest.size());
      return header;
    }
  }
  fail("it ends before its header gives the matrix's size");
}

std::uint32_t market_index(std::string_view word, std::size_t count, std::string_view noun) {
  const std::size_t index = parse_count(word).value_or(0);
  if (index < 1 || index > count) {
    fail("the {} must be a number from 1 to {}, and it is {}", noun, count,
         word.empty() ? "missing" : quote(word));
  }
  return static_cast<std::uint32_t>(index - 1);
}

void parse_market_entry(const MarketHeader& header, std::string_view line, MarketEntries& entries) {
  std::string_view word = take_word(line);
  if (word.empty() || word[0] == '%') return;
  MarketEntry entry = {0, {0, 1}};
  if (!header.is_array) {
    entry.row = market_index(word, header.rows, "row");
    entry.nonzero.column = market_index(take_word(line), header.columns, "column");
    word = take_word(line);
  }
  if (!header.is_pattern) {
    entry.nonzero.value = sparse_value_in(std::exchange(word, take_word(line)));
  }
  if (!word.empty()) fail("{} follows a whole entry", quote(word));
  entries.push_back(entry);
}

// Of a symmetric array, only the lower triangle is given.
void number_array_entries(const MarketHeader& header, std::vector<MarketEntries>& pieces) {
  const auto top_of = [&](std::uint32_t column) -> std::uint32_t {
    return header.mirror == 0 ? 0 : column + (header.mirror < 0 ? 1 : 0);
  };
  std::uint32_t column = 0;
  std::uint32_t row = top_of(0);
  for (MarketEntries& piece : pieces) {
    for (MarketEntry& entry : piece) {
      entry = {row, {column, entry.nonzero.value}};
      if (++row == header.rows) row = top_of(++column);
    }
    std::erase_if(piece, [](const MarketEntry& entry) { return entry.nonzero.value == 0; });
  }
}

// A counting sort by row, which frees each piece once it is placed.
SparseRows rows_of_entries(const MarketHeader& header, std::vector<MarketEntries> pieces,
                           bool transpose, std::size_t threads) {
  const auto for_each_in = [&](const MarketEntries& piece, const auto& visit) {
    for (const MarketEntry& entry : piece) {
      const std::uint32_t row = transpose ? entry.nonzero.column : entry.row;
      const std::uint32_t column = transpose ? entry.row : entry.nonzero.column;
      visit(row, Nonzero{column, entry.nonzero.value});
      if (header.mirror == 0 || row == column) continue;
      visit(column, Nonzero{row, header.mirror * entry.nonzero.value});
    }
  };
  std::vector<std::size_t> next((transpose ? header.columns : header.rows) + 1);
  for (const MarketEntries& piece : pieces) {
    for_each_in(piece, [&](std::size_t row, Nonzero /*nonzero*/) { ++next[row + 1]; });
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  Nonzeros nonzeros(next.back());
  next.pop_back();
  for (MarketEntries& piece : pieces) {
    for_each_in(std::exchange(piece, {}),
                [&](std::size_t row, Nonzero nonzero) { nonzeros[next[row]++] = nonzero; });
  }
  SparseRows rows(transpose ? header.rows : header.columns);
  rows.append(std::move(nonzeros), next, threads);
  return rows;
}

// A square array with zeros on its diagonal is of dissimilarities, and so is no sparse rows.
void make_dissimilarities_dense(Table& table) {
  const SparseRows& rows = table.numbers->sparse()->rows;
  if (rows.rows() != rows.columns()) return;
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (std::ranges::count(rows.row(row).nonzeros(), row, &Nonzero::column) > 0) return;
  }
  const auto dense = std::make_shared<StoredNumbers>(table.numbers->width());
  std::vector<double> values(dense->width());
  for (std::size_t row = 0; row < table.rows; ++row) {
    table.numbers->read(row, values);
    dense->append(values);
  }
  table.numbers = dense;
}

}  // namespace

Table read_matrix_market(const File& file, const std::string& encoding,
                         const ReadOptions& options) {
  TextStream stream(file, encoding);
  std::string text;
  std::size_t line = 1;
  const MarketHeader header = read_market_header(stream, text, line);
  const std::size_t rows = options.transpose ? header.columns : header.rows;
  const std::size_t columns = options.transpose ? header.rows : header.columns;
  if (columns > most_columns) {
    fail("its header promises {} columns, and the limit is {}{}", columns, most_columns,
         rows <= most_columns && !options.transpose ? "; ⟦transpose⟧ takes them as rows" : "");
  }
  std::vector<MarketEntries> pieces;
  std::size_t held = 0;
  parse_lines<MarketEntries>(
      std::move(text), line, stream, options.threads,
      [&](std::string_view each, MarketEntries& piece) { parse_market_entry(header, each, piece); },
      [&](MarketEntries& piece) {
        held += pieces.emplace_back(piece).size();  // A copy has no room to spare.
        if (held <= header.entries) return;
        fail("it holds more entries than the {} that its header promises", header.entries);
      });
  if (held < header.entries) {
    fail("its header promises {} entries, but it holds only {}; it may have been cut short",
         header.entries, held);
  }
  if (rows > most_unbacked_rows + most_rows_per_entry * held) {
    fail("its header promises {} rows, far more than its {} entries could fill", rows, held);
  }
  if (header.is_array) number_array_entries(header, pieces);
  Table others = {.source = file.name(), .guesses = {{"format", "Matrix Market"}}};
  if (header.is_from_10x && !options.transpose) {
    others.notes.emplace_back(
        "10x Genomics writes a row for each gene; for a map of the cells, give ⟦transpose⟧");
  }
  Table table = named_sparse_table(
      rows_of_entries(header, std::move(pieces), options.transpose, options.threads),
      std::move(others), encoding, options);
  if (header.is_array) make_dissimilarities_dense(table);
  return table;
}

}  // namespace tessom
