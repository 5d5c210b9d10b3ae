#pragma once

// All that the file of an algorithm needs.
//
// An algorithm is a function that returns a Schedule. It takes Peers, then its collective's
// buffers, then a Named argument for each of its parameters, all by value:
//
//   barrier                   none
//   bcast                     Buffer data
//   reduce                    Buffer input, Buffer output    (the output is empty off the root)
//   gather(v)                 Buffer input, Blocks output    (no blocks off the root)
//   scatter(v)                Blocks input, Buffer output    (no blocks off the root)
//   allreduce                 Buffer data                    (holds the input at first)
//   allgather(v)              Blocks blocks                  (the rank's own is in place at first)
//   reduce_scatter(_block)    Blocks input, Buffer output    (the blocks adjoin)
//   alltoall(v, w)            Blocks input, Blocks output
//   scan, exscan              Buffer input, Buffer output
//   neighbor_*                Blocks input, Blocks output    (one for each destination and source)
//
// It may also take a Context and a Root, anywhere. Without a Root, the root is peer 0; and a reduce
// that must keep the ranks' order is run towards rank 0, which passes the result on.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "coll/registry/body.hpp"
#include "coll/registry/parameter.hpp"
#include "coll/registry/restriction.hpp"

namespace tutti::coll {

class StoredAlgorithm;

// Its texts are not copied, so give literals.
struct Algorithm {
  std::vector<Collective> collectives;
  std::string_view name;
  Body run;
  std::string_view idea{};  // one sentence
  std::string_view cost;
  std::string_view reference;
  std::vector<Parameter> parameters;
  std::vector<Restriction> restrictions;

  // What takes the calls that break a restriction. If empty, the selector's choice.
  std::string_view fallback;

  // Values for the verifier to try, besides the aliases' and those that it makes up: "dims=2x3".
  std::vector<std::string_view> examples;

  // A remark for the summary of a run on so many ranks, or "".
  std::string (*note)(int ranks, const Choice& choice) = nullptr;

  // In place of `run`, if it was read from schedule files.
  std::shared_ptr<const StoredAlgorithm> stored{};

  bool needs_gpus() const {
    return !restrictions.empty() && restrictions.front().holds == needs::gpus.holds;
  }
};

// Where algorithms are handed in. The build calls `add_FOLDER_FILE(Registry&)` for each file
// algorithms/FOLDER/FILE.cpp, and a plugin's loader calls its TUTTI_PLUGIN.
class Registry {
 public:
  virtual ~Registry() = default;
  virtual void add(Algorithm algorithm) = 0;
};

}  // namespace tutti::coll
