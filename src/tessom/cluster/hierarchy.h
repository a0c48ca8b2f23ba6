// Merges the nodes of a graph into ever larger groups, those that the rows join best first. A merge
// for which there is evidence of two groups is held back until no other is left.
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <tuple>
#include <vector>

#include "tessom/cluster/evidence.h"

namespace tessom {

// One random view of the rows.
struct Draw {
  RowCloud cloud;
  UnitGraph graph;
  std::uint64_t seed = 0;  // Unless it is 0, the costs of merges are shaken.
};

struct Border {
  std::array<Cluster, 2> clusters = {};
  Evidence evidence = {};
};

class Hierarchy {
 public:
  // Merges are made in this order.
  enum class Stage : std::uint8_t { too_small, free, held_back, across_parts };

  struct Limits {
    std::vector<double> sizes = {};   // How many rows each node stands for,
    double least_size = 0;            // and how many a group needs.
    std::vector<Cluster> parts = {};  // Empty, or each node's. Parts merge last.
  };

  // Borrows the draw.
  Hierarchy(const Draw& draw, Limits limits);

  // Stops at `count` groups, or before a merge of a stage after `last`.
  void merge(std::size_t count, Stage last);

  std::size_t groups() const { return left_; }
  std::vector<Cluster> clusters() const;  // Each node's.

  // Between the parts, once each is a single group. Sides too small to test have none.
  std::vector<Border> borders() const;

 private:
  static constexpr std::size_t unmerged = 0;

  struct Group {
    std::vector<std::size_t> rows;
    std::vector<double> mean;
    double weight = 0;
    double size = 0;
    Cluster part = 0;
    Unit node = 0;  // Any one of them.
    double inner = usual_separation;
    boost::container::flat_map<std::size_t, Contact> contacts = {};
    std::size_t parent = unmerged;
  };

  struct Candidate {
    Stage stage = Stage::free;
    double order = 0;  // The cost, or for a merge that is held back, the evidence.
    std::size_t a = 0;
    std::size_t b = 0;
    bool is_tested = false;
    double inner = usual_separation;

    bool operator>(const Candidate& other) const {
      return std::tie(stage, order, a, b) > std::tie(other.stage, other.order, other.a, other.b);
    }
  };

  double added_squares(std::size_t a, std::size_t b) const;
  void offer(std::size_t a, std::size_t b);
  void reach_out(std::size_t from);
  // What a test is for: only `inner`, whether the evidence is enough, or its strength.
  enum class Wanted : std::uint8_t { inner, verdict, strength };
  Evidence test(Candidate& candidate, Wanted wanted) const;
  bool must_wait(Candidate& candidate, Stage last);
  void join(const Candidate& candidate);

  const Draw* draw_;
  double least_size_;
  std::vector<Group> groups_;
  std::size_t left_;
  double squares_ = 0;  // Of the rows about their groups' means.
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
};

}  // namespace tessom
