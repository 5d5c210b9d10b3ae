#include "api/mpi/agreement/ledger.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <utility>

#include "api/mpi/datatype/signature.hpp"
#include "api/mpi/op/op.hpp"

namespace tutti::mpi {
namespace {

bool are_identical(const Terms& one, const Terms& other) {
  static_assert(std::has_unique_object_representations_v<Terms>);
  return std::memcmp(&one, &other, sizeof one) == 0;
}

bool signatures_agree(Signature one, Signature other, const Terms& terms) {
  if (!has_list_of_counts(terms.collective)) return agree(one, other, terms.bytes);
  return one == any_type || other == any_type || period_of(one) == period_of(other);
}

std::string nothing_more(const Terms& /*terms*/, Signature /*signature*/) {
  return {};
}

std::string root_given(const Terms& terms, Signature /*signature*/) {
  return fmt::format("root {}", terms.root);
}

std::string op_given(const Terms& terms, Signature /*signature*/) {
  if (terms.op >= builtin_op_count) return "a user's op";
  return std::string(Op::of(static_cast<BuiltinOp>(terms.op)).name());
}

std::string type_given(const Terms& /*terms*/, Signature signature) {
  return std::string(name_of_signature(signature));
}

std::string load_given(const Terms& terms, Signature signature) {
  if (has_list_of_counts(terms.collective)) return {};
  return fmt::format("{} bytes of {}", terms.bytes, name_of_signature(signature));
}

Disagreement between(const auto& one, const auto& other, std::string subject,
                     std::string (*argument)(const Terms&, Signature)) {
  const bool is_about_data = argument == load_given || argument == type_given;
  const auto party = [&](const auto& caller) -> Disagreement::Party {
    return {caller.rank, caller.site, argument(caller.terms, caller.signature), caller.terms,
            caller.remark};
  };
  return {.subject = std::move(subject),
          .parties = {party(one), party(other)},
          .is_about_data = is_about_data,
          .may_be_returned = argument == load_given};
}

std::string describe_imbalance(const Balance& balance) {
  const std::optional<Balance::Gap> gap = balance.only_gap();
  if (!gap) return "disagree about the counts: several do not send what their receivers expect";
  return fmt::format("disagree about the counts: rank {} sends {} bytes {} than rank {} expects{}",
                     gap->from, std::abs(gap->surplus), gap->surplus > 0 ? "more" : "fewer",
                     gap->to, gap->surplus > 0 ? ", which would be truncated" : "");
}

std::string describe_wrong_types(const Balance& balance) {
  const std::optional<Balance::Gap> gap = balance.only_gap();
  if (!gap) return "disagree about the type: several do not send what their receivers expect";
  return fmt::format("disagree about the type: rank {} does not send what rank {} expects",
                     gap->from, gap->to);
}

}  // namespace

void Ledger::enter(kernel::Rank rank, kernel::CallSite site, const CollectiveCall& call,
                   std::uint64_t remark) {
  if (current_ == entries_.end() || current_->first != call.occasion) {
    current_ = entries_.lower_bound(call.occasion);
    if (current_ == entries_.end() || current_->first != call.occasion) {
      const Entry first{{rank, site, call.terms, call.signature, remark}, call.members};
      current_ = entries_.emplace_hint(current_, call.occasion, first);
    }
  }
  Entry& entry = current_->second;
  if (!call.errors_are_fatal) entry.errors_are_fatal = false;
  if (call.is_pairwise) {
    entry.is_pairwise = true;
    if (call.has_untyped_block) entry.is_untyped = true;
    entry.balance.add(call.balance);
    entry.balance_of_types.add(call.balance_of_types);
  }
  if (!are_identical(entry.first.terms, call.terms) || entry.first.signature != call.signature)
    compare(entry, {rank, site, call.terms, call.signature, remark});
  if (--entry.missing > 0) return;
  close(entry);
  entries_.erase(std::exchange(current_, entries_.end()));
}

[[gnu::noinline]] void Ledger::compare(Entry& entry, const Caller& caller) {
  const Terms& ours = entry.first.terms;
  const Terms& theirs = caller.terms;
  const auto differ = [&](const char* subject, auto argument) {
    report(entry, between(entry.first, caller, subject, argument));
  };
  if (ours.collective != theirs.collective || ours.form != theirs.form)
    return differ("call different collectives", nothing_more);
  if (ours.stands_by) entry.first = caller;
  if (theirs.stands_by) return;
  if (ours.root != theirs.root) return differ("disagree about the root", root_given);
  if (ours.op != theirs.op) return differ("disagree about the op", op_given);
  if (ours.bytes != theirs.bytes)
    return differ("disagree about the counts, so data are truncated or missing", load_given);

  if (entry.is_pairwise) {
    if (entry.first.signature != caller.signature) entry.of_other_type = caller;
    return;
  }
  if (entry.first.signature == any_type || caller.signature == any_type) entry.is_untyped = true;
  if (!signatures_agree(entry.first.signature, caller.signature, ours))
    entry.of_other_type = caller;
}

[[gnu::noinline]] void Ledger::close(Entry& entry) {
  if (entry.is_pairwise) return close_pairwise(entry);
  if (entry.of_other_type && !entry.is_untyped)
    report(entry,
           between(entry.first, *entry.of_other_type, "disagree about the type", type_given));
}

void Ledger::close_pairwise(Entry& entry) {
  const Caller& first = entry.first;
  if (!entry.balance.is_even()) {
    return report(entry, {.subject = describe_imbalance(entry.balance),
                          .parties = {{first.rank, first.site}},
                          .is_about_data = true,
                          .may_be_returned = true});
  }
  if (entry.is_untyped || entry.balance_of_types.is_even()) return;
  Disagreement found = between(first, entry.of_other_type.value_or(first),
                               describe_wrong_types(entry.balance_of_types), type_given);
  if (!entry.of_other_type) found.parties.pop_back();
  report(entry, std::move(found));
}

void Ledger::report(Entry& entry, Disagreement disagreement) {
  if (std::exchange(entry.is_reported, true)) return;
  disagreement.occasion = current_->first;
  if (entry.errors_are_fatal) disagreement.may_be_returned = false;
  listener_(disagreement);
}

}  // namespace tutti::mpi
