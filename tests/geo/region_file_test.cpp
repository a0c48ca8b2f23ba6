#include "tessom/geo/region_file.h"

#include <gtest/gtest.h>
#include <shapefil.h>

#include <filesystem>
#include <string>

#include "geo/judge.h"
#include "support/checks.h"
#include "tessom/core/file.h"
#include "tessom/geo/barriers.h"

namespace tessom {
namespace {

using test::fails_with;

const std::vector<Polygon> triangle = {{{{0, 0}, {4, 0}, {0, 3.5}}}};

constexpr std::string_view collection = R"({"features": [
  {"type": "Feature", "geometry": null, "properties": null},
  {"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]}},
  {"type": "Feature", "geometry": {"type": "MultiLineString", "coordinates": [[[0,0],[1,1],[1,0]]]}},
  {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": []},
   "properties": {"type": "Polygon", "coordinates": [[[7, 7], [8, 8], [8, 7]]]}},
  {"geometry": {"type": "GeometryCollection", "geometries": [
    {"coordinates": [[], [[[0, 0, 9], [4, 0, 9], [0, 3.5, 9, 1]]]], "type": "MultiPolygon"}]}}
], "type": "FeatureCollection"})";

constexpr std::string_view mixed_wkt =
    "SRID=4326;POINT (1 2)\nPOLYGON EMPTY\nGEOMETRYCOLLECTION (MULTIPOINT ((1 2), (3 4)),"
    "multipolygon zm (((0 0 1 1, 4 0 1 1, 0 3.5e0 1 1))))\r\n";

// One record, as shapelib writes it.
std::filesystem::path write_shapefile(const test::Folder& folder, int type, const Polygon& rings) {
  std::vector<int> starts;
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Ring& ring : rings) {
    starts.push_back(static_cast<int>(xs.size()));
    for (const Place place : ring) {
      xs.push_back(place.x);
      ys.push_back(place.y);
    }
  }
  std::filesystem::path path = folder.path() / "coast.shp";
  SHPHandle file = SHPCreate(path.string().c_str(), type);
  SHPObject* const record =
      SHPCreateObject(type, -1, static_cast<int>(starts.size()), starts.data(), nullptr,
                      static_cast<int>(xs.size()), xs.data(), ys.data(), ys.data(), nullptr);
  SHPWriteObject(file, -1, record);
  SHPDestroyObject(record);
  SHPClose(file);
  return path;
}

::testing::AssertionResult refuses(std::string_view cause, std::string_view bytes) {
  const test::Folder folder;
  return fails_with(cause, [&] { read_polygons(folder.write("a", bytes), Coordinates::lonlat); });
}

TEST(RegionFile, TakesOnlyThePolygonsFromGeoJson) {
  EXPECT_EQ(parse_region_file(collection).polygons, triangle);
  EXPECT_EQ(parse_region_file("\xEF\xBB\xBF\n" + std::string(collection)).polygons, triangle);
  const std::string latin = "{\"name\": \"C\xF4te\", " + std::string(collection.substr(1));
  EXPECT_EQ(parse_region_file(latin).polygons, triangle);
}

TEST(RegionFile, TakesOnlyThePolygonsFromWkt) {
  EXPECT_EQ(parse_region_file(mixed_wkt).polygons, triangle);
  const RegionFile two =
      parse_wkt("POLYGON((0 0,9 0,0 9),(1 1,2 1,1 2)) POLYGONZ((0 0 0,1 0 0,0 1 0))");
  ASSERT_EQ(two.polygons.size(), 2);
  EXPECT_EQ(two.polygons[0].size(), 2);
}

TEST(RegionFile, SortsAShapefilesRingsIntoOutlinesAndHoles) {
  const auto clockwise = [](double from, double to) {
    return Ring{{from, from}, {from, to}, {to, to}, {to, from}};
  };
  const auto anticlockwise = [](double from, double to) {
    return test::box(from, from, to, to)[0];
  };
  const test::Folder folder;
  const auto path = write_shapefile(folder, SHPT_POLYGONZ,
                                    {anticlockwise(4, 5), anticlockwise(1, 8), clockwise(0, 9),
                                     clockwise(3, 6), anticlockwise(20, 21)});
  std::filesystem::rename(path, folder.path() / "COAST.SHP");
  const std::vector<Polygon> expected = {{clockwise(0, 9), anticlockwise(1, 8)},
                                         {clockwise(3, 6), anticlockwise(4, 5)},
                                         {anticlockwise(20, 21)}};
  EXPECT_EQ(read_polygons(folder.path() / "COAST.SHP", Coordinates::lonlat), expected);
}

