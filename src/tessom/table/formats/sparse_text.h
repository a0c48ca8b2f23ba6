// Sparse rows as text: Matrix Market and svmlight files.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/table/csv/text_stream.h"
#include "tessom/table/read.h"
#include "tessom/table/sparse.h"

namespace tessom {

Table read_matrix_market(const File& file, const std::string& encoding, const ReadOptions& options);
Table read_svmlight(const File& file, const std::string& encoding, const ReadOptions& options);

// Whether a file starts with lines of a label and index:value pairs. Unless it `is_expected`, some
// pair must be no time, as 12:30 could be.
bool starts_as_svmlight(std::string_view start, bool is_expected);

// One of those two or else read_text_table(), for a file with this name and start. Throws if the
// options do not suit it.
using TextReader = Table (*)(const File&, const std::string& encoding, const ReadOptions&);
TextReader text_reader_for(const std::string& name, std::string_view start,
                           const ReadOptions& options);

// For a file of any other format.
void refuse_sparse_options(const ReadOptions& options);

// The rest is what the two readers share.

// Gives the rows the names in the files that the options name.
Table named_sparse_table(SparseRows rows, Table others, const std::string& encoding,
                         const ReadOptions& options, std::optional<SvmlightIndices> indices = {});

// Each takes its part off the front of `text`. A word is empty at the end.
std::string_view take_line(std::string_view& text);
std::string_view take_word(std::string_view& text);

float sparse_value_in(std::string_view word);

// Parses `text` and then the rest of the stream, a piece to a thread. `parse` adds a line to a
// piece, and `keep` gets the pieces in order. An error gains its line's number.
template <class Piece>
void parse_lines(std::string text, std::size_t first_line, TextStream& stream, std::size_t threads,
                 const std::function<void(std::string_view line, Piece&)>& parse,
                 const std::function<void(Piece&)>& keep) {
  constexpr std::size_t pieces_at_once = 16;
  constexpr std::size_t piece_bytes = std::size_t{1} << 19U;
  const PoolScope helpers;
  std::vector<std::pair<std::size_t, std::string>> texts = {{first_line, std::move(text)}};
  for (bool has_ended = false; !has_ended; texts.clear()) {
    while (texts.size() < pieces_at_once && !has_ended) {
      const std::size_t line = stream.line();
      has_ended = texts.emplace_back(line, stream.next(piece_bytes)).second.empty();
    }
    std::vector<Piece> pieces(texts.size());
    parallel_for(texts.size(), 1, threads, [&](std::size_t i, std::size_t /*last*/) {
      Piece piece;  // Not its neighbour's cache line.
      std::size_t line = texts[i].first;
      try {
        for (std::string_view rest = texts[i].second; !rest.empty(); ++line) {
          parse(take_line(rest), piece);
        }
      } catch (const Error& error) {
        fail("line {}: {}", line, error.what());
      }
      pieces[i] = std::move(piece);
    });
    for (Piece& piece : pieces) keep(piece);
  }
}

}  // namespace tessom
