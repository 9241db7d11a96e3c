# A front door to CMake. `make` installs nothing; the other goals first install the Debian packages that they lack.
#
#   BUILD=DIR         where to build
#   CMAKE_FLAGS=...   such as -DTOCSIN_WERROR=ON
#   JOBS=N            all cores by default
#   INSTALL=no        never install a package
#   PREFIX=DIR        where `make install` puts Tocsin; /usr/local by default

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
INSTALL ?= yes
PREFIX ?= /usr/local

install_packages = $(if $(filter no,$(INSTALL)),true,tools/install-packages.sh)
compile = MAKEFLAGS=--no-print-directory cmake --build "$(BUILD)" --parallel $(JOBS)

# It configures every time, so that a library installed since the last time is found.
define build_all
@command -v cmake >/dev/null || { echo "Tocsin needs CMake and a C compiler; \`make packages\` installs them." >&2; exit 1; }
cmake -S . -B "$(BUILD)" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON $(CMAKE_FLAGS)
@$(compile)
endef

.PHONY: all packages demo test bench lint install deb windows web clean
.NOTPARALLEL:

all:
	$(build_all)

packages:
	@$(install_packages) build

demo:
	@$(install_packages) build
	$(build_all)
	cd "$(BUILD)" && ./tocsin demo

test:
	@$(install_packages) build test
	$(build_all)
	@$(compile) --target tests
	@tools/run-tests.sh "$(BUILD)" $(JOBS)

bench:
	@$(install_packages) build bench
	$(build_all)
	bench/run.sh "$(BUILD)"

# The tests and benchmarks are linted too, so their headers must be there.
lint:
	@$(install_packages) build test bench lint
	$(build_all)
	@tools/lint.sh "$(BUILD)" $(JOBS)

install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"

deb:
	@$(install_packages) build deb
	cmake -S . -B "$(BUILD)/deb" -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_PREFIX=/usr -DTOCSIN_EXAMPLES=OFF $(CMAKE_FLAGS)
	@MAKEFLAGS=--no-print-directory cmake --build "$(BUILD)/deb" --parallel $(JOBS)
	cpack --config "$(BUILD)/deb/CPackConfig.cmake" -G DEB -B "$(BUILD)"

windows:
	@$(install_packages) build cross windows
	JOBS=$(JOBS) tools/cross/windows-zip.sh "$(BUILD)/cross" $(CMAKE_FLAGS)

web:
	@$(install_packages) build cross web
	JOBS=$(JOBS) tools/cross/build.sh web "$(BUILD)/cross" $(CMAKE_FLAGS)
	@echo "To hear it, serve $(BUILD)/cross/web/build/examples/web over HTTP."

clean:
	@if [ -f "$(BUILD)/CMakeCache.txt" ]; then cmake --build "$(BUILD)" --target clean; fi
