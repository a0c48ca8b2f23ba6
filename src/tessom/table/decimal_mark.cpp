#include "tessom/table/decimal_mark.h"

#include <algorithm>

#include "tessom/table/csv/records.h"

namespace tessom {
namespace {

constexpr Signs ambiguous_cells = sign::either_point | sign::either_comma;

DecimalMark mark_of(Signs own, Signs elsewhere, char delimiter) {
  const bool has_point = (own & (sign::point | sign::point_or_date)) != 0;
  if ((own & sign::comma) != 0) return has_point ? DecimalMark::both : DecimalMark::comma;
  if (has_point || elsewhere == sign::point) return DecimalMark::point;
  if (elsewhere == sign::comma) return DecimalMark::comma;
  if ((own & ambiguous_cells) == 0) return DecimalMark::point;
  if (elsewhere != 0) return DecimalMark::unknown;
  // "1,234" needs a 987 beside it, to show that it has no decimals.
  const bool is_sure =
      (own & sign::either_comma) != 0
          ? delimiter == ',' && (own & sign::whole) != 0
          : delimiter == ',' || delimiter == runs_of_spaces || delimiter == no_delimiter;
  return is_sure ? DecimalMark::point : DecimalMark::unknown;
}

}  // namespace

FileSigns& FileSigns::operator|=(const FileSigns& other) {
  columns.resize(std::max(columns.size(), other.columns.size()));
  for (std::size_t k = 0; k < other.columns.size(); ++k) columns[k] |= other.columns[k];
  of_other_files |= other.of_other_files;
  return *this;
}

Signs FileSigns::shown() const {
  Signs all = 0;
  for (const Signs column : columns) {
    if ((column & sign::word) == 0) all |= column & (sign::point | sign::comma);
  }
  return all;
}

std::vector<DecimalMark> decimal_marks(const FileSigns& signs) {
  const Signs elsewhere = signs.shown() != 0 ? signs.shown() : signs.of_other_files;
  std::vector<DecimalMark> marks(signs.columns.size());
  std::ranges::transform(signs.columns, marks.begin(),
                         [&](Signs own) { return mark_of(own, elsewhere, signs.delimiter); });
  return marks;
}

bool changes_reading(const FileSigns& own, const FileSigns& all) {
  const std::vector<DecimalMark> before = decimal_marks(own);
  const std::vector<DecimalMark> after = decimal_marks(all);
  for (std::size_t k = 0; k < before.size(); ++k) {
    const bool matters = (own.columns[k] & ambiguous_cells) != 0 || after[k] == DecimalMark::both;
    if (matters && before[k] != after[k]) return true;
  }
  return false;
}

}  // namespace tessom
