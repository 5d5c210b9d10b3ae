#include "deploy/operation.hpp"

namespace tutti::deploy {

Operation::Operation(Arrangement&& arrangement, Handle op, const coll::Plan& plan,
                     Communicator& comm, std::shared_ptr<Channel> channel, Handle self,
                     BlockPool& pool)
    : call_(std::move(arrangement.call)),
      use_(arrangement.use),
      input_(arrangement.input, call_.input, call_.unit_bytes, arrangement.input_is_overwritten),
      output_(arrangement.output, call_.output, call_.unit_bytes, use_ == Output::discarded),
      plan_(plan),
      comm_(comm.shared_from_this()),
      channel_(std::move(channel)),
      self_(self),
      pool_(pool) {
  if (!traits_of(call_.collective).has(coll::Traits::reduces)) return;
  const Datatype type = Datatype::of(arrangement.input.data.type);
  reduction_.emplace(op, type, self);
  if (!type.is_predefined) reduced_type_ = type.handle;
}

std::vector<Handle> Operation::derived_types() const {
  std::vector<Handle> types;
  if (reduced_type_ != Handle()) types.push_back(reduced_type_);
  for (const Operand* operand : {&input_, &output_}) {
    for (const Operand::Part& part : operand->parts()) {
      if (!part.type.is_predefined && (types.empty() || types.back() != part.type.handle))
        types.push_back(part.type.handle);
    }
  }
  return types;
}

void Operation::start() {
  sequence_ = channel_->next_sequence();
  error_ = input_.load(self_);
  if (error_ == real.MPI_SUCCESS && (use_ == Output::partly_written || use_ == Output::read))
    error_ = output_.load(self_);
}

bool Operation::advance() {
  if (!strand_) {
    if (!channel_->may_begin(sequence_)) return false;
    const coll::Operands operands{input_.address(), output_.address(),
                                  reduction_ ? &*reduction_ : nullptr, use_ == Output::read};
    run_.emplace(pool_, operands, call_, *comm_, *channel_, sequence_);
    strand_.emplace(*run_, plan_.schedule(call_), 0);
  }
  if (!strand_->advance()) return false;
  finish();
  return true;
}

void Operation::finish() {
  if (error_ == real.MPI_SUCCESS) error_ = run_->error;
  if (error_ == real.MPI_SUCCESS && reduction_) error_ = reduction_->error();
  if (error_ == real.MPI_SUCCESS && (use_ == Output::written || use_ == Output::partly_written))
    error_ = output_.store(self_);
  strand_.reset();
  run_.reset();
  channel_->end(sequence_);
}

}  // namespace tutti::deploy
