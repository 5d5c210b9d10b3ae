#include "api/abi/files.hpp"

#include <bit>
#include <climits>

#include "api/abi/arguments.hpp"
#include "api/abi/error_handlers.hpp"
#include "api/abi/handle_table.hpp"
#include "api/mpi/comm/details.hpp"

namespace tutti::abi {
namespace {

// Its own null is no pointer, and is never given out.
constinit HandleTable<mpi::Ref<mpi::File>> file_table({0, "MPI_FILE_NULL", "an open file",
                                                       mpi::ErrorClass::file});

// What is blamed for a null or bad handle. It is no handle of any kind.
constexpr int no_file = INT_MIN;

struct NullFile {
  mpi::Ref<mpi::Communicator> holder;
};

mpi::Communicator& holder_for_null_file() {
  mpi::Ref<mpi::Communicator>& holder = process().local<NullFile>().holder;
  if (!holder) {
    const auto alone = mpi::Group::progression(process().rank(), 1);
    holder = mpi::make_ref<mpi::Communicator>(process(), alone, 0, kernel::self_context);
    holder->set_handle(number_of_file(MPI_FILE_NULL));
    holder->details().error_handler =
        mpi::Ref(to_error_handler(MPI_ERRORS_RETURN, HandlerUse::file));
  }
  return *holder;
}

}  // namespace

mpi::File& to_file(MPI_File handle, const char* name) {
  return *file_table.at(handle == MPI_FILE_NULL ? 0 : number_of_file(handle), name);
}

mpi::Communicator& to_file_holder(MPI_File handle, const char* name) {
  return handle == MPI_FILE_NULL ? holder_for_null_file() : to_file(handle, name).communicator();
}

int blamed(MPI_File file) {
  return file_table.find(number_of_file(file)) ? number_of_file(file) : no_file;
}

mpi::Communicator* find_file_holder(int blamed) {
  if (blamed == no_file) return &holder_for_null_file();
  const mpi::Ref<mpi::File>* file = file_table.find(blamed);
  return file ? &(*file)->communicator() : nullptr;
}

MPI_Errhandler create_file_error_handler(MPI_File_errhandler_function* function) {
  required(function, "file_errhandler_fn");
  const auto call = [function](int number, int& code) {
    MPI_File file = file_of_number(number);
    function(&file, &code);
  };
  return create_error_handler(call, HandlerUse::file);
}

MPI_File open_file(mpi::Communicator& comm, std::string_view name, mpi::FileMode mode,
                   const mpi::Info& hints) {
  mpi::require_intra(comm);
  const auto file = mpi::make_ref<mpi::File>(comm, name, mode, hints);
  mpi::Communicator& holder = file->communicator();
  holder.details().error_handler = holder_for_null_file().details().error_handler;
  holder.set_handle(file_table.add(file));
  return file_of_number(holder.handle());
}

void close_file(MPI_File& handle) {
  to_file(handle, "fh").close();
  int number = number_of_file(std::exchange(handle, MPI_FILE_NULL));
  file_table.free(number, "fh");
}

mpi::FileMode to_file_mode(int amode) {
  const auto has = [amode](int flags) { return (amode & flags) != 0; };
  const auto refuse_if = [amode](bool wrong, const char* rule) {
    if (wrong) mpi::fail(mpi::ErrorClass::amode, "amode is {}: {}", amode, rule);
  };
  constexpr int directions = MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR;
  refuse_if(!std::has_single_bit(static_cast<unsigned>(amode & directions)),
            "it must hold one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR");
  refuse_if(has(MPI_MODE_RDONLY) && has(MPI_MODE_CREATE | MPI_MODE_EXCL),
            "MPI_MODE_RDONLY does not go with MPI_MODE_CREATE or MPI_MODE_EXCL");
  refuse_if(has(MPI_MODE_RDWR) && has(MPI_MODE_SEQUENTIAL),
            "MPI_MODE_RDWR does not go with MPI_MODE_SEQUENTIAL");
  return {.number = amode,
          .reads = !has(MPI_MODE_WRONLY),
          .writes = !has(MPI_MODE_RDONLY),
          .create = has(MPI_MODE_CREATE),
          .exclusive = has(MPI_MODE_EXCL),
          .delete_on_close = has(MPI_MODE_DELETE_ON_CLOSE),
          .append = has(MPI_MODE_APPEND),
          .sequential = has(MPI_MODE_SEQUENTIAL)};
}

mpi::Whence to_whence(int whence) {
  if (whence == MPI_SEEK_SET) return mpi::Whence::start;
  if (whence == MPI_SEEK_CUR) return mpi::Whence::current;
  if (whence == MPI_SEEK_END) return mpi::Whence::end;
  mpi::fail(mpi::ErrorClass::arg,
            "whence is {}: it must be MPI_SEEK_SET, MPI_SEEK_CUR or MPI_SEEK_END", whence);
}

std::optional<std::int64_t> to_view_start(MPI_Offset displacement, const char* name) {
  if (displacement == MPI_DISPLACEMENT_CURRENT) return std::nullopt;
  return to_length(displacement, name);
}

}  // namespace tutti::abi
