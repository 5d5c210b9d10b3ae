#include "base/code/debug_file.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

// libdw brings four more libraries, so it is loaded only when a place is first asked for.
#define LIBDW(function) reinterpret_cast<decltype(&::function)>(dlsym(libdw(), #function))

namespace tutti {
namespace {

void* libdw() {
  static void* const library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
  return library;
}

template <class T>
using Malloced = std::unique_ptr<T, decltype([](T* block) { std::free(block); })>;

std::string demangled(const char* symbol) {
  if (symbol == nullptr) return {};
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const Malloced<char> name(__cxxabiv1::__cxa_demangle(symbol, nullptr, nullptr, nullptr));
  return name ? name.get() : symbol;
}

// One by one, since Clang writes no index of their addresses.
Dwarf_Die* unit_holding(Dwfl_Module* module, Dwarf_Addr address) {
  const auto next_unit = LIBDW(dwfl_module_nextcu);
  const auto holds = LIBDW(dwarf_haspc);
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = next_unit(module, nullptr, &bias);
  while (unit != nullptr && holds(unit, address) != 1)
    unit = next_unit(module, unit, &bias);
  return unit;
}

// The innermost, which may be inlined: the line is one of its own.
const char* function_holding(Dwarf_Die* unit, Dwarf_Addr address) {
  Dwarf_Die* scopes = nullptr;
  const int count = LIBDW(dwarf_getscopes)(unit, address, &scopes);
  if (count <= 0) return nullptr;
  const Malloced<Dwarf_Die> owner(scopes);
  for (Dwarf_Die& scope : std::span(scopes, count)) {
    const int tag = LIBDW(dwarf_tag)(&scope);
    if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
      return LIBDW(dwarf_diename)(&scope);
  }
  return nullptr;
}

}  // namespace

DebugFile::DebugFile(std::string path) : path_(std::move(path)) {
  // The library's own search for separate debugging files would ask a debuginfod server.
  static constexpr Dwfl_Callbacks no_other_files{.find_debuginfo = [](auto...) { return -1; }};
  if (libdw() != nullptr) session_ = LIBDW(dwfl_begin)(&no_other_files);
  if (session_ == nullptr) return;
  module_ = LIBDW(dwfl_report_elf)(session_, path_.c_str(), path_.c_str(), -1, 0, true);
  LIBDW(dwfl_report_end)(session_, nullptr, nullptr);
}

DebugFile::~DebugFile() {
  if (session_ != nullptr) LIBDW(dwfl_end)(session_);
}

SourcePlace DebugFile::locate(std::uint64_t offset) const {
  SourcePlace place{.module = path_, .offset = offset};
  if (module_ == nullptr) return place;
  place.function = demangled(LIBDW(dwfl_module_addrname)(module_, offset));

  Dwarf_Die* const unit = unit_holding(module_, offset);
  if (unit == nullptr) return place;
  if (const char* name = function_holding(unit, offset)) place.function = name;
  Dwarf_Line* const line = LIBDW(dwarf_getsrc_die)(unit, offset);
  if (const char* file = line ? LIBDW(dwarf_linesrc)(line, nullptr, nullptr) : nullptr) {
    place.file = file;
    LIBDW(dwarf_lineno)(line, &place.line);
  }
  return place;
}

}  // namespace tutti

#undef LIBDW
