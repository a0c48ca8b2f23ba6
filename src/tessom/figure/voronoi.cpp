#include "tessom/figure/voronoi.h"

#include "tessom/geo/geos.h"

namespace tessom {

std::vector<std::vector<Place>> voronoi_edges(const std::vector<Place>& sites, Place least,
                                              Place greatest) {
  if (sites.size() < 2) return {};
  const geo::Geos geos;
  auto* const handle = geos.handle();
  // GEOS takes the vertices of any shape as the sites.
  const auto points = geos.line(sites);
  const auto box = geos.line({least, greatest});
  const double same_within = 1e-7 * (greatest.x - least.x + greatest.y - least.y);
  const auto all = geos.own(GEOSVoronoiDiagram_r(handle, points.get(), box.get(), same_within, 1));
  const auto shown =
      geos.own(GEOSClipByRect_r(handle, all.get(), least.x, least.y, greatest.x, greatest.y));

  std::vector<std::vector<Place>> edges;
  for (int i = 0; i < GEOSGetNumGeometries_r(handle, shown.get()); ++i) {
    const GEOSGeometry* const line = GEOSGetGeometryN_r(handle, shown.get(), i);
    if (GEOSGeomTypeId_r(handle, line) != GEOS_LINESTRING) continue;
    const GEOSCoordSequence* const sequence = GEOSGeom_getCoordSeq_r(handle, line);
    std::vector<Place>& edge = edges.emplace_back(GEOSGeomGetNumPoints_r(handle, line));
    for (unsigned k = 0; k < edge.size(); ++k) {
      GEOSCoordSeq_getXY_r(handle, sequence, k, &edge[k].x, &edge[k].y);
    }
  }
  return edges;
}

}  // namespace tessom
