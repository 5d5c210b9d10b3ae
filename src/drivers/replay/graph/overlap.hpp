#pragma once

#include "base/time.hpp"
#include "observe/traces/replayable/graph.hpp"

namespace tutti::drivers {

// How much of one rank's communication its computation hides. Where a rank has work for a GPU, its
// CPU only launches that, and so hides nothing.
class Overlap {
 public:
  void expect(const trace::Node& node) {
    has_gpu_work_ |=
        node.kind == trace::Node::work && !node.on_cpu && node.seconds + node.flops > 0;
  }

  // The node starts with a `change` of 1, and ends with -1.
  void count(const trace::Node& node, int change, sim::Time now) {
    const sim::Time passed = now - last_change;
    last_change = now;
    if (workers_ > 0) computing += passed;
    if (talkers_ > 0) (workers_ > 0 ? hidden : exposed) += passed;
    if (node.kind != trace::Node::work)
      talkers_ += change;
    else if (!node.on_cpu || !has_gpu_work_)
      workers_ += change;
  }

  bool is_exposed() const { return talkers_ > 0 && workers_ == 0; }

  sim::Time computing = 0;
  sim::Time hidden = 0;
  sim::Time exposed = 0;
  sim::Time last_change = 0;

 private:
  bool has_gpu_work_ = false;
  int workers_ = 0;
  int talkers_ = 0;
};

}  // namespace tutti::drivers
