#include "os/fibers/modules/holding.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <utility>

#include "base/input_error.hpp"
#include "os/fibers/modules/libraries.hpp"
#include "os/line_merger.hpp"
#include "os/processes/file.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

std::span<Elf64_Dyn> dynamic_entries(const link_map& module) {
  Elf64_Dyn* end = module.l_ld;
  while (end->d_tag != DT_NULL)
    ++end;
  return {module.l_ld, end};
}

// The loader adds the bias to the table's address, unless the entries are read-only.
std::vector<std::string_view> names_in(const link_map& module, std::int64_t tag) {
  const std::span entries = dynamic_entries(module);
  std::uint64_t table = std::ranges::find(entries, DT_STRTAB, &Elf64_Dyn::d_tag)->d_un.d_ptr;
  if (table < module.l_addr) table += module.l_addr;
  std::vector<std::string_view> names;
  for (const Elf64_Dyn& entry : entries) {
    if (entry.d_tag == tag) names.emplace_back(reinterpret_cast<char*>(table + entry.d_un.d_val));
  }
  return names;
}

std::string_view last_part(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

constinit bool are_constructors_held = false;

// C++'s library is shared only if it is among these, since that takes preparation.
constinit std::size_t modules_at_start = 0;

// Which of the loaded modules need which.
class Dependencies {
 public:
  Dependencies() {
    for (const link_map* module : Module::loaded()) {
      const std::vector own_names = names_in(*module, DT_SONAME);
      const std::string_view name = own_names.empty() ? last_part(module->l_name) : own_names[0];
      const bool is_late = modules_at_start > 0 && nodes_.size() >= modules_at_start;
      nodes_.push_back(
          {module, name, is_shared_library(name) && !(is_late && name == "libstdc++.so.6")});
    }
  }

  std::vector<const link_map*> order_for(const link_map& root) {
    visit(*std::ranges::find(nodes_, &root, &Node::module));
    // The loader starts from the last that it has loaded.
    const std::vector needed = std::exchange(order_, {});
    for (Node& node : nodes_)
      node.visited = false;
    std::for_each(nodes_.rbegin(), nodes_.rend(), [&](Node& node) {
      if (std::ranges::count(needed, node.module) > 0) visit(node);
    });
    return order_;
  }

 private:
  struct Node {
    const link_map* module;
    std::string_view name;
    bool is_shared;
    bool visited = false;
  };

  void visit(Node& node) {
    if (node.is_shared || std::exchange(node.visited, true)) return;
    for (const std::int64_t tag : {DT_NEEDED, DT_FILTER, DT_AUXILIARY}) {
      for (const std::string_view name : names_in(*node.module, tag)) {
        if (Node* const needed = find(name)) visit(*needed);
      }
    }
    order_.push_back(node.module);
  }

  // The closest match: its path, the name that it gives itself, or the name of its file.
  Node* find(std::string_view name) {
    const auto first = [&](auto matches) {
      const auto found = std::ranges::find_if(nodes_, matches);
      return found == nodes_.end() ? nullptr : &*found;
    };
    if (Node* node = first([=](Node& each) { return each.module->l_name == name; })) return node;
    if (Node* node = first([=](Node& each) { return each.name == name; })) return node;
    return first([=](Node& each) { return last_part(each.module->l_name) == last_part(name); });
  }

  std::vector<Node> nodes_;
  std::vector<const link_map*> order_;
};

void do_nothing() {}

// The loader reads these entries just before it calls what they name.
void hold(const link_map& module) {
  const std::span entries = dynamic_entries(module);
  make_writable({address_of(entries.data()), entries.size_bytes()});
  for (Elf64_Dyn& entry : entries) {
    if (entry.d_tag == DT_INIT_ARRAYSZ || entry.d_tag == DT_PREINIT_ARRAYSZ) entry.d_un.d_val = 0;
    if (entry.d_tag == DT_INIT)
      entry.d_un.d_ptr = reinterpret_cast<std::uint64_t>(&do_nothing) - module.l_addr;
  }
}

// A library with no code. It needs the one that is wanted, and asks to be constructed first.
struct Usher {
  Elf64_Ehdr header;
  std::array<Elf64_Phdr, 3> segments;
  std::array<Elf64_Dyn, 10> entries;
  Elf64_Sym no_symbol;
  void (*constructor)();
};

constinit const link_map* last_before_usher = nullptr;

void hold_ushered() {
  for (const link_map* module : private_modules_for(*last_before_usher->l_next)) {
    if (module != last_before_usher->l_next) hold(*module);
  }
}

std::string usher_for(const std::string& name, std::int64_t folders_tag,
                      const std::string& folders) {
  const std::string strings = '\0' + name + '\0' + folders + '\0';
  const std::uint64_t size = sizeof(Usher) + strings.size();
  constexpr std::uint64_t entries = offsetof(Usher, entries);
  constexpr std::uint64_t entries_size = sizeof(Usher::entries);
  const Usher usher{.header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                                           ELFDATA2LSB, EV_CURRENT},
                               .e_type = ET_DYN,
                               .e_machine = EM_X86_64,
                               .e_version = EV_CURRENT,
                               .e_phoff = offsetof(Usher, segments),
                               .e_ehsize = sizeof(Elf64_Ehdr),
                               .e_phentsize = sizeof(Elf64_Phdr),
                               .e_phnum = std::tuple_size_v<decltype(Usher::segments)>},
                    .segments = {{{PT_LOAD, PF_R | PF_W, 0, 0, 0, size, size, page_size},
                                  {PT_DYNAMIC, PF_R | PF_W, entries, entries, entries, entries_size,
                                   entries_size},
                                  {PT_GNU_STACK, PF_R | PF_W}}},
                    .entries = {{{DT_NEEDED, {1}},
                                 {DT_STRTAB, {sizeof(Usher)}},
                                 {DT_STRSZ, {strings.size()}},
                                 {DT_SYMTAB, {offsetof(Usher, no_symbol)}},
                                 {DT_SYMENT, {sizeof(Elf64_Sym)}},
                                 {DT_INIT_ARRAY, {offsetof(Usher, constructor)}},
                                 {DT_INIT_ARRAYSZ, {sizeof(Usher::constructor)}},
                                 {DT_FLAGS_1, {DF_1_INITFIRST}},
                                 {folders.empty() ? DT_NULL : folders_tag, {name.size() + 2}}}},
                    .constructor = hold_ushered};
  return std::string(reinterpret_cast<const char*>(&usher), sizeof usher) + strings;
}

