# Each target first installs the Debian packages that it lacks, if it may. CMake does the building.

JOBS ?= $(shell nproc)
# Debian's own interpreter, which sees Debian's Python packages.
PYTHON ?= /usr/bin/python3
# Where `make install` puts Tutti.
PREFIX ?= /usr/local

prefix = $(patsubst ~/%,$(HOME)/%,$(PREFIX))
commands = tutti tutti-mpicc tutti-mpicxx tutti-mpif90 tutti-plugin
installed = $(commands:%=bin/%) $(commands:%=share/man/man1/%.1.gz) lib/tutti lib/cmake/Tutti \
            lib/pkgconfig/tutti.pc lib/pkgconfig/tutti-fort.pc share/doc/tutti \
            share/bash-completion/completions/tutti share/zsh/vendor-completions/_tutti

# ON compiles each layer in one piece, which suits a build that is made only once.
WHOLE_LAYERS ?=

configure = cmake -S . -G Ninja --log-level=WARNING $(WHOLE_LAYERS:%=-DTUTTI_WHOLE_LAYERS=%)

# Warnings are errors in the project's own checks. Other targets leave an existing build as it is,
# since a change compiles everything again.
warnings = $(if $(wildcard build/CMakeCache.txt),,-DTUTTI_WERROR=OFF)
test lint: warnings = -DTUTTI_WERROR=ON

.PHONY: all demo install uninstall package test unit-test sanitized-test system-test bench bench-scaling accuracy fuzz lint clean

all:
	@scripts/install-packages build
	@$(configure) -B build
	@cmake --build build --parallel $(JOBS)

demo: all
	@examples/demo

install: all
	cmake --install build --prefix "$(prefix)"

uninstall:
	cd "$(DESTDIR)$(prefix)" && rm -rf $(installed)

package: all
	@scripts/install-packages package
	cd build && cpack

# BENCH_FLAGS and SCALING_FLAGS take the options that the scripts' --help lists.
bench: all
	@scripts/install-packages bench
	$(PYTHON) bench/compare.py $(BENCH_FLAGS)

bench-scaling: all
	$(PYTHON) -u bench/scaling.py $(SCALING_FLAGS)

# ACCURACY_FLAGS takes more folders of measurements, and the options that the script's --help lists.
accuracy: all
	$(PYTHON) accuracy/score accuracy/shaped $(ACCURACY_FLAGS)

test: unit-test sanitized-test system-test

unit-test:
	@scripts/install-packages build unit-test
	$(configure) -B build -DTUTTI_TESTS=ON $(warnings)
	cmake --build build --parallel $(JOBS)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure

sanitized-test: unit-test
	$(configure) -B build/sanitized -DTUTTI_TESTS=ON -DTUTTI_SANITIZE=ON
	cmake --build build/sanitized --parallel $(JOBS) --target unit_tests
	ctest --test-dir build/sanitized --parallel $(JOBS) --output-on-failure

system-test: unit-test
	@scripts/install-packages system-test
	$(PYTHON) -m pytest -q --numprocesses $(JOBS) --dist loadfile tests/system

# FUZZERS names some of the folders in tests/fuzz/seeds.
FUZZ_SECONDS ?= 600
fuzz:
	@scripts/install-packages build fuzz
	JOBS=$(JOBS) tests/fuzz/run $(FUZZ_SECONDS) $(FUZZERS)

lint:
	@scripts/install-packages build unit-test system-test lint
	@$(configure) -B build -DTUTTI_TESTS=ON $(warnings)
	@cmake --build build --parallel $(JOBS)
	scripts/lint

clean:
	rm -rf build
