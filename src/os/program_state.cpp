#include "os/program_state.hpp"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "base/code/copies.hpp"
#include "base/code/loaded_code.hpp"

namespace tutti::os {
namespace {

// DWARF's numbers for the registers that a call preserves: rbx, rbp, and r12 to r15.
constexpr std::array preserved_registers{3, 6, 12, 13, 14, 15};

struct CallersFrames {
  CallPath path;
  std::array<std::uint64_t, preserved_registers.size()> registers{};
  std::uint64_t innermost = 0;  // the stack pointers of two frames
  std::uint64_t outermost = 0;

  void visit(_Unwind_Context* frame) {
    static const LoadedCode own = *code_holding(reinterpret_cast<std::uint64_t>(&state_of_caller));
    const std::uint64_t address = _Unwind_GetIP(frame);
    if (address == 0 || (innermost == 0 && own.holds(address))) return;
    outermost = _Unwind_GetCFA(frame);
    path.add(reinterpret_cast<const std::uint64_t*>(outermost) - 1);
    if (innermost != 0) return;
    innermost = outermost;
    std::ranges::transform(preserved_registers, registers.begin(),
                           [frame](int number) { return _Unwind_GetGR(frame, number); });
  }
};

std::string_view bytes_at(std::uint64_t address, std::size_t size) {
  return {reinterpret_cast<const char*>(address), size};
}

}  // namespace

bool CallPath::is_current() const {
  return std::ranges::all_of(slots_, [](Slot slot) { return *slot.place == slot.return_address; });
}

std::optional<ProgramState> state_of_caller(bool with_variables, std::size_t most_bytes) {
  CallersFrames frames;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* self) {
        static_cast<CallersFrames*>(self)->visit(frame);
        return _URC_NO_REASON;
      },
      &frames);
  if (frames.outermost <= frames.innermost) return std::nullopt;

  std::vector parts{
      bytes_at(reinterpret_cast<std::uint64_t>(&frames.registers), sizeof frames.registers),
      bytes_at(frames.innermost, frames.outermost - frames.innermost)};
  if (with_variables) {
    for (const Range& range : executable_variables())
      parts.push_back(bytes_at(range.begin, range.size));
  }
  std::size_t bytes = 0;
  for (const std::string_view part : parts)
    bytes += part.size();
  if (bytes > most_bytes) return std::nullopt;

  ProgramState state{std::move(frames.path)};
  for (const std::string_view part : parts)
    state.digest = 31 * state.digest + std::hash<std::string_view>()(part);
  return state;
}

// The executable is the first module that the loader lists.
std::vector<Range> executable_variables() {
  std::vector<Range> variables;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* list) {
        const std::span segments(module->dlpi_phdr, module->dlpi_phnum);
        const auto fixed = std::ranges::find(segments, PT_GNU_RELRO, &ElfW(Phdr)::p_type);
        for (const auto& segment : segments) {
          if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
          Range range{segment.p_vaddr, segment.p_memsz};
          if (fixed != segments.end() && range.holds(fixed->p_vaddr)) {
            const std::uint64_t begin = std::min(fixed->p_vaddr + fixed->p_memsz, range.end());
            range = {begin, range.end() - begin};
          }
          static_cast<std::vector<Range>*>(list)->push_back(
              {address_in_running_copy(module->dlpi_addr + range.begin), range.size});
        }
        return 1;
      },
      &variables);
  return variables;
}

bool is_in_executable(std::uint64_t address) {
  const std::optional<LoadedCode> code = code_holding(address);
  return code && code->name.empty();
}

}  // namespace tutti::os
