cmake_minimum_required(VERSION 3.25)
project(Tutti VERSION 0.1.0 LANGUAGES C CXX)

option(TUTTI_TESTS "Build the tests" OFF)
option(TUTTI_SANITIZE "Build with ASan and UBSan, for the unit tests" OFF)
option(TUTTI_WHOLE_LAYERS "Compile each layer in one piece: quicker once, slower after an edit" OFF)
option(TUTTI_FUZZ "Build the fuzzers, with Clang" OFF)

include(cmake/Settings.cmake)
include(cmake/Layers.cmake)
include(cmake/Embed.cmake)

# From the bottom up: a layer may use only those before it.
foreach(layer
    base machine network kernel coll exec pmpi deploy model scenario engine
    frontends/toml frontends/smpi frontends/loader
    observe/traces/replayable observe/traces/chakra
    api/mpi api/abi os api/extensions api/openmp api/cuda api/nccl
    observe observe/pages tools/overlay
    drivers/schedules drivers/replay report drivers/program/estimate drivers/program
    tools tools/calibrate
    frontends/preload frontends/deployed frontends/record frontends/library frontends/cli)
  add_subdirectory(src/${layer})
endforeach()

add_subdirectory(packaging)

if(TUTTI_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/system/tools)
endif()

if(TUTTI_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
