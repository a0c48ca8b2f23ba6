// svmlight, which LIBSVM and Somoclu use too. A line is: [label] [qid:N] index:value... [# comment]
#include <algorithm>
#include <cmath>
#include <utility>

#include "tessom/core/text.h"
#include "tessom/table/formats/sparse_text.h"

namespace tessom {
namespace {

constexpr std::array<std::string_view, 3> svmlight_names = {"label", "qid", "comment"};

struct SvmlightPiece {
  Nonzeros nonzeros;  // With their indices as written.
  std::vector<std::size_t> ends;
  std::array<Texts, svmlight_names.size()> texts;
};

void add_svmlight_pair(std::string_view word, std::size_t first_index, Nonzeros& nonzeros) {
  const std::size_t colon = word.find(':');
  const std::optional<std::size_t> index = parse_count(word.substr(0, colon));
  if (!index || colon == std::string_view::npos) fail("{} is not an index:value pair", quote(word));
  if (*index < first_index) fail("it has the index 0, and ⟦first-index⟧ is 1");
  check_sparse_columns(*index);
  nonzeros.push_back({static_cast<std::uint32_t>(*index), sparse_value_in(word.substr(colon + 1))});
}

void parse_svmlight_line(std::string_view line, std::size_t first_index, SvmlightPiece& piece) {
  std::array<std::string_view, svmlight_names.size()> cells;
  if (const std::size_t hash = line.find('#'); hash != std::string_view::npos) {
    cells[2] = trimmed(line.substr(hash + 1));
    line = line.substr(0, hash);
  }
  std::string_view word = take_word(line);
  if (word.empty()) return;
  if (word.find(':') == std::string_view::npos) cells[0] = std::exchange(word, take_word(line));
  if (word.starts_with("qid:")) cells[1] = std::exchange(word, take_word(line)).substr(4);
  const std::size_t start = piece.nonzeros.size();
  for (; !word.empty(); word = take_word(line)) {
    add_svmlight_pair(word, first_index, piece.nonzeros);
  }

  const std::span<Nonzero> own = std::span(piece.nonzeros).subspan(start);
  if (!std::ranges::is_sorted(own, {}, &Nonzero::column)) {
    std::ranges::sort(own, {}, &Nonzero::column);
  }
  const auto repeated = std::ranges::adjacent_find(own, {}, &Nonzero::column);
  if (repeated != own.end()) fail("the index {} comes twice", repeated->column);
  piece.ends.push_back(piece.nonzeros.size());
  for (std::size_t k = 0; k < cells.size(); ++k) piece.texts[k].push_back(cells[k]);
}

// Labels are numbers if all of them are, so that +1 and 1 are one class.
Table svmlight_labels(std::array<Texts, svmlight_names.size()> texts) {
  Table table = {.source = {}, .rows = texts[0].size()};
  for (std::size_t k = 0; k < texts.size(); ++k) {
    Column column = {std::string(svmlight_names[k]), ColumnKind::text, Role::label};
    std::vector<double> values;
    for (std::size_t row = 0; row < table.rows; ++row) {
      column.missing += texts[k][row].empty() ? 1 : 0;
      if (k > 0) continue;
      const double value = parse_number(texts[k][row]).value_or(missing_value);
      if (std::isfinite(value) || texts[k][row].empty()) values.push_back(value);
    }
    if (column.missing == table.rows) continue;
    if (values.size() == table.rows) {
      const auto numbers = std::make_shared<StoredNumbers>(1);
      numbers->append(values);
      table.numbers = numbers;
      column.kind = ColumnKind::number;
      column.slot = 0;
    } else {
      column.text = std::move(texts[k]);
    }
    table.columns.push_back(std::move(column));
  }
  return table;
}

// Minutes or seconds: two digits, perhaps with a fraction.
bool is_like_minutes(std::string_view value) {
  const std::string_view whole = value.substr(0, value.find('.'));
  return whole.size() == 2 && parse_count(whole).value_or(60) < 60;
}

struct SvmlightSigns {
  bool has_several_pairs = false;
  bool has_other_than_times = false;

  // False unless all but its label is pairs, in rising order.
  bool take(std::string_view line) {
    std::string_view word = take_word(line);
    if (word.find(':') == std::string_view::npos) {
      if (word.find_first_not_of("0123456789+-.,eE") != std::string_view::npos) return false;
      word = take_word(line);
    }
    if (word.starts_with("qid:")) word = take_word(line);
    for (std::optional<std::size_t> last; !word.empty(); word = take_word(line)) {
      const std::size_t colon = word.find(':');
      if (colon == std::string_view::npos) return false;
      const std::optional<std::size_t> index = parse_count(word.substr(0, colon));
      const std::string_view value = word.substr(colon + 1);
      if (!index || index <= last || !parse_number(value)) return false;
      has_several_pairs |= last.has_value();
      has_other_than_times |= !is_like_minutes(value);
      last = index;
    }
    return true;
  }
};

}  // namespace

bool starts_as_svmlight(std::string_view start, bool is_expected) {
  start = start.substr(0, start.find_last_of(" \t\r\n"));  // The last word may be cut short.
  SvmlightSigns signs;
  while (!start.empty()) {
    const std::string_view line = take_line(start);
    if (!signs.take(line.substr(0, line.find_first_of("#\r")))) return false;
  }
  return signs.has_several_pairs && (is_expected || signs.has_other_than_times);
}

Table read_svmlight(const File& file, const std::string& encoding, const ReadOptions& options) {
  const std::size_t least_allowed = options.first_index.value_or(0);
  if (least_allowed > 1) fail("⟦first-index⟧ cannot be {}; it must be 0 or 1", least_allowed);
  TextStream stream(file, encoding);
  std::vector<SvmlightPiece> pieces;
  std::array<Texts, svmlight_names.size()> texts;
  bool has_zero = false;
  parse_lines<SvmlightPiece>(
      {}, 1, stream, options.threads,
      [&](std::string_view line, auto& piece) { parse_svmlight_line(line, least_allowed, piece); },
      [&](SvmlightPiece& piece) {
        has_zero |= std::ranges::count(piece.nonzeros, 0, &Nonzero::column) > 0;
        for (std::size_t k = 0; k < texts.size(); ++k) texts[k].append(piece.texts[k]);
        pieces.push_back({piece.nonzeros, std::move(piece.ends), {}});  // With no room to spare.
      });

  const SvmlightIndices indices = {options.first_index.value_or(has_zero ? 0 : 1),
                                   options.first_index.has_value()};
  SparseRows rows;
  for (SvmlightPiece& piece : pieces) {
    for (Nonzero& each : piece.nonzeros) {
      each.column -= static_cast<std::uint32_t>(indices.first);
      rows.widen(each.column + 1);
    }
    rows.append(std::move(piece.nonzeros), piece.ends);
  }
  if (rows.columns() == 0) fail("it has no index:value pair, as an svmlight file must");
  Table others = svmlight_labels(std::move(texts));
  others.source = file.name();
  others.guesses = {{"format", fmt::format("svmlight, with indices from {}", indices.first)}};
  return named_sparse_table(std::move(rows), std::move(others), encoding, options, indices);
}

}  // namespace tessom
