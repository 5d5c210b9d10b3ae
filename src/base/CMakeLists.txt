tutti_layer(base)

# fmt is often packaged only as a shared library, which a user's program may bring in another
# version. So its own source is compiled here once, hidden.
target_include_directories(tutti_base SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(format_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
