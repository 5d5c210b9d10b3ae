#include "api/mpi/file/access.hpp"

#include <array>
#include <exception>

#include "api/mpi/announcer.hpp"
#include "api/mpi/collective/collectives.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/file/cost.hpp"
#include "api/mpi/file/transfer.hpp"
#include "api/mpi/p2p/completion.hpp"
#include "api/mpi/packing_time.hpp"

namespace tutti::mpi {
namespace {

// The data move at once, and the request then only takes its time. The ranks of a collective meet
// before that time starts: after they write, and before they read.
class FileRequest final : public Request, kernel::ProgressTask {
 public:
  FileRequest(File& file, const FileAccess& access, std::int64_t offset)
      : Request(file.communicator(), false),
        file_(file),
        data_(access.data),
        offset_(offset),
        writes_(access.writes) {
    if (is_strict(communicator())) borrow_buffer();
    if (writes_) move_data();
    if (!access.collective || communicator().size() == 1) {
      await(use_file_system());
      return;
    }
    meeting_ = barrier(communicator());
    meeting_->make_control();
    meeting_->start_once();
    await(port().open());
    if (trace::Announcer* const announcer = announcer_of(communicator()))
      announcer->defer(id(), std::array{meeting_->id()});
    continue_after(meeting_->id());
  }

  Status status() override {
    if (failure_) std::rethrow_exception(failure_);
    return {.bytes = static_cast<std::uint64_t>(moved_.in_memory)};
  }

  // It is too late.
  void cancel() override {}

 private:
  kernel::Port& port() const { return communicator().process().port(); }

  void borrow_buffer() {
    const Footprint buffer(data_.buffer, data_.count, *data_.type);
    borrow(writes_ ? Buffers{.read = buffer} : Buffers{.written = buffer});
    call_ = communicator().process().current_call();
  }

  // A failure is kept for later, so that the other ranks of a collective do not wait in vain.
  void move_data() {
    try {
      const auto move = writes_ ? write_through : read_through;
      moved_ = move(file_->view(), *file_->real(), offset_, data_);
      charge_packing(communicator().process(), *data_.type, moved_.in_memory);
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    if (!is_strict(communicator())) return;
    accept_writes();
    file_->note_access(offset_, moved_.in_file, writes_, call_);
  }

  kernel::RequestId use_file_system() {
    if (!writes_) move_data();
    return post_file_access(communicator().process(), moved_.in_file);
  }

  void continue_after(kernel::RequestId step) {
    step_ = step;
    if (!port().watch({&step_, 1}, token())) resume();
  }

  void resume() override {
    if (const OperationRef meeting = std::exchange(meeting_, {})) {
      meeting->collect();
      trace::Announcer* const announcer = announcer_of(communicator());
      if (announcer) announcer->resume(id());
      const kernel::RequestId access = use_file_system();
      if (announcer) announcer->join(id(), {&access, 1});
      return continue_after(access);
    }
    port().release(step_);
    port().close(id());
  }

  Ref<File> file_;
  FileData data_;
  std::int64_t offset_;
  bool writes_;
  Items moved_;
  Culprit call_;
  std::exception_ptr failure_;
  OperationRef meeting_;
  kernel::RequestId step_{};
};

std::int64_t claim_place(File& file, const FileAccess& access) {
  const std::int64_t etypes = file.view().etypes_in(access.data);
  if (access.start == FileAccess::Start::shared_pointer)
    return access.collective ? file.advance_in_order(etypes) : file.advance_shared(etypes);
  file.require_random_access();
  return access.start == FileAccess::Start::offset ? access.offset : file.advance(etypes);
}

Status finish_access(const Ref<Request>& request) {
  wait(request->communicator().process().port(), request.get());
  return request->status();
}

}  // namespace

Ref<Request> start(File& file, const FileAccess& access) {
  if (access.writes) {
    file.require_writing();
  } else {
    file.require_reading();
  }
  return make_ref<FileRequest>(file, access, claim_place(file, access));
}

Status perform(File& file, const FileAccess& access) {
  return finish_access(start(file, access));
}

void begin_split(File& file, const FileAccess& access) {
  if (file.split()) fail(ErrorClass::io, "a split collective has begun on this file: end it first");
  file.split() = start(file, access);
}

Status end_split(File& file) {
  if (!file.split()) fail(ErrorClass::io, "no split collective has begun on this file");
  return finish_access(std::exchange(file.split(), {}));
}

}  // namespace tutti::mpi
