#include "api/mpi/file/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <charconv>

#include "api/mpi/comm/creation.hpp"
#include "api/mpi/comm/details.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/file/cost.hpp"
#include "api/mpi/file/together.hpp"
#include "api/mpi/p2p/completion.hpp"

namespace tutti::mpi {
namespace {

// MPICH lets a name start with the kind of its file system.
std::string path_of_file(std::string_view name) {
  for (const std::string_view kind : {"ufs:", "nfs:", "lustre:", "gpfs:", "xfs:", "panfs:"}) {
    if (name.starts_with(kind)) return std::string(name.substr(kind.size()));
  }
  return std::string(name);
}

mode_t permissions_in(const Info& hints) {
  mode_t permissions = 0666;
  if (const std::string* text = hints.find("file_perm"))
    std::from_chars(text->data(), text->data() + text->size(), permissions, 8);
  return permissions;
}

// Writing around holes is faster if the file may be read too.
int flags_for(const FileMode& mode, const std::string& path) {
  if (!mode.writes) return O_RDONLY;
  const bool unreadable = access(path.c_str(), R_OK) != 0 && errno == EACCES;
  return !mode.reads && unreadable ? O_WRONLY : O_RDWR;
}

}  // namespace

File::File(Communicator& comm, std::string_view name, FileMode mode, const Info& hints)
    : comm_(duplicate(comm)), name_(name), mode_(mode) {
  comm_->details().hints = hints;
  require_same(*comm_, mode.number, "amode");
  const std::string path = path_of_file(name);
  const auto open = [&](int creation) {
    wait_for_file_system(comm.process());
    real_ = RealFile::open(path, flags_for(mode, path) | creation, permissions_in(hints));
    if (mode.delete_on_close) path_to_delete_ = absolute_path(path);
    return real_->size();
  };
  if (mode.exclusive)
    on_one_rank(*comm_, 0, [&] { return open(mode.create ? O_CREAT | O_EXCL : 0); });
  position_ = together(*comm_, [&] {
    const std::int64_t size = real_ ? real_->size() : open(mode.create ? O_CREAT : 0);
    return move_shared(mode.append ? size : 0);
  });
}

void File::close() {
  wait(comm_->process().port(), split_.get());
  split_ = {};
  wait_for_file_system(comm_->process());
  look_for_races();
  meet(*comm_);
  if (mode_.delete_on_close) {
    on_one_rank(*comm_, 0, [&] {
      if (access(path_to_delete_.c_str(), F_OK) == 0) remove_file(path_to_delete_);
      return 0;
    });
  }
}

Info File::hints() const {
  Info hints = comm_->details().hints;
  hints.set("filename", name_);
  return hints;
}

void File::add_hints(const Info& hints) {
  comm_->details().hints.update(hints);
}

std::int64_t File::size() {
  wait_for_file_system(comm_->process());
  return real_->size();
}

void File::set_size(std::int64_t bytes) {
  require_writing();
  require_same(*comm_, bytes, "size");
  on_one_rank(*comm_, 0, [&] {
    if (size() != bytes) real_->resize(bytes);
    return 0;
  });
}

void File::preallocate(std::int64_t bytes) {
  require_writing();
  require_same(*comm_, bytes, "size");
  on_one_rank(*comm_, 0, [&] {
    wait_for_file_system(comm_->process());
    real_->allocate(bytes);
    return 0;
  });
}

// Every write is visible to all as soon as it is made.
void File::sync() {
  wait_for_file_system(comm_->process());
  look_for_races();
}

bool File::may_race() const {
  return is_strict(*comm_) && mode_.writes && !atomic_ && comm_->size() > 1;
}

void File::note_access(std::int64_t offset, std::int64_t bytes, bool writes, const Culprit& call) {
  if (!may_race()) return;
  view_.for_each_run(offset, bytes, [&](std::uint64_t at, std::uint64_t length) {
    accesses_.add({at, at + length}, writes, call);
    return true;
  });
}

void File::look_for_races() {
  if (may_race()) accesses_.compare_with_others(*comm_, name_);
}

void File::set_atomic(bool atomic) {
  require_same(*comm_, atomic ? 1 : 0, "flag");
  if (atomic) look_for_races();
  atomic_ = atomic;
}

void File::set_view(std::optional<std::int64_t> displacement, const Datatype& etype,
                    const Datatype& filetype, std::string_view representation) {
  FileView view;
  together(*comm_, [&] {
    if (displacement.has_value() == mode_.sequential) {
      fail(ErrorClass::arg,
           "disp must be MPI_DISPLACEMENT_CURRENT if, and only if, the file was "
           "opened with MPI_MODE_SEQUENTIAL");
    }
    if (split_) fail(ErrorClass::io, "a split collective has begun on this file: end it first");
    view = FileView({0, TypeRef(etype), TypeRef(filetype), std::string(representation)},
                    find_representation(comm_->process(), representation), mode_.writes);
    return 0;
  });
  const std::int64_t shared = on_one_rank(*comm_, 0, [&] {
    const std::int64_t old = peek_shared();
    move_shared(0);
    return old;
  });
  view.move_to(displacement ? *displacement : view_.byte_offset(shared));
  view_ = std::move(view);
  position_ = 0;
}

std::int64_t File::position() const {
  require_random_access();
  return position_;
}

std::int64_t File::sought(std::int64_t offset, Whence whence, std::int64_t current) {
  if (whence == Whence::current) offset = checked_sum(offset, current);
  if (whence == Whence::end) offset = checked_sum(offset, view_.end_offset(size()));
  if (offset < 0) fail(ErrorClass::arg, "the new offset is {}: it must be at least 0", offset);
  return offset;
}

void File::seek(std::int64_t offset, Whence whence) {
  position_ = sought(offset, whence, position());
}

void File::seek_shared(std::int64_t offset, Whence whence) {
  require_random_access();
  require_same(*comm_, offset, "offset");
  on_one_rank(*comm_, 0, [&] { return move_shared(sought(offset, whence, peek_shared())); });
}

std::int64_t File::advance(std::int64_t etypes) {
  return std::exchange(position_, checked_sum(position(), etypes));
}

std::int64_t File::advance_shared(std::int64_t etypes) {
  wait_for_file_system(comm_->process());
  const std::int64_t old = peek_shared();
  move_shared(checked_sum(old, etypes));
  return old;
}

std::int64_t File::peek_shared() const {
  return comm_->process().job().shared_number(comm_->context());
}

std::int64_t File::move_shared(std::int64_t position) {
  comm_->process().job().set_shared_number(comm_->context(), position);
  return position;
}

// The last rank learns the total, and only once all are here.
std::int64_t File::advance_in_order(std::int64_t etypes) {
  const std::int64_t end = sum_so_far(*comm_, etypes);
  const auto advance_for_all = [&] { return advance_shared(end); };
  return checked_sum(on_one_rank(*comm_, comm_->size() - 1, advance_for_all), end - etypes);
}

void File::require_reading() const {
  if (!mode_.reads) fail(ErrorClass::access, "'{}' was opened with MPI_MODE_WRONLY", name_);
}

void File::require_writing() const {
  if (!mode_.writes) fail(ErrorClass::read_only, "'{}' was opened with MPI_MODE_RDONLY", name_);
}

void File::require_random_access() const {
  if (!mode_.sequential) return;
  fail(ErrorClass::unsupported_operation,
       "'{}' was opened with MPI_MODE_SEQUENTIAL: use its shared pointer, and do not seek", name_);
}

void delete_file(Process& process, std::string_view name) {
  wait_for_file_system(process);
  remove_file(path_of_file(name));
}

}  // namespace tutti::mpi
