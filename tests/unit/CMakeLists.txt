# One test program for each folder here, linked with the layer of the same name.

find_package(GTest REQUIRED)

file(GLOB_RECURSE layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM layers REPLACE "/.*" "")
list(REMOVE_DUPLICATES layers)

# These take their machines, models or whole scenarios from the front ends.
set(with_front_ends machine network kernel trace exec engine schedules replay)

# Of these large layers only a few files have unit tests, so the sanitized build compiles just those.
set(tested_in_cli frontends/cli/options.cpp)
set(tested_in_tools tools/sweep/axes.cpp tools/sweep/placeholders.cpp)

add_custom_target(unit_tests)

# tutti_test_program(NAME layer...) makes NAME_test of those layers' folders.
function(tutti_test_program name)
  add_executable(${name}_test)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test GTest::gmock_main)
  foreach(layer ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
    target_sources(${name}_test PRIVATE ${sources})
    if(TUTTI_SANITIZE AND DEFINED tested_in_${layer})
      list(TRANSFORM tested_in_${layer} PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE tested)
      target_sources(${name}_test PRIVATE ${tested})
      target_include_directories(${name}_test PRIVATE ${PROJECT_BINARY_DIR}/layers/${layer})
      target_link_libraries(${name}_test tutti_loader)
    else()
      target_link_libraries(${name}_test tutti_${layer})
    endif()
    if(layer IN_LIST with_front_ends)
      target_link_libraries(${name}_test tutti_loader)
    endif()
  endforeach()
  add_test(NAME ${name} COMMAND ${name}_test)
  add_dependencies(unit_tests ${name}_test)
endfunction()

if(TUTTI_WHOLE_LAYERS)
  # GoogleTest's headers cost more than most folders do. Two programs still run side by side.
  set(lower base machine network kernel coll exec)
  list(REMOVE_ITEM layers ${lower})
  tutti_test_program(lower_layers ${lower})
  tutti_test_program(upper_layers ${layers})
else()
  foreach(layer ${layers})
    tutti_test_program(${layer} ${layer})
  endforeach()
endif()
