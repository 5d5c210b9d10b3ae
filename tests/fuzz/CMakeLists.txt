# libFuzzer targets for the readers of users' files. `make fuzz` builds and runs them.

function(tutti_fuzzer name layer)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer tutti_${layer})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

tutti_fuzzer(chakra chakra)
tutti_fuzzer(hostfile machine)
tutti_fuzzer(machine toml)
tutti_fuzzer(platform loader)
tutti_fuzzer(rules coll)
tutti_fuzzer(schedule coll)
tutti_fuzzer(trace trace)
