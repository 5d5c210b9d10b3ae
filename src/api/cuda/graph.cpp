#include "api/cuda/graph.hpp"

#include <algorithm>

namespace tutti::cuda {

std::size_t Graph::add(Work work, Nodes after) {
  nodes_.push_back({std::move(work), std::move(after)});
  return nodes_.size() - 1;
}

bool Graph::ends_in(const Nodes& ends) const {
  std::vector<bool> leads_on(size());
  for (const std::size_t end : ends)
    leads_on[end] = true;
  for (const Node& node : nodes_) {
    for (const std::size_t earlier : node.after)
      leads_on[earlier] = true;
  }
  return std::ranges::count(leads_on, false) == 0;
}

bool Graph::has_shape_of(const Graph& other) const {
  return std::ranges::equal(nodes_, other.nodes_, {}, &Node::after, &Node::after);
}

ItemRef Graph::queue_behind(const ItemRef& start) const {
  ItemRef end = Work().to_item();
  end->follow(start);
  std::vector<ItemRef> items;
  for (const Node& node : nodes_) {
    const ItemRef& item = items.emplace_back(node.work.to_item());
    if (node.after.empty()) item->follow(start);
    for (const std::size_t earlier : node.after)
      item->follow(items[earlier]);
    end->follow(item);
    item->release();
  }
  end->release();
  return end;
}

}  // namespace tutti::cuda
