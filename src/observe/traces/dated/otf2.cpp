// OTF2's library wants a large buffer for each rank that is being written, and has no business in
// the program's process. So events go to a draft, which another program turns into the archive.

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <unordered_map>

#include "base/child_process.hpp"
#include "base/input_error.hpp"
#include "base/spool.hpp"
#include "observe/traces/dated/format.hpp"
#include "observe/traces/dated/otf2_draft.hpp"
#include "observe/traces/dated/state_table.hpp"

namespace tutti::observe {
namespace {

namespace fs = std::filesystem;

// This code is part of lib/libmpi.so or of bin/tutti.
fs::path find_otf2_program() {
  Dl_info module{};
  dladdr(reinterpret_cast<void*>(&find_otf2_program), &module);
  const bool is_library = fs::path(module.dli_fname).filename().string().starts_with("libmpi");
  std::error_code unknown;
  const fs::path self = fs::canonical(is_library ? module.dli_fname : "/proc/self/exe", unknown);
  fs::path program = self.parent_path().parent_path() / "lib" / "tutti-otf2";
  if (!fs::exists(program, unknown) && !unknown) {
    throw InputError(
        "this Tutti was built without OTF2; record FILE.json or FILE.paje, or install OTF2 and "
        "build Tutti again");
  }
  if (access(program.c_str(), X_OK) != 0)
    throw InputError("cannot run '{}', which writes OTF2: {}", program.string(), strerror(errno));
  return program;
}

bool is_archive_folder(const fs::path& folder) {
  std::error_code failure;
  if (!fs::is_directory(fs::symlink_status(folder, failure))) return false;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    const fs::path extension = entry.path().extension();
    const bool is_numbered =
        entry.path().stem().string().find_first_not_of("0123456789") == std::string::npos;
    if (!is_numbered || (extension != ".evt" && extension != ".def")) return false;
  }
  return !failure;
}

// Beside NAME.otf2, an archive has NAME.def and the folder NAME. Only an archive's are replaced.
void check_room_for_archive(const std::string& path) {
  const fs::path folder = fs::path(path).replace_extension();
  const fs::path definitions = fs::path(path).replace_extension(".def");
  std::error_code unknown;
  const auto refuse = [&](const fs::path& obstacle) {
    throw InputError(
        "cannot write '{}': OTF2 also needs the name '{}', which is taken; choose "
        "another name for the trace",
        path, obstacle.string());
  };
  if (fs::path(path).extension() != ".otf2")
    throw InputError("cannot write '{}': it needs a name before .otf2", path);
  if (fs::exists(fs::symlink_status(folder, unknown)) && !is_archive_folder(folder)) refuse(folder);
  if (fs::exists(definitions, unknown) && !fs::exists(path, unknown) && !is_archive_folder(folder))
    refuse(definitions);
}

// Gives what it prints. It has no environment, so that nothing is preloaded into it.
std::string run_otf2_program(const std::string& program, const std::string& archive, int draft) {
  const Reply reply = reply_of({{program, archive}, std::vector<std::string>()}, false, draft);
  return reply.text.empty() ? program + " has failed" : reply.text;
}

class Otf2 final : public TraceFormat {
 public:
  Otf2(const std::string& path, Legend legend)
      : name_(path), archive_(fs::absolute(path)), draft_(path), legend_(std::move(legend)) {
    check_room_for_archive(path);
  }

  bool has_requests() const override { return true; }

  void write(const Event& event) override {
    otf2::Record record{
        .time = event.time, .rank = event.rank, .kind = event.kind, .request = event.request};
    if (event.kind == Event::begin || event.kind == Event::end) {
      record.subject = region_of(event.state);
    } else if (event.kind == Event::send || event.kind == Event::arrival) {
      const Message& message = event.message;
      record.subject =
          communicators_.try_emplace(message.context, communicators_.size()).first->second;
      record.peer = event.kind == Event::send ? message.to : message.from;
      record.tag = message.tag;
      record.bytes = message.bytes;
    }
    append(record);
    ++footer_.records;
  }

  void publish(sim::Time end) override {
    for (kernel::Rank rank = 0; rank < legend_.ranks; ++rank)
      draft_.print("{}{}", legend_.host(rank), '\0');
    draft_.append(region_names_);
    footer_.end = end;
    footer_.ranks = legend_.ranks;
    footer_.communicators = static_cast<std::uint32_t>(communicators_.size());
    append(footer_);

    check_room_for_archive(archive_);  // the program may have taken a name meanwhile
    const std::string answer = run_otf2_program(program_, archive_, draft_.descriptor());
    if (answer != otf2::success) throw InputError("cannot write '{}': {}", name_, answer);
  }

 private:
  void append(const auto& plain) {
    draft_.append({reinterpret_cast<const char*>(&plain), sizeof plain});
  }

  std::uint32_t region_of(State state) {
    return regions_.find_or_make(state, [&] {
      region_names_ += fmt::format("{}{}{}", int{state.kind}, legend_.state(state), '\0');
      return footer_.regions++;
    });
  }

  std::string name_;
  std::string archive_;
  std::string program_ = find_otf2_program();
  Spool draft_;
  Legend legend_;
  otf2::Footer footer_;
  StateTable<std::uint32_t> regions_;
  std::string region_names_;
  std::unordered_map<kernel::ContextId, std::uint32_t> communicators_{{kernel::world_context, 0}};
};

}  // namespace

std::unique_ptr<TraceFormat> open_otf2(const std::string& path, Legend legend) {
  return std::make_unique<Otf2>(path, std::move(legend));
}

}  // namespace tutti::observe
