#include "drivers/program/call_checker.hpp"

#include <fmt/core.h>

#include "base/input_error.hpp"

namespace tutti::drivers {
namespace {

using Topic = observe::Warnings::Topic;

}  // namespace

CallChecker::CallChecker(const scenario::Options& options, kernel::Kernel& kernel,
                         report::ExitTracker& exit_tracker,
                         std::function<void(const report::Verdict&)> end_run)
    : options_(options),
      kernel_(kernel),
      exit_tracker_(exit_tracker),
      glossary_(exit_tracker.glossary()),
      end_run_(std::move(end_run)),
      ledger_([this](const mpi::Disagreement& found) { judge(found); }),
      nccl_calls_([this](const mpi::Disagreement& found) { judge(found); },
                  std::bind_front(&CallChecker::warn_of, this)),
      kernels_(options.kernels),
      poll_watch_(kernel, options.poll_limit) {
  if (options_.debug_rank >= std::ssize(exit_tracker.ended()))
    throw InputError("--debug-rank is {}; the ranks are 0 to {}", options_.debug_rank,
                     exit_tracker.ended().size() - 1);
}

void CallChecker::communicator_named(kernel::ContextId context, std::string_view name) {
  glossary_.name_communicator(context, name);
}

void CallChecker::warn(kernel::Rank rank, std::string_view message) {
  const kernel::CallSite site = kernel_.last_call(rank);
  warnings_.add(Topic::data, site, [&] {
    return fmt::format("rank {}: {}: {}{}", rank, glossary_.function(site), message,
                       glossary_.at(site.return_address));
  });
}

void CallChecker::warn_of(std::string_view message, std::span<const mpi::Culprit> calls) {
  warnings_.add(Topic::misuse, calls.back().site, [&] {
    std::string text(message);
    for (const auto& [rank, site] : calls)
      text += fmt::format("\n  rank {}: {}", rank, glossary_.call(site));
    return text;
  });
}

void CallChecker::abort(kernel::Rank rank, int code, kernel::Address call) {
  report::Verdict verdict = report::aborted(rank, code);
  verdict.explanation += glossary_.at(call);
  end_run_(verdict);
}

void CallChecker::fail(std::string_view message, kernel::Address call) {
  // Running out of memory is no misuse.
  const std::string text = std::string(message) + glossary_.at(call);
  end_run_(message.ends_with("(MPI_ERR_NO_MEM)") ? report::refused(text) : report::misused(text));
}

// The ranks that came first may have left the call long ago, so the only error that can be returned
// is that of a message which turns out too long.
void CallChecker::judge(const mpi::Disagreement& disagreement) {
  const std::string_view severity =
      disagreement.is_about_data ? options_.type_mismatch : std::string_view("error");
  if (severity == "ignore") return;
  if (severity == "error" && disagreement.may_be_returned) {
    disputes_[disagreement.occasion].disagreement = disagreement;
  } else if (severity == "error") {
    const std::string_view advice = disagreement.is_about_data ? mpi::mismatch_advice : "";
    return end_run_(report::misused(describe(disagreement, advice)));
  }
  warnings_.add(Topic::collective, disagreement.parties.back().site,
                [&] { return describe(disagreement, ""); });
}

std::string CallChecker::describe(const mpi::Disagreement& disagreement,
                                  std::string_view advice) const {
  std::string text =
      fmt::format("the ranks of {} {}{}", glossary_.communicator(disagreement.occasion.context),
                  disagreement.subject, advice);
  for (const auto& [rank, site, argument, terms, remark] : disagreement.parties) {
    text +=
        fmt::format("\n  rank {}: {}{}{}{}", rank, glossary_.function(site),
                    argument.empty() ? "" : " with ", argument, glossary_.at(site.return_address));
  }
  return text;
}

void CallChecker::look_for_endless_poll() {
  if (!poll_watch_.finds_endless(exit_tracker_.ended())) return;
  end_run_(exit_tracker_.endless_poll(
      fmt::format(
          "for {:.3g} s of real time no message has moved, and every poll has failed. If the "
          "program would have gone on, raise --poll-limit",
          poll_watch_.quiet_seconds()),
      poll_watch_.suspected_at()));
}

report::Verdict CallChecker::review(const report::Verdict& verdict) const {
  if (verdict.status != 0) return verdict;
  for (const auto& [occasion, dispute] : disputes_) {
    if (dispute.disagreement && !dispute.was_returned)
      return report::misused(describe(*dispute.disagreement, mpi::mismatch_advice));
  }
  return verdict;
}

std::string CallChecker::warnings(const report::Verdict& verdict) {
  if (verdict.ending == observe::Ending::finished) warnings_.add_leaks(kernel_, glossary_);
  return warnings_.text() + kernels_.warnings(verdict.ending == observe::Ending::finished);
}

}  // namespace tutti::drivers
