// Merges the nodes of a graph into ever larger groups, those that the rows join best first. A merge
// for which there is evidence of two groups is held back until no other is left.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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

  struct Neighbour {
    std::uint32_t group = 0;
    std::uint32_t contact = 0;  // Its place in `contacts_`.
  };

  struct Group {
    std::vector<std::size_t> rows;
    std::vector<double> mean;
    double weight = 0;
    double size = 0;
    Cluster part = 0;
    Unit node = 0;  // Any one of them.
    double inner = usual_separation;
    std::vector<Neighbour> neighbours = {};  // In order. Some may since have been merged.
    std::size_t parent = unmerged;
  };

  struct Candidate {
    Stage stage = Stage::free;
    bool is_tested = false;
    std::uint32_t contact = 0;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    double order = 0;  // The cost's logarithm, or for a merge that is held back, the evidence.
    double inner = usual_separation;

    bool operator>(const Candidate& other) const {
      return std::tie(stage, order, a, b) > std::tie(other.stage, other.order, other.a, other.b);
    }
  };

  double added_squares(std::size_t a, std::size_t b) const;
  bool is_merged(std::size_t group) const { return groups_[group].parent != unmerged; }
  void enqueue(const Candidate& candidate);
  void offer(std::uint32_t a, std::uint32_t b, std::uint32_t contact);
  std::uint32_t contact_between(std::uint32_t a, std::uint32_t b);
  void reach_out(std::uint32_t from);
  std::vector<Neighbour> neighbours_of_both(Group& one, Group& other);
  // What a test is for: only `inner`, whether the evidence is enough, or its strength.
  enum class Wanted : std::uint8_t { inner, verdict, strength };
  Evidence test(Candidate& candidate, Wanted wanted) const;
  bool must_wait(Candidate& candidate, Stage last);
  void join(const Candidate& candidate);

  const Draw* draw_;
  double least_size_;
  std::vector<Group> groups_;
  std::vector<Contact> contacts_;
  std::size_t left_;
  double squares_ = 0;            // Of the rows about their groups' means.
  std::vector<Candidate> queue_;  // A heap.
};

}  // namespace tessom
