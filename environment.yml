# All that `make` and `make unit-test` need, without root: see docs/installing.md.
name: tutti
channels:
  - conda-forge
dependencies:
  - gcc
  - gxx
  - gfortran
  - clang
  - clangxx
  # The C library to build against: RHEL 9's.
  - sysroot_linux-64 =2.34
  - cmake >=3.25
  - make
  - ninja
  - python
  - cli11
  - eigen
  - elfutils
  - fmt
  - libboost-devel
  - nlohmann_json
  - pcre2
  - pugixml
  - tomlplusplus
  - xxhash
  - zlib
  - zstd-static
  - gtest
  - gmock
