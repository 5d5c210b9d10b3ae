#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "os/processes/file.hpp"
#include "scenario/option_table.hpp"

namespace tutti::cli {

inline constexpr const char* openmp_library = "libtutti-openmp.so";

std::filesystem::path library_folder();

// A path to the file that stays good to the end of the run, whatever this process becomes.
std::string path_that_lasts(const os::File& file);

enum class RanksAs { fibers, processes };

// Puts Tutti's MPI libraries for these programs in LD_PRELOAD. `abi` is the value of --abi.
// Throws InputError.
void preload_libraries(const scenario::Options& options, const std::vector<scenario::App>& apps,
                       RanksAs ranks_as);

// Puts this library of Tutti's there, behind the user's own. Throws InputError.
void preload_interceptor(const std::string& name);

}  // namespace tutti::cli
