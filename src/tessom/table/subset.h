// Some of a table's rows, as a table.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "tessom/table/table.h"

namespace tessom {

// It shares the table's numbers, and its columns keep their kinds. Rising rows are read fastest.
Table subset(const Table& table, std::vector<std::size_t> rows);

// A run of the rows: how a job takes a large table a little at a time.
// It borrows the table, and its messages name the table's own rows. The text of the columns in
// `without_text` is left behind.
Table slice(const Table& table, std::size_t first_row, std::size_t rows,
            const std::vector<std::string>& without_text = {});

std::shared_ptr<const Numbers> numbers_from(std::shared_ptr<const Numbers> all,
                                            std::size_t first_row);
std::shared_ptr<const Numbers> numbers_at(std::shared_ptr<const Numbers> all,
                                          std::vector<std::size_t> rows);

}  // namespace tessom
