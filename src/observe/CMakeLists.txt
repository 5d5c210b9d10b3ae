tutti_layer(observe USES base machine kernel model EXCEPT /otf2_program/)

tutti_find_header(OTF2_HEADERS otf2/otf2.h)
find_library(OTF2_LIBRARY NAMES open-trace-format2 otf2)
if(OTF2_HEADERS AND OTF2_LIBRARY)
  # A program of its own, so that OTF2's library is never loaded into a user's.
  file(GLOB otf2_program CONFIGURE_DEPENDS traces/dated/otf2_program/*.cpp)
  add_executable(tutti-otf2 ${otf2_program})
  set_target_properties(tutti-otf2 PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_include_directories(tutti-otf2 SYSTEM PRIVATE ${OTF2_HEADERS})
  target_link_libraries(tutti-otf2 PRIVATE tutti_observe ${OTF2_LIBRARY})
else()
  message(STATUS "OTF2 was not found, so this build records traces in the other formats only.")
endif()
