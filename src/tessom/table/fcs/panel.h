// What an FCS file's channels measure, judged by their names.
#pragma once

#include <string>
#include <vector>

#include "tessom/table/fcs/events.h"
#include "tessom/table/table.h"

namespace tessom {

// A column for each channel. It is named for its marker, where it has one.
std::vector<Column> panel_of(const FcsEvents& events);

// If both are from FCS files, throws an error that names each channel in which they differ.
void require_same_panel(const Table& first, const Table& other);

// Adds a note if only some of the files have a spillover matrix.
void note_files_without_spillover(const std::vector<Table>& files, std::vector<std::string>& notes);

}  // namespace tessom
