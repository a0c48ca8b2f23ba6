// Reads the two forms of a graph file.
#include <algorithm>
#include <sstream>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/json.h"
#include "tessom/core/text.h"
#include "tessom/lattice/graph.h"

namespace tessom {
namespace {

constexpr std::size_t most_bytes = 100'000'000;

Lattice from_json(const std::string& text) {
  using Rows = std::vector<std::vector<double>>;
  const auto json = parse_json(text);
  std::vector<Link> links;
  for (const auto& edge : json.at("edges").get<Rows>()) {
    if (edge.size() != 2) fail("edge {} does not have two units", links.size() + 1);
    links.push_back({unit_numbered(edge[0]), unit_numbered(edge[1])});
  }
  std::vector<Point> positions;
  for (const auto& position : json.value("positions", Rows())) {
    if (position.empty() || position.size() > 3) {
      fail("the position of unit {} does not have 1, 2 or 3 coordinates", positions.size());
    }
    std::ranges::copy(position, positions.emplace_back().begin());
  }
  return graph(links, positions);
}

Lattice from_lines(const std::string& text) {
  std::vector<Link> links;
  std::istringstream lines(text);
  bool may_be_header = true;
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::string fields = line.substr(0, line.find('#'));
    std::ranges::replace_if(
        fields, [](char c) { return c == ',' || c == ';' || c == '\t' || c == '"'; }, ' ');
    std::vector<std::string> words = split(fields, ' ');
    std::erase(words, "");
    if (words.empty()) continue;
    const auto a = parse_number(words.front());
    const auto b = parse_number(words.back());
    if (std::exchange(may_be_header, false) && !a && !b) continue;
    if (words.size() != 2 || !a || !b) {
      fail("line {} is {}, but an edge is two unit numbers, such as '0 1'", number,
           quote(trimmed(line)));
    }
    links.push_back({unit_numbered(*a), unit_numbered(*b)});
  }
  return graph(links);
}

}  // namespace

Lattice parse_graph(const std::string& text) {
  try {
    return trimmed(text).starts_with('{') ? from_json(text) : from_lines(text);
  } catch (const Json::exception& error) {
    fail(R"(expected {{"edges": [[0, 1], ...], "positions": [[x, y], ...]}}: {})",
         printable(error.what(), 200));
  }
}

Lattice read_graph(const std::filesystem::path& path) {
  const File file = File::open(path);
  try {
    if (file.size() > most_bytes) fail("the limit for a graph file is {} bytes", most_bytes);
    std::string text = file.read_up_to(0, most_bytes);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return parse_graph(text);
  } catch (const Error& error) {
    fail("{}: {}", file.name(), error.what());
  }
}

}  // namespace tessom
