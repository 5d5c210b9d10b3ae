cmake_minimum_required(VERSION 3.20)
project(what_if CXX)

find_package(Tutti REQUIRED)
add_executable(what_if what_if.cpp)
target_link_libraries(what_if Tutti::Simulator)
