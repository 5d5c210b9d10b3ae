#include "observe/diagnosis/glossary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/units.hpp"

namespace tutti::observe {

void Glossary::name_communicator(kernel::ContextId context, std::string_view name) {
  if (context / 2 > kernel::Kernel::remembered_contexts) return;
  std::string& kept = communicators_[context] = name;
  std::ranges::replace_if(
      kept, [](unsigned char letter) { return std::iscntrl(letter); }, '?');
}

std::string Glossary::function(kernel::CallSite site) const {
  return std::string(function_name_(site.function));
}

std::string Glossary::at(kernel::Address address) const {
  const std::string place = code_ ? to_text(code_->locate(address)) : "";
  return place.empty() ? "" : ", at " + place;
}

std::string Glossary::call(kernel::CallSite site) const {
  return function(site) + at(site.return_address);
}

std::string Glossary::communicator(kernel::ContextId context) const {
  const kernel::ContextId own = kernel::collective_context(context) - 1;
  if (const auto named = communicators_.find(own); named != communicators_.end())
    return fmt::format("communicator '{}'", named->second);
  if (own == kernel::world_context) return "MPI_COMM_WORLD";
  if (own == kernel::self_context) return "MPI_COMM_SELF";
  const kernel::CallSite origin = kernel_.origin_of(own);
  if (origin.return_address == 0) return "another communicator";
  return fmt::format("a communicator [made by {}]", call(origin));
}

std::string show_ranks(std::span<const kernel::Rank> ranks) {
  if (ranks.size() == 1) return fmt::format("rank {}", ranks[0]);
  if (ranks.size() == 2) return fmt::format("ranks {} and {}", ranks[0], ranks[1]);
  constexpr int most_runs = 5;
  std::string text = "ranks ";
  std::size_t first = 0;
  for (int runs = 0; first < ranks.size() && runs < most_runs; ++runs) {
    std::size_t last = first;
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1)
      ++last;
    text += fmt::format("{}{}", runs > 0 ? ", " : "", ranks[first]);
    if (last > first) text += fmt::format("{}{}", last == first + 1 ? ", " : " to ", ranks[last]);
    first = last + 1;
  }
  if (first < ranks.size()) text += fmt::format(", ... ({} in all)", show_count(ranks.size()));
  return text;
}

}  // namespace tutti::observe
