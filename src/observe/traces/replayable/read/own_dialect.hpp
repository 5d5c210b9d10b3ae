#pragma once

#include "observe/traces/replayable/read/definitions.hpp"
#include "observe/traces/replayable/read/dialect.hpp"
#include "observe/traces/replayable/read/fields.hpp"

namespace tutti::trace {

// Tutti's own traces.
class OwnDialect final : public Dialect {
 public:
  // As for Definitions.
  explicit OwnDialect(int version) : definitions_(version) {}

  Definitions& definitions() { return definitions_; }

  // What a line means does not depend on those before it. Throws InputError.
  Action read_line(kernel::Rank rank, Words words);

  void parse(kernel::Rank rank, Words words, std::vector<Action>& actions) override {
    actions.push_back(read_line(rank, words));
  }
  bool has_loose_requests() const override { return false; }

 private:
  Action read_action(kernel::Rank rank, std::string_view verb, Words& words);
  Action read_with_fields(kernel::Rank rank, std::string_view verb, Fields& fields);
  Action read_collective(kernel::Rank rank, coll::Collective collective, Fields& fields);
  Action read_one_sided(kernel::Rank rank, std::string_view verb, Fields& fields);
  action::Deferred read_deferred(kernel::Rank rank, Words& words) const;
  kernel::Send read_send(kernel::Rank rank, Fields& fields) const;
  kernel::Receive read_receive(Fields& fields) const;
  kernel::Envelope read_pattern(Fields& fields) const;
  kernel::Rank read_rank(Fields& fields, std::string_view key,
                         std::optional<kernel::Rank> by_default = std::nullopt) const;
  std::pair<const Group*, int> read_membership(kernel::Rank rank, Fields& fields);

  Definitions definitions_;
};

}  // namespace tutti::trace
