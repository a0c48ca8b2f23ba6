// One pass over the rows of a text file, on all cores.
#pragma once

#include <memory>

#include "tessom/table/csv/footer.h"
#include "tessom/table/csv/piece.h"
#include "tessom/table/csv/text_stream.h"
#include "tessom/table/numbers.h"

namespace tessom {

struct Pass {
  Rows rows;
  std::shared_ptr<StoredNumbers> numbers;
  std::optional<Guess> footer;
  std::optional<std::string> note;
};

Pass read_pass(TextStream stream, const PieceReader& reader, const ReadOptions& options);

}  // namespace tessom
