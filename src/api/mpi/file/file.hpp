#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "api/mpi/file/consistency.hpp"
#include "api/mpi/file/real_file.hpp"
#include "api/mpi/file/view.hpp"
#include "api/mpi/info.hpp"
#include "api/mpi/request.hpp"

namespace tutti::mpi {

struct FileMode {
  int number = 0;  // as the program gave it
  bool reads = false;
  bool writes = false;
  bool create = false;
  bool exclusive = false;
  bool delete_on_close = false;
  bool append = false;
  bool sequential = false;
};

enum class Whence : std::uint8_t { start, current, end };

// One rank's open file. Reading and writing are in access.hpp.
class File : public Object {
 public:
  // It gets a communicator of its own, which also holds its hints and its error handler.
  File(Communicator& comm, std::string_view name, FileMode mode, const Info& hints);
  void close();

  Communicator& communicator() const { return *comm_; }
  const FileMode& mode() const { return mode_; }
  const FileView& view() const { return view_; }
  const Ref<RealFile>& real() const { return real_; }

  Info hints() const;
  void add_hints(const Info& hints);

  std::int64_t size();
  void set_size(std::int64_t bytes);
  void preallocate(std::int64_t bytes);
  void sync();

  // Accesses are atomic whatever it says.
  bool is_atomic() const { return atomic_; }
  void set_atomic(bool atomic);

  // With no displacement, the view starts at the shared pointer.
  void set_view(std::optional<std::int64_t> displacement, const Datatype& etype,
                const Datatype& filetype, std::string_view representation);

  std::int64_t position() const;
  std::int64_t shared_position() { return advance_shared(0); }
  void seek(std::int64_t offset, Whence whence);
  void seek_shared(std::int64_t offset, Whence whence);

  // Each moves a pointer, and gives where this rank's access starts.
  std::int64_t advance(std::int64_t etypes);
  std::int64_t advance_shared(std::int64_t etypes);
  std::int64_t advance_in_order(std::int64_t etypes);

  // In a strict run, after an access has moved these bytes of the view.
  void note_access(std::int64_t offset, std::int64_t bytes, bool writes, const Culprit& call);

  // The split collective that has begun, if any.
  Ref<Request>& split() { return split_; }

  void require_reading() const;
  void require_writing() const;
  void require_random_access() const;

 private:
  std::int64_t peek_shared() const;
  std::int64_t move_shared(std::int64_t position);
  std::int64_t sought(std::int64_t offset, Whence whence, std::int64_t current);
  bool may_race() const;
  void look_for_races();

  Ref<Communicator> comm_;
  std::string name_;
  std::string path_to_delete_;
  FileMode mode_;
  bool atomic_ = false;
  Ref<RealFile> real_;
  FileView view_;
  std::int64_t position_ = 0;
  Ref<Request> split_;
  FileAccesses accesses_;
};

void delete_file(Process& process, std::string_view name);

}  // namespace tutti::mpi
