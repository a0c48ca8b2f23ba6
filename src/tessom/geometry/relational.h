// Maps of dissimilarities. train/relational.h says what their prototypes are.
#pragma once

#include "tessom/geometry/geometry.h"

namespace tessom {

inline constexpr std::string_view precomputed_name = "precomputed";

extern const GeometryKind relational_kind;

// The preparation must be relational.
std::shared_ptr<const Geometry> relational_geometry(const Preparation& preparation);

}  // namespace tessom
