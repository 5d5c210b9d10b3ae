#pragma once

#include <span>
#include <vector>

#include "api/cuda/item.hpp"

namespace tutti::cuda {

// Work that can be queued as a whole, any number of times.
class Graph {
 public:
  using Nodes = std::vector<std::size_t>;

  std::size_t size() const { return nodes_.size(); }

  // A node follows only older ones. Gives its number.
  std::size_t add(Work work, Nodes after);

  // Whether every node is one of these, or leads to one.
  bool ends_in(const Nodes& ends) const;

  bool has_shape_of(const Graph& other) const;

  // Queues all nodes behind `start`, and gives an item that ends with the last of them.
  ItemRef queue_behind(const ItemRef& start) const;

 private:
  struct Node {
    Work work;
    Nodes after;
  };

  std::vector<Node> nodes_;
};

}  // namespace tutti::cuda
