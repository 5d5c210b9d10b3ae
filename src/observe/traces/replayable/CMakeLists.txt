# Zstandard is linked in, since the recorder is loaded into programs that may bring their own.
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)

tutti_layer(trace USES base kernel coll exec LIBRARIES ${ZSTD_ARCHIVE})
target_link_options(tutti_trace INTERFACE LINKER:--exclude-libs,libzstd.a)
