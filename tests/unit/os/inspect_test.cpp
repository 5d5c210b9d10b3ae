#include "os/inspect.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <random>
#include <sstream>

#include "base/input_error.hpp"
#include "os/elf_file.hpp"
#include "os/line_merger.hpp"
#include "os/name_list.hpp"

namespace tutti::os {
namespace {

using testing::HasSubstr;

std::string refusal_of_path(const std::string& path) {
  try {
    return inspect_program(path).value_or("accepted");
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string refusal_of(const std::string& content) {
  const int file = memfd_create("program", 0);
  write_all(file, content);
  std::string refusal = refusal_of_path("/proc/self/fd/" + std::to_string(file));
  close(file);
  return refusal;
}

std::string small_program() {
  std::ostringstream content;
  content << std::ifstream("/bin/true").rdbuf();
  return content.str();
}

std::string small_program_with(std::size_t offset, char byte) {
  return small_program().replace(offset, 1, 1, byte);
}

TEST(Inspect, SaysWhatAFileIsInstead) {
  EXPECT_THAT(refusal_of_path("/no/such/file"), HasSubstr("No such file"));
  EXPECT_THAT(refusal_of_path("/"), HasSubstr("is a folder"));
  EXPECT_THAT(refusal_of_path("/dev/null"), HasSubstr("is not a program"));
  EXPECT_THAT(refusal_of(""), HasSubstr("is empty"));
  EXPECT_THAT(refusal_of("#!/bin/sh\n"), HasSubstr("is a script"));
  EXPECT_THAT(refusal_of("int main() {}\n"), HasSubstr("compile it"));
  EXPECT_THAT(refusal_of(small_program()), HasSubstr("not linked with MPI"));
  EXPECT_THAT(refusal_of(small_program().substr(0, 5000)), HasSubstr("cut short"));
}

TEST(Inspect, ReadsTheHeader) {
  EXPECT_THAT(refusal_of(small_program_with(EI_CLASS, ELFCLASS32)), HasSubstr("32-bit"));
  EXPECT_THAT(refusal_of(small_program_with(offsetof(Elf64_Ehdr, e_machine), EM_ARM)),
              HasSubstr("another processor"));
  EXPECT_THAT(refusal_of(small_program_with(offsetof(Elf64_Ehdr, e_type), ET_REL)),
              HasSubstr("object file"));
  EXPECT_THAT(refusal_of(small_program_with(offsetof(Elf64_Ehdr, e_phnum), 1)),
              HasSubstr("statically"));
}

TEST(Inspect, RefusesDamagedFilesWithoutCrashing) {
  const std::string whole = small_program();
  std::mt19937 random(4);
  for (int attempt = 0; attempt < 300; ++attempt) {
    std::string damaged = whole;
    for (int change = 0; change < 10; ++change)
      damaged[random() % (attempt % 2 == 0 ? 4096 : whole.size())] = static_cast<char>(random());
    EXPECT_NE(refusal_of(damaged), "accepted");
  }
}

TEST(ElfFile, FindsImportsAndTheirLibraries) {
  const ElfFile file("/proc/self/exe");
  EXPECT_THAT(file.needed_libraries(), testing::Contains("libc.so.6"));
  const std::vector<ElfFile::Symbol> symbols = file.symbols();
  const auto found = std::ranges::find(symbols, "memfd_create", &ElfFile::Symbol::name);
  ASSERT_NE(found, symbols.end());
  EXPECT_TRUE(found->imported);
  EXPECT_EQ(found->library, "libc.so.6");
}

TEST(NameList, MatchWholeWordsAndPrefixes) {
  for (const char* name : {"one", "two", "twofold", "three"})
    EXPECT_TRUE(is_listed("one two*\n three", name)) << name;
  for (const char* name : {"", "on", "ones", "ne", "tw", "threes"})
    EXPECT_FALSE(is_listed("one two*\n three", name)) << name;
}

}  // namespace
}  // namespace tutti::os
