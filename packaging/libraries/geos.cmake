# Read as part of GEOS's build. Its 450 files spend most of their time on these headers.
cmake_language(DEFER CALL target_precompile_headers geos PRIVATE
  <algorithm> <cmath> <iostream> <map> <memory> <set> <sstream> <string> <unordered_map> <vector>)
