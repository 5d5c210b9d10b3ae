#include "observe/diagnosis/warnings.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::observe {
namespace {

constexpr std::size_t most_warnings = 20;

// One that the program has freed is left to a progress task, and is no leak.
bool is_leaked(const kernel::LooseEnd& end) {
  return end.held && end.waiter == kernel::LooseEnd::Waiter::nobody;
}

}  // namespace

void Warnings::add(Topic topic, kernel::CallSite site,
                   const std::function<std::string()>& describe) {
  const auto [entry, is_new] = indices_.try_emplace({topic, site.return_address}, indices_.size());
  if (entry->second >= most_warnings) return;
  if (is_new)
    warnings_.push_back({describe()});
  else
    ++warnings_[entry->second].repeats;
}

void Warnings::add_leaks(const kernel::Kernel& kernel, const Glossary& glossary) {
  for (const kernel::LooseEnd& end : kernel.loose_ends()) {
    if (end.site.return_address == 0 || end.is_of_collective()) continue;
    if (is_leaked(end)) {
      add(Topic::leaked_request, end.site, [&] {
        return fmt::format("rank {} leaked a request: it never completed or freed its {}", end.rank,
                           glossary.call(end.site));
      });
    } else if (end.kind == kernel::RequestKind::send && end.unmatched) {
      add(Topic::unreceived_message, end.site, [&] {
        return fmt::format("rank {} never received the {} with tag {} that rank {} sent in {}",
                           end.peer, show_bytes(end.bytes), end.envelope.tag, end.rank,
                           glossary.call(end.site));
      });
    }
  }
}

std::string Warnings::text() const {
  std::string text;
  for (const Warning& warning : warnings_) {
    text += fmt::format("tutti: warning: {}\n", warning.text);
    if (warning.repeats > 0)
      text += fmt::format("  and {} more like it\n", show_count(warning.repeats));
  }
  if (const std::size_t left_out = indices_.size() - warnings_.size(); left_out > 0)
    text += fmt::format("tutti: warning: and likewise in {}\n", counted(left_out, "more call"));
  return text;
}

}  // namespace tutti::observe
