# Compiler settings and the libraries that every layer may ask for.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(WARNING "This is GCC ${CMAKE_CXX_COMPILER_VERSION}, and Tutti is written for 12 or later. "
                  "docs/installing.md shows how to get one without root.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# The layers end up in a library that is loaded into other people's programs.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Most of a small file's compile time goes on standard headers, so files are compiled in batches.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
if(TUTTI_WHOLE_LAYERS)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
option(TUTTI_WERROR "Treat warnings as errors" ${TUTTI_TESTS})
if(TUTTI_WERROR)
  add_compile_options(-Werror)
endif()
if(TUTTI_SANITIZE)
  add_compile_options(-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
elseif(TUTTI_FUZZ)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  # Clang 14 cannot compile a coroutine with this check.
  add_compile_options(-fno-sanitize=function)
  add_link_options(-fsanitize=address,undefined)
else()
  add_compile_options(-O2 -g1)
endif()

# Looks in CMAKE_PREFIX_PATH and where the compiler looks. A conda compiler has its own C library,
# and must not be given the system's headers.
function(tutti_find_header variable header)
  find_path(${variable} ${header} PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
            NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
endfunction()

# Name all missing headers now, before anything is compiled.
foreach(header boost/version.hpp CLI/CLI.hpp elfutils/libdwfl.h fmt/core.h nlohmann/json.hpp
               pcre2.h toml++/toml.h xxhash.h zstd.h)
  string(MAKE_C_IDENTIFIER "FOLDER_OF_${header}" folder)
  tutti_find_header(${folder} ${header})
  if(${folder})
    include_directories(SYSTEM ${${folder}})
  else()
    string(APPEND missing_headers " ${header}")
  endif()
endforeach()
if(missing_headers)
  message(FATAL_ERROR "These headers are missing:${missing_headers}. "
                      "docs/installing.md shows how to get them, with or without root.")
endif()

find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  # Otherwise fmt/core.h does not declare fmt::format.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()

find_package(pugixml REQUIRED)
set(pugixml pugixml::pugixml)
if(TARGET pugixml::static)
  set(pugixml pugixml::static)  # so that a user's program does not see it
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
