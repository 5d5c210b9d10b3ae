#include "api/abi/error_handlers.hpp"

#include "api/abi/arguments.hpp"
#include "api/abi/error_codes.hpp"
#include "api/abi/handle_table.hpp"
#include "api/mpi/comm/details.hpp"

namespace tutti::abi {
namespace {

// The handle lasts as long as the handler, since MPI_Comm_get_errhandler gives the same one back.
struct HandlerEntry {
  const mpi::ErrorHandler* handler = nullptr;
  HandlerUse use = HandlerUse::communicator;
  int program_references = 0;
};

constinit HandleTable<HandlerEntry> handler_table({MPI_ERRHANDLER_NULL, "MPI_ERRHANDLER_NULL",
                                                   "an error handler", mpi::ErrorClass::arg});

class PredefinedHandler final : public mpi::ErrorHandler {
 public:
  explicit PredefinedHandler(MPI_Errhandler predefined) {
    set_handle(predefined);
    retain();
  }

  bool is_fatal() const override { return handle() != MPI_ERRORS_RETURN; }
  void call(mpi::Communicator& /*comm*/, int& /*code*/) const override {}
};

class ProgramHandler final : public mpi::ErrorHandler {
 public:
  ProgramHandler(HandlerCall call, HandlerUse use) : call_(std::move(call)) {
    set_handle(handler_table.add({this, use}));
  }
  ~ProgramHandler() override { handler_table.remove(handle()); }

  bool is_fatal() const override { return false; }
  void call(mpi::Communicator& comm, int& code) const override { call_(handle_of(comm), code); }

 private:
  HandlerCall call_;
};

const mpi::ErrorHandler* find_predefined_handler(MPI_Errhandler handle) {
  static const auto* const handlers = new PredefinedHandler[3]{
      PredefinedHandler(MPI_ERRORS_ARE_FATAL), PredefinedHandler(MPI_ERRORS_ABORT),
      PredefinedHandler(MPI_ERRORS_RETURN)};
  for (const PredefinedHandler& handler : std::span(handlers, 3)) {
    if (handler.handle() == handle) return &handler;
  }
  return nullptr;
}

}  // namespace

MPI_Errhandler create_error_handler(HandlerCall call, HandlerUse use) {
  return share_error_handler(mpi::make_ref<ProgramHandler>(std::move(call), use).get());
}

MPI_Errhandler create_error_handler(MPI_Comm_errhandler_function* function, HandlerUse use) {
  required(function, "function");
  return create_error_handler([function](int owner, int& code) { function(&owner, &code); }, use);
}

const mpi::ErrorHandler& to_error_handler(MPI_Errhandler handle, HandlerUse use) {
  if (const mpi::ErrorHandler* predefined = find_predefined_handler(handle)) return *predefined;
  const HandlerEntry& entry = handler_table.at(handle, "errhandler");
  if (entry.use != use) {
    constexpr const char* uses[] = {"communicators", "files", "sessions", "windows"};
    mpi::fail(mpi::ErrorClass::arg, "errhandler was made for {}, not for {}",
              uses[static_cast<int>(entry.use)], uses[static_cast<int>(use)]);
  }
  return *entry.handler;
}

MPI_Errhandler share_error_handler(const mpi::ErrorHandler* handler) {
  if (!handler) return MPI_ERRORS_ARE_FATAL;
  if (HandlerEntry* entry = handler_table.find(handler->handle())) {
    ++entry->program_references;
    handler->retain();
  }
  return handler->handle();
}

void free_error_handler(MPI_Errhandler& handle) {
  if (!find_predefined_handler(handle)) {
    HandlerEntry& entry = handler_table.at(handle, "errhandler");
    if (entry.program_references == 0) {
      mpi::fail(mpi::ErrorClass::arg, "errhandler has been freed already");
    }
    --entry.program_references;
    entry.handler->drop();
  }
  handle = MPI_ERRHANDLER_NULL;
}

void call_error_handler(mpi::Communicator& comm, int code) {
  const mpi::ErrorHandler* handler = mpi::error_handler_of(comm);
  if (!handler || handler->is_fatal()) throw CodedError(code, text_of_error(code));
  mpi::Ref(*handler)->call(comm, code);
}

}  // namespace tutti::abi
