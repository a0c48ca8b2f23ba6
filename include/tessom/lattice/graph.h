// A lattice from a user's own links.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tessom/lattice/lattice.h"

namespace tessom {

// With positions, D is the straight distance, in units of the mean link. Without them it is the
// number of links on the shortest path, and the units are laid out in the plane for drawing.
Lattice graph(const std::vector<Link>& links, const std::vector<Point>& positions = {});

// A graph whose D counts links, at positions that were laid out before.
Lattice laid_out_graph(const std::vector<Link>& links, const std::vector<Point>& positions);

// Throws unless `value` can be the number of a unit.
Unit unit_numbered(double value);

// A list of links, one to a line, or JSON with "edges" and perhaps "positions".
Lattice parse_graph(const std::string& text);
Lattice read_graph(const std::filesystem::path& path);

}  // namespace tessom
