#include "api/mpi/p2p/freed_requests.hpp"

#include <cstdint>
#include <list>
#include <optional>

#include "api/mpi/announcer.hpp"

namespace tutti::mpi {
namespace {

class FreedRequests {
 public:
  void keep(Request& request) {
    Orphan& orphan = orphans_.emplace_front(*this, request);
    orphan.place = orphans_.begin();
    if (request.sends()) ++sends_;
    const kernel::RequestId id = request.id();
    if (!request.communicator().process().port().watch({&id, 1}, orphan.token())) orphan.resume();
  }

  void wait_for_sends(kernel::Port& port) {
    if (sends_ == 0) return;
    last_send_ = port.open();
    port.finish({&*last_send_, 1}, {});
    last_send_.reset();
  }

 private:
  struct Orphan final : kernel::ProgressTask {
    Orphan(FreedRequests& keeper, Request& freed) : owner(keeper), request(freed) {}
    void resume() override { owner.finish(*this); }

    FreedRequests& owner;
    Ref<Request> request;
    std::list<Orphan>::iterator place;
  };

  void finish(Orphan& orphan) {
    const Ref<Request> request = orphan.request;
    orphans_.erase(orphan.place);
    request->collect();
    if (request->sends() && --sends_ == 0 && last_send_) {
      request->communicator().process().port().close(*last_send_);
    }
  }

  std::list<Orphan> orphans_;
  std::int64_t sends_ = 0;
  std::optional<kernel::RequestId> last_send_;
};

}  // namespace

void free_request(Request& request) {
  request.forget_loans();
  if (!request.pending()) return;
  if (trace::Announcer* const announcer = announcer_of(request.communicator()))
    announcer->free(request.id(), request.sends());
  if (request.collect()) return;
  request.communicator().process().local<FreedRequests>().keep(request);
}

void wait_for_freed_sends(Process& process) {
  if (trace::Announcer* const announcer = announcer_of(process)) announcer->drain();
  if (auto* freed = process.find_local<FreedRequests>()) freed->wait_for_sends(process.port());
}

}  // namespace tutti::mpi