// The usher lies elsewhere, so the loader cannot do this.
std::string with_origin(std::string text, const Module& module) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const std::string name = module.place().l_name;
  const std::string origin =
      (name.empty() ? fs::read_symlink("/proc/self/exe", unknown) : fs::absolute(name, unknown))
          .parent_path();
  for (const std::string_view word : {"$ORIGIN", "${ORIGIN}"}) {
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; at += origin.size())
      text.replace(at, word.size(), origin);
  }
  return text;
}

}  // namespace

std::vector<const link_map*> private_modules_for(const link_map& root) {
  return Dependencies().order_for(root);
}

void hold_programs_constructors() {
  for (const link_map* module : private_modules_for(*_r_debug.r_map))
    hold(*module);
  are_constructors_held = true;
}

std::vector<const link_map*> programs_modules() {
  if (!are_constructors_held) throw InputError("libtutti-first.so has not been preloaded");
  modules_at_start = Module::loaded().size();
  return private_modules_for(*_r_debug.r_map);
}

void* load_held(const std::string& name, int flags, const Module& caller) {
  const std::string wanted = with_origin(name, caller);
  const std::int64_t folders_tag = caller.file().tag(DT_RUNPATH) != 0 ? DT_RUNPATH : DT_RPATH;
  const std::string folders = with_origin(std::string(caller.file().library_folders()), caller);
  const File file = File::in_memory(0);
  write_all(file.descriptor(), usher_for(wanted, folders_tag, folders));

  for (last_before_usher = _r_debug.r_map; last_before_usher->l_next != nullptr;)
    last_before_usher = last_before_usher->l_next;
  const std::string path = path_of_descriptor(TUTTI_REAL(getpid)(), file.descriptor());
  void* const usher = dlopen(path.c_str(), flags & (RTLD_BINDING_MASK | RTLD_DEEPBIND));
  if (usher == nullptr) return nullptr;
  void* const handle = dlopen(wanted.c_str(), flags | RTLD_NOLOAD | RTLD_NODELETE);
  dlclose(usher);
  return handle;
}

}  // namespace tutti::os