TEST(RegionFile, RefusesAProjectedFileForDataInDegrees) {
  const test::Folder folder;
  const auto path = write_shapefile(folder, SHPT_POLYGON, triangle[0]);
  folder.write("coast.prj", R"(GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984"]])");
  EXPECT_EQ(read_polygons(path, Coordinates::lonlat), triangle);
  folder.write("coast.prj", R"(PROJCS["British_National_Grid",GEOGCS["GCS_OSGB_1936"]])");
  EXPECT_TRUE(
      fails_with("British_National_Grid", [&] { read_polygons(path, Coordinates::lonlat); }));
  EXPECT_EQ(read_polygons(path, Coordinates::planar), triangle);

  const auto in_system = [](const std::string& name) {
    return R"({"crs": {"type": "name", "properties": {"name": ")" + name + "\"}}, " +
           std::string(collection.substr(1));
  };
  EXPECT_TRUE(refuses("EPSG::27700", in_system("urn:ogc:def:crs:EPSG::27700")));
  EXPECT_EQ(parse_geojson(in_system("urn:ogc:def:crs:OGC:1.3:CRS84")).projection, "");
  EXPECT_EQ(parse_geojson(in_system("EPSG:4269")).projection, "");
  EXPECT_TRUE(refuses("EPSG:3857", "SRID=3857;POLYGON((0 0, 1 0, 0 1))"));
  EXPECT_TRUE(refuses("seems projected", "POLYGON((0 0, 500000 0, 0 1))"));
}

TEST(RegionFile, NamesWhatIsWrong) {
  EXPECT_TRUE(refuses("no polygons", ""));
  EXPECT_TRUE(refuses("no polygons", R"({"type": "LineString", "coordinates": [[0, 0], [1, 1]]})"));
  EXPECT_TRUE(refuses("no polygons", "LINESTRING (0 0, 1 1)"));
  EXPECT_TRUE(refuses("not valid JSON", collection.substr(0, 100)));
  EXPECT_TRUE(refuses("3 deep", R"({"type": "Polygon", "coordinates": [[0, 0], [1, 1]]})"));
  EXPECT_TRUE(refuses("numbers", R"({"type": "Polygon", "coordinates": [[["0", "0"]]]})"));
  EXPECT_TRUE(refuses("TopoJSON", R"({"type": "Topology"})"));
  EXPECT_TRUE(refuses("longitude", "longitude,latitude\n1,2\n"));
  EXPECT_TRUE(refuses("unpack", "PK\3\4"));
  EXPECT_TRUE(refuses("nested", "{\"a\":" + std::string(100'000, '[')));
  EXPECT_TRUE(refuses("nested", "POINT" + std::string(100'000, '(')));

  const test::Folder folder;
  const auto lines = write_shapefile(folder, SHPT_ARC, triangle[0]);
  EXPECT_TRUE(fails_with("no polygons", [&] { read_polygons(lines, Coordinates::planar); }));
  std::filesystem::resize_file(lines, largest_region_file + 1);
  EXPECT_TRUE(fails_with("256 MiB", [&] { read_polygons(lines, Coordinates::planar); }));
}

TEST(RegionFile, GivesBarriersOrAnErrorForDamagedBytes) {
  const test::Folder folder;
  const std::string shp =
      File::open(write_shapefile(folder, SHPT_POLYGON, triangle[0])).read_up_to(0, 1000);
  Random random(1);
  int refused = 0;
  int accepted = 0;
  for (const std::string_view whole : {collection, mixed_wkt, std::string_view(shp)}) {
    for (int trial = 0; trial < 300; ++trial) {
      std::string bytes(whole);
      bytes[random.below(bytes.size())] = static_cast<char>(random.below(256));
      if (trial % 8 == 0) bytes.resize(random.below(bytes.size()));
      try {
        const Barriers barriers({.forbid = parse_region_file(bytes).polygons});
        EXPECT_TRUE(barriers.allows(barriers.nearest_allowed({1, 1})));
        ++accepted;
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_GT(refused, 100);
}

TEST(RegionFile, GivesPolygonsOrAnErrorForADamagedIndexOrTable) {
  const test::Folder folder;
  const auto path = write_shapefile(folder, SHPT_POLYGON, triangle[0]);
  DBFHandle table = DBFCreate(path.string().c_str());
  DBFWriteIntegerAttribute(table, 0, DBFAddField(table, "id", FTInteger, 4, 0), 1);
  DBFClose(table);
  for (const std::string name : {"coast.shx", "coast.dbf"}) {
    const std::string whole = File::open(folder.path() / name).read_up_to(0, 1000);
    const auto is_refused = [&](const std::string& bytes) {
      folder.write(name, bytes);
      try {
        EXPECT_EQ(read_polygons(path, Coordinates::planar), triangle);
        return false;
      } catch (const Error&) {
        return true;
      }
    };
    for (std::size_t at = 0; at < whole.size(); ++at) {
      for (const char byte : {'\0', '\x7F', '\xFF'}) {
        is_refused(std::string(whole).replace(at, 1, 1, byte));
      }
      // The table's last byte only marks its end.
      EXPECT_TRUE(is_refused(whole.substr(0, at)) || whole[at] == '\x1A') << name << ' ' << at;
    }
    EXPECT_FALSE(is_refused(whole));
  }
}

}  // namespace
}  // namespace tessom
