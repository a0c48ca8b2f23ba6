// How rows are grouped, and how they follow one another in time.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tessom/model/placement.h"
#include "tessom/table/levels.h"

namespace tessom {

// Names of columns. Each may be empty.
struct Grouping {
  std::string by = {};
  std::vector<std::string> time = {};  // Several, such as a date and an hour, count as one.
  std::vector<std::string> id = {};    // Tells whose row it is, where there are several subjects.
};

// The column of `by`. Throws if the table lacks it.
const Column& grouping_column(const Table& table, const std::string& by);

// Each subject's rows, in the order of time.
struct Tracks {
  Levels times;
  Levels subjects = {};                             // Its column is empty if all rows are of one.
  std::vector<std::vector<std::size_t>> rows = {};  // Of each subject.
  std::vector<std::string> notes = {};
  std::vector<bool> follows_gap = {};  // For each of the times, if they are those of fields.

  // Calls `visit(row, next)` for each step between two rows that both have a unit, and no gap.
  void for_each_step(const Placement& placement,
                     const std::function<void(std::size_t, std::size_t)>& visit) const;
};

// Without a time, the rows are in the table's order. Without an id, the subjects are those of the
// id that the map was given. Failing that, if times recur, they are those of the label that occurs
// once at each time. Throws if there is no such label, or if two disagree.
Tracks tracks_of(const Map& map, const Table& table, const Grouping& grouping);

// Of the times of fields. Where they recur, as those of an ensemble's files do, each run of rising
// times is a subject.
Tracks tracks_in_time(const Table& table, const Column& times);

// How many steps lead from the cluster of each row of the matrix to that of each column.
Matrix<std::size_t> cluster_transitions(const Map& map, const Placement& placement,
                                        const Tracks& tracks);

// A subject's first and last rows that have a unit.
struct Journey {
  std::size_t subject = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  Cluster from = 0;  // 0 on a map with no clusters.
  Cluster to = 0;

  bool changes_cluster() const { return from != to; }
};

// Of the subjects that have two such rows. Those that went farthest on the lattice come first.
std::vector<Journey> journeys_of(const Map& map, const Placement& placement, const Tracks& tracks);

}  // namespace tessom
