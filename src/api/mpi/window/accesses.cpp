#include "api/mpi/window/accesses.hpp"

#include <cstring>
#include <optional>
#include <utility>

#include "api/mpi/datatype/fortran_types.hpp"
#include "api/mpi/datatype/signature.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/op/loops.hpp"
#include "api/mpi/window/flat_pattern.hpp"

namespace tutti::mpi {
namespace {

// What there is to do before an access's buffers are the program's again.
struct Issued {
  std::optional<kernel::RequestId> tracker;
  std::optional<OriginBuffers::Ticket> ticket;
};

class AccessRequest final : public Request {
 public:
  AccessRequest(Window& window, const Issued& issued)
      : Request(window.comm(), false), window_(window), ticket_(issued.ticket) {
    if (issued.tracker) {
      await(*issued.tracker);
    } else {
      complete_now();
    }
  }

  Status status() override {
    if (ticket_) window_->origin().buffers().give_back(*ticket_);
    return {};
  }

 private:
  Ref<Window> window_;
  std::optional<OriginBuffers::Ticket> ticket_;
};

void check_types_of_access(const Elements& local, const RemoteCall& call, std::int64_t bytes,
                           Job& job) {
  if (!local.type || job.mismatches() == Mismatches::ignore) return;
  if (types_agree(*local.type, *call.target_type, bytes)) return;
  const std::string message = fmt::format("type mismatch: the origin has {}, but the target {}",
                                          name_of_signature(local.type->signature()),
                                          name_of_signature(call.target_type->signature()));
  if (job.mismatches() == Mismatches::warning) return job.warn(message);
  throw Error(ErrorClass::type, message + std::string(mismatch_advice));
}

Issued issue_access(Window& window, RemoteCall call, bool tracked) {
  if (call.target == proc_null) return {};
  Command& command = call.command;
  if (command.displacement < 0 && window.memory().flavor() != Flavor::dynamic) {
    fail(ErrorClass::disp, "target_disp is {}: it must be at least 0", command.displacement);
  }
  Process& process = window.comm().process();
  if (command.kind == Command::Kind::access) {
    check_types_of_access(call.given_operand, call, command.sent_bytes, process.job());
    check_types_of_access(call.given_result, call, command.fetched_bytes, process.job());
  }
  window.epochs().admit(call.target);
  if (command.sent_bytes == 0 && command.fetched_bytes == 0) return {};

  Issued issued;
  if (process.job().is_strict()) {
    command.has_request = tracked;
    window.epochs().note_access(call.target, command);
    issued.ticket = window.origin().buffers().borrow(process, call.target, call.given_operand,
                                                     call.given_result, call.result);
  }
  issued.tracker = window.origin().issue(std::move(call), tracked);
  return issued;
}

RemoteCall aimed_at(const Remote& target) {
  RemoteCall call{.target = target.rank, .target_type = &target.type};
  const Shape all = target.type.shape().repeated(target.count, target.type.extent());
  call.command.displacement = target.displacement;
  call.command.lower = all.true_lower;
  call.command.upper = all.true_upper;
  call.command.pattern = flatten(target.type.pattern(target.count), call.pattern_words);
  return call;
}

void check_room(const Remote& target, const char* source, std::int64_t bytes, const char* sink,
                std::int64_t room) {
  if (bytes <= room || target.rank == proc_null) return;
  fail(ErrorClass::truncate, "the {} has {} bytes, but the {} has room for {}", source, bytes, sink,
       room);
}

void add_operand(RemoteCall& call, const Local<const void*>& origin, const Remote& target,
                 BuiltinOp op) {
  call.given_operand = {origin.buffer, origin.count, &origin.type};
  call.command.op = op;
  call.command.sent_bytes = origin.type.bytes(origin.count);
  check_room(target, "origin", call.command.sent_bytes, "target", target.type.bytes(target.count));
  if (target.rank == proc_null) return;
  call.of_operand = origin.type.packing(call.command.sent_bytes);
  if (call.command.operand_follows()) {
    call.operand = SendBuffer(origin.buffer, origin.count, origin.type);
  } else {
    origin.type.pack(origin.buffer, origin.count, call.command.enclosure.data());
  }
}

void add_result(RemoteCall& call, const Local<void*>& result, const Remote& target) {
  call.command.fetched_bytes = target.type.bytes(target.count);
  check_room(target, "target", call.command.fetched_bytes, "buffer for it",
             result.type.bytes(result.count));
  call.given_result = {result.buffer, result.count, &result.type};
  call.of_result = result.type.packing(call.command.fetched_bytes);
  call.result = ReceiveBuffer(result.buffer, result.count, result.type);
}

// The one predefined type that a type with data is made of.
Predefined sole_element(const Datatype& type) {
  const DerivedType* derived = as_derived(type);
  if (!derived) return *type.id();
  std::optional<Predefined> found;
  derived->for_each_member([&](const Datatype& member, std::int64_t /*copies*/) {
    const Predefined element = sole_element(member);
    if (found && element != *found) {
      fail(ErrorClass::type, "the datatype mixes {} and {}: it must be made of one predefined type",
           facts(*found).name, facts(element).name);
    }
    found = element;
    return true;
  });
  return *found;
}

void add_reduction(RemoteCall& call, const Local<const void*>& origin, const Remote& target,
                   const Op& op) {
  if (!op.is_builtin()) {
    fail(ErrorClass::op, "op is the program's own: one-sided calls take only predefined ops");
  }
  add_operand(call, origin, target, op.builtin());
  call.command.is_atomic = true;
  if (op.builtin() == BuiltinOp::replace || target.rank == proc_null) return;
  if (call.command.sent_bytes == 0) return;

  const Predefined ours = sole_element(origin.type);
  const Predefined theirs = sole_element(target.type);
  const ReduceLoop loop = find_loop(op.builtin(), theirs);
  if (!loop) fail(ErrorClass::op, "{} is not defined on {}", op.name(), facts(theirs).name);
  if (loop != find_loop(op.builtin(), ours)) {
    fail(ErrorClass::type, "the origin is made of {} and the target of {}: they must be the same",
         facts(ours).name, facts(theirs).name);
  }
  call.command.element = theirs;
}

bool can_be_swapped(const Datatype& type) {
  const DerivedType* derived = as_derived(type);
  if (derived && !is_f90(derived->contents().combiner)) return false;
  const TypeGroup group = facts(sole_element(type)).group;
  return group == TypeGroup::integer || group == TypeGroup::logical || group == TypeGroup::byte;
}

}  // namespace

void perform(Window& window, RemoteCall call) {
  issue_access(window, std::move(call), false);
}

Ref<Request> start(Window& window, RemoteCall call) {
  return make_ref<AccessRequest>(window, issue_access(window, std::move(call), true));
}

RemoteCall put(const Local<const void*>& origin, const Remote& target) {
  RemoteCall call = aimed_at(target);
  add_operand(call, origin, target, BuiltinOp::replace);
  return call;
}

RemoteCall get(const Local<void*>& origin, const Remote& target) {
  RemoteCall call = aimed_at(target);
  add_result(call, origin, target);
  return call;
}

RemoteCall accumulate(const Local<const void*>& origin, const Remote& target, const Op& op) {
  if (is_no_op(op)) fail(ErrorClass::op, "MPI_NO_OP is only for calls that fetch");
  RemoteCall call = aimed_at(target);
  add_reduction(call, origin, target, op);
  return call;
}

RemoteCall get_accumulate(const Local<const void*>& origin, const Local<void*>& result,
                          const Remote& target, const Op& op) {
  RemoteCall call = get(result, target);
  call.command.is_atomic = true;
  if (!is_no_op(op)) add_reduction(call, origin, target, op);
  return call;
}

RemoteCall compare_and_swap(const void* desired, const void* expected, void* result,
                            const Remote& target) {
  if (!can_be_swapped(target.type)) {
    fail(ErrorClass::type, "datatype must be a predefined integer or logical type, or MPI_BYTE");
  }
  RemoteCall call = get({result, 1, target.type}, target);
  call.command.kind = Command::Kind::compare_and_swap;
  call.command.is_atomic = true;
  call.command.sent_bytes = target.type.bytes(2);
  call.given_operand = {desired, 1, &target.type};
  std::byte* const enclosure = call.command.enclosure.data();
  std::memcpy(enclosure, desired, target.type.size());
  std::memcpy(enclosure + target.type.size(), expected, target.type.size());
  return call;
}

}  // namespace tutti::mpi
