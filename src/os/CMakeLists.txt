# The static library where there is one, so that a user's program does not see it.
tutti_find_header(BOOST_HEADERS boost/context/detail/fcontext.hpp)
find_library(BOOST_CONTEXT NAMES libboost_context.a boost_context NAMES_PER_DIR
             HINTS ${BOOST_HEADERS}/../lib REQUIRED)

tutti_layer(os USES base pmpi LIBRARIES ${BOOST_CONTEXT} EXCEPT /interposers/)

# These replace functions of the C library, so only the preloaded library links them.
file(GLOB interposers CONFIGURE_DEPENDS interposers/*.cpp)
add_library(tutti_os_interposers OBJECT ${interposers})
target_link_libraries(tutti_os_interposers PUBLIC tutti_os)
target_compile_options(tutti_os_interposers PRIVATE -U_FORTIFY_SOURCE)
