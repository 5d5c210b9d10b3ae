#include "api/mpi/collective/operation.hpp"

#include "api/mpi/announcer.hpp"
#include "api/mpi/collective/collectives.hpp"
#include "api/mpi/comm/intercommunicator.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"
#include "base/folded.hpp"
#include "coll/inter/schedules.hpp"
#include "exec/collective_note.hpp"

namespace tutti::mpi {

Operation::Operation(Communicator& comm, Arrangement&& arrangement)
    : Request(comm, false),
      arrangement_(std::move(arrangement)),
      surroundings_(whole_of(comm)),
      call_{.collective = arrangement_.collective,
            .peers = coll::Peers(whole().size(), whole().rank()),
            .root = arrangement_.root,
            .input = arrangement_.input.blocks(),
            .output = arrangement_.output.blocks(),
            .surroundings = &surroundings_,
            .in_place = arrangement_.in_place,
            .few_elements = arrangement_.few_elements},
      channel_{whole().group().get(), kernel::collective_context(comm.context()),
               whole_of(comm).next_collective_tag()} {
  if (const std::optional<Reduction>& reduction = arrangement_.reduction) {
    call_.unit_bytes = reduction->type().size();
    call_.commutative = reduction->commutative();
    call_.builtin_op = reduction->is_builtin();
    const std::optional<Predefined> id = reduction->type().id();
    call_.associative = call_.builtin_op && id && facts(*id).number <= Number::u64;
    call_.builtin_type = reduction->type().is_predefined();
  }
}

exec::Executor& Operation::executor() const {
  return communicator().process().job().executor();
}

void Operation::use_algorithm(std::string_view name) {
  coll::Chooser& chooser = executor().chooser();
  plan_ = &chooser.plan(call_, chooser.choice(call_.collective, name));
}

coll::Schedule Operation::schedule() {
  coll::Chooser& chooser = executor().chooser();
  if (communicator().is_inter()) {
    plan_ = &coll::plan_between_groups(call_.collective);
    return coll::between_groups(call_, as_inter(communicator()).boundary(), chooser);
  }
  if (plan_ == nullptr) plan_ = &chooser.plan(call_);
  return plan_->schedule(call_);
}

// Then its data mean nothing, and its schedule needs no memory to work in.
bool Operation::is_folded_away() const {
  const Operand& input = arrangement_.input;
  const Operand& output = arrangement_.output;
  if (!is_folded(output.address()))
    return is_folded(input.address()) && output.blocks().size() == 0;
  return is_folded(input.address()) || input.blocks().size() == 0;
}

void Operation::prepare_run() {
  if (trace::Announcer* const announcer = announcer_of(communicator())) announce(*announcer);
  arrangement_.input.load(communicator().process());
  if (arrangement_.use == Output::partly_written || arrangement_.use == Output::read)
    arrangement_.output.load(communicator().process());

  const std::optional<Reduction>& reduction = arrangement_.reduction;
  const exec::Operands operands{arrangement_.input.address(), arrangement_.output.address(),
                                reduction ? &*reduction : nullptr,
                                arrangement_.use == Output::read};
  run_.emplace(executor(), call_, schedule(), channel_, is_folded_away() ? nullptr : &operands);
  if (whole().rank() == 0 && !channel_.control) executor().count_call(*plan_, call_);
  exec::note_collective(executor().port(), *plan_, call_, channel_);
}

void Operation::store_output() const {
  if (arrangement_.use == Output::written || arrangement_.use == Output::partly_written)
    arrangement_.output.store(communicator().process());
}

void Operation::perform() {
  declare(Terms::Form::blocking);
  check_buffers();
  prepare_run();
  const kernel::RequestId request = run_->start();
  executor().port().finish({&request, 1}, {});
  store_output();
  status();
}

void Operation::start_once() {
  declare(Terms::Form::nonblocking);
  call_.blocking = false;
  begin();
}

void Operation::make_persistent() {
  declare(Terms::Form::persistent);
  call_.blocking = false;
  set_persistent();
}

void Operation::begin() {
  borrow_buffers();
  prepare_run();
  await(run_->start());
}

void Operation::on_complete(const kernel::Outcome& /*outcome*/) {
  store_output();
}

Status Operation::status() {
  if (run_ && run_->truncation()) {
    const exec::Truncation& message = *run_->truncation();
    communicator().process().job().collective_fails(occasion());
    fail(ErrorClass::truncate,
         "a message of {} bytes from rank {} was truncated to {}: the ranks' counts disagree",
         message.sent, message.source, message.room);
  }
  return {};
}

void perform(const OperationRef& operation) {
  operation->perform();
}

Ref<Request> start(OperationRef operation) {
  operation->start_once();
  return operation;
}

Ref<Request> persist(OperationRef operation) {
  operation->make_persistent();
  return operation;
}

}  // namespace tutti::mpi
