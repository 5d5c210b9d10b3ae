#include "exec/run.hpp"

#include "exec/gpu_messages.hpp"

namespace tutti::exec {

Run::Run(Executor& executor, const coll::Call& call, coll::Schedule schedule,
         const Channel& channel, const Operands* operands)
    : executor_(executor),
      port_(executor.port()),
      channel_(channel),
      footprint_((call.input.count() + call.output.count()) * call.unit_bytes),
      rank_(call.peers.me()),
      calls_user_op_(!call.builtin_op),
      workspace_(executor, operands, call.unit_bytes, call.commutative),
      strand_(*this,
              channel.gpus.empty() ? std::move(schedule) : in_kernel(call, std::move(schedule)),
              0) {}

kernel::RequestId Run::start() {
  request_ = port_.open();
  if (channel_.gpus.empty()) port_.charge({.starts_collective = true});
  advance();
  return request_;
}

void Run::advance() {
  ended_ = strand_.advance();
  if (ended_) port_.close(request_);
}

}  // namespace tutti::exec
