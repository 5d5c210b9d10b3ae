#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "base/code/code_map.hpp"
#include "kernel/kernel.hpp"

namespace tutti::observe {

using FunctionName = std::function<std::string_view(std::uint32_t function)>;

// What a user calls the things that the kernel knows by number.
class Glossary {
 public:
  // Without `code`, no call has a place.
  Glossary(const kernel::Kernel& kernel, FunctionName function_name, CodeMap* code)
      : kernel_(kernel), function_name_(std::move(function_name)), code_(code) {}

  void name_communicator(kernel::ContextId context, std::string_view name);

  std::string function(kernel::CallSite site) const;  // "MPI_Recv"
  std::string at(kernel::Address address) const;      // ", at solve (heat.c:42)", or nothing
  std::string call(kernel::CallSite site) const;      // both
  std::string communicator(kernel::ContextId context) const;

 private:
  const kernel::Kernel& kernel_;
  FunctionName function_name_;
  CodeMap* code_;
  std::map<kernel::ContextId, std::string> communicators_;
};

// "rank 3", "ranks 0 and 1", "ranks 0 to 7, 9, 11, ... (5,000 in all)". They must be in order.
std::string show_ranks(std::span<const kernel::Rank> ranks);

}  // namespace tutti::observe
