# One test program for each folder here, linked with the layer of the same name.

find_package(GTest REQUIRED)

file(GLOB_RECURSE layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM layers REPLACE "/.*" "")
list(REMOVE_DUPLICATES layers)

# These take their machines, models or whole scenarios from the front ends.
set(with_front_ends machine network kernel trace exec engine schedules replay)

add_custom_target(unit_tests)
foreach(layer ${layers})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_executable(${layer}_test ${sources})
  set_target_properties(${layer}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${layer}_test PRIVATE -O0)
  target_link_libraries(${layer}_test tutti_${layer} GTest::gmock_main)
  if(layer IN_LIST with_front_ends)
    target_link_libraries(${layer}_test tutti_loader)
  endif()
  add_test(NAME ${layer} COMMAND ${layer}_test)
  add_dependencies(unit_tests ${layer}_test)
endforeach()
