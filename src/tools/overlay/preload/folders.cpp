// The C library's functions that list a folder. A real folder in which the run has files of its own
// is read in two layers: the real entries that still hold, and then the run's.

#include "folders.hpp"

#include <dirent.h>
#include <ftw.h>
#include <glob.h>

#include <cstdlib>
#include <cstring>

#include "notes.hpp"
#include "replace.hpp"

namespace tutti::overlay {
namespace {

struct Layers {
  std::atomic<DIR*> real;  // which the program holds
  DIR* overlay;            // null if the run has only removed entries
  std::uint64_t hash;      // of the folder's name and a slash
};

std::array<Layers, 256> open_layers;
std::atomic<int> open_count;

Layers* layers_of(const DIR* folder) {
  if (open_count == 0) return nullptr;
  for (Layers& layers : open_layers) {
    if (layers.real == folder) return &layers;
  }
  return nullptr;
}

DIR* with_layers(DIR* folder, const Place& place) {
  if (folder == nullptr || !place.has_two_layers()) return folder;
  const KeptErrno kept;
  for (Layers& layers : open_layers) {
    DIR* none = nullptr;
    if (!layers.real.compare_exchange_strong(none, folder)) continue;
    layers.overlay = TUTTI_NEXT(opendir)(place.in_overlay());
    layers.hash = hash_of("/", hash_of(place.name()));
    ++open_count;
    return folder;
  }
  give_up("the run has too many folders open to keep it apart");
}

Marks marks_of(const Layers& layers, const dirent& entry) {
  return journal()->table.marks(hash_of(entry.d_name, layers.hash));
}

int stat_in_overlay(const char* path, struct stat* status) {
  return TUTTI_NEXT(stat)(Place(path).learn(Aspect::kind), status);
}

int lstat_in_overlay(const char* path, struct stat* status) {
  return TUTTI_NEXT(lstat)(Place(path, Links::keep_last).learn(Aspect::kind), status);
}

}  // namespace

TUTTI_REPLACE(DIR*, opendir, const char* path) {
  Place place(path);
  return with_layers(TUTTI_NEXT(opendir)(place.learn(Aspect::entries)), place);
}

TUTTI_REPLACE(DIR*, fdopendir, int descriptor) {
  Place place(descriptor, ".");
  place.learn(Aspect::entries);
  return with_layers(TUTTI_NEXT(fdopendir)(descriptor), place);
}

TUTTI_REPLACE(dirent*, readdir, DIR* folder) {
  const Layers* const layers = layers_of(folder);
  dirent* entry = nullptr;
  while ((entry = TUTTI_NEXT(readdir)(folder)) != nullptr) {
    if (layers == nullptr || (marks_of(*layers, *entry) & (own | hidden)) == 0) return entry;
  }
  if (layers == nullptr || layers->overlay == nullptr) return nullptr;
  do {
    entry = TUTTI_NEXT(readdir)(layers->overlay);
  } while (entry != nullptr && (marks_of(*layers, *entry) & own) == 0);
  return entry;
}
TUTTI_ALIAS(readdir64, readdir);

TUTTI_REPLACE(void, rewinddir, DIR* folder) {
  TUTTI_NEXT(rewinddir)(folder);
  const Layers* const layers = layers_of(folder);
  if (layers != nullptr && layers->overlay != nullptr) TUTTI_NEXT(rewinddir)(layers->overlay);
}

TUTTI_REPLACE(int, closedir, DIR* folder) {
  if (Layers* const layers = folder != nullptr ? layers_of(folder) : nullptr) {
    if (layers->overlay != nullptr) TUTTI_NEXT(closedir)(layers->overlay);
    layers->real = nullptr;
    --open_count;
  }
  return TUTTI_NEXT(closedir)(folder);
}

// The C library's own versions of the rest would go past the functions above.

TUTTI_REPLACE(int, scandir, const char* path, dirent*** list, int (*wanted)(const dirent*),
              int (*compare)(const void*, const void*)) {
  DIR* const folder = replaced_opendir(path);
  if (folder == nullptr) return -1;
  int count = 0;
  *list = nullptr;
  while (const dirent* const entry = replaced_readdir(folder)) {
    if (wanted != nullptr && wanted(entry) == 0) continue;
    void* const longer = reallocarray(*list, count + 1, sizeof(void*));
    void* const copy = std::malloc(entry->d_reclen);
    if (longer == nullptr || copy == nullptr) give_up("there is not enough memory for this run");
    *list = static_cast<dirent**>(longer);
    (*list)[count++] = static_cast<dirent*>(std::memcpy(copy, entry, entry->d_reclen));
  }
  replaced_closedir(folder);
  if (compare != nullptr && count > 0) std::qsort(*list, count, sizeof(void*), compare);
  return count;
}
TUTTI_ALIAS(scandir64, scandir);

TUTTI_REPLACE(int, glob, const char* pattern, int flags, int (*on_error)(const char*, int),
              glob_t* found) {
  if ((flags & GLOB_ALTDIRFUNC) == 0) {
    found->gl_opendir = [](const char* path) -> void* { return replaced_opendir(path); };
    found->gl_readdir = [](void* folder) { return replaced_readdir(static_cast<DIR*>(folder)); };
    found->gl_closedir = [](void* folder) { replaced_closedir(static_cast<DIR*>(folder)); };
    found->gl_stat = stat_in_overlay;
    found->gl_lstat = lstat_in_overlay;
  }
  return TUTTI_NEXT(glob)(pattern, flags | GLOB_ALTDIRFUNC, on_error, found);
}
TUTTI_ALIAS(glob64, glob);

TUTTI_REPLACE(int, nftw, const char* path, __nftw_func_t visit, int descriptors, int flags) {
  const Place place(path);
  if (!place.is_own()) note(Aspect::unseen, "nftw");
  return TUTTI_NEXT(nftw)(place.path(), visit, descriptors, flags);
}
TUTTI_ALIAS(nftw64, nftw);

TUTTI_REPLACE(int, ftw, const char* path, __ftw_func_t visit, int descriptors) {
  const Place place(path);
  if (!place.is_own()) note(Aspect::unseen, "ftw");
  return TUTTI_NEXT(ftw)(place.path(), visit, descriptors);
}
TUTTI_ALIAS(ftw64, ftw);

bool has_entries(Place& folder) {
  if (!folder.is_covered() || folder.is_own()) return false;
  DIR* const entries = replaced_opendir(folder.name().data());
  if (entries == nullptr) return true;
  const dirent* entry = nullptr;
  do {
    entry = replaced_readdir(entries);
  } while (entry != nullptr &&
           (std::strcmp(entry->d_name, ".") == 0 || std::strcmp(entry->d_name, "..") == 0));
  const bool found = entry != nullptr;
  replaced_closedir(entries);
  return found;
}

}  // namespace tutti::overlay
