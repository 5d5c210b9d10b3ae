#include "coll/stored/sequencer.hpp"

namespace tutti::coll::stored {

StepId Sequencer::add(int rank, const Step& step, Buffers sources, Buffers targets) {
  Rank& own = ranks_[rank];
  for (const StepId earlier : own.hazards.before(sources, targets))
    wait(rank, earlier);
  const StepId id = schedule_.ranks[rank].add(step, sources, targets);
  own.hazards.note(id, sources, targets);
  own.pending.resize(id + 1);
  own.pending[id] = step.is_message();
  return id;
}

void Sequencer::wait(int rank, StepId id) {
  if (!ranks_[rank].pending[id]) return;
  ranks_[rank].pending[id] = false;
  schedule_.ranks[rank].add_wait(id);
}

}  // namespace tutti::coll::stored
