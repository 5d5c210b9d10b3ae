#pragma once

#include <map>

#include "observe/traces/replayable/read/definitions.hpp"
#include "observe/traces/replayable/read/dialect.hpp"
#include "observe/traces/replayable/read/fields.hpp"

namespace tutti::trace {

// Tutti's own traces.
class OwnDialect final : public Dialect {
 public:
  Definitions& definitions() { return definitions_; }

  void parse(kernel::Rank rank, Words words, std::vector<Action>& actions) override;
  bool has_loose_requests() const override { return false; }
  std::optional<std::int32_t> take_sender(kernel::Rank rank, Name receive) override;

 private:
  void read_sender(kernel::Rank rank, Fields fields);
  Action read_action(kernel::Rank rank, std::string_view verb, Words& words);
  Action read_with_fields(kernel::Rank rank, std::string_view verb, Fields& fields);
  Action read_send(kernel::Rank rank, Fields& fields) const;
  Action read_collective(kernel::Rank rank, coll::Collective collective, Fields& fields);
  kernel::Envelope read_pattern(Fields& fields) const;

  Definitions definitions_;
  std::map<std::pair<kernel::Rank, Name>, std::int32_t> senders_;
};

}  // namespace tutti::trace
