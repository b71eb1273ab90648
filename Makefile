# The usual jobs. Each first installs what it needs; docs/development.md has the details.

BUILD ?= build
VENV ?= $(BUILD)/venv
PREFIX ?= /usr/local

export HMMEDA_BUILD := $(abspath $(BUILD))
export PATH := $(abspath $(VENV))/bin:$(PATH)

SETUP = scripts/setup.sh $(VENV)

.PHONY: build demo test lint bench quality paper fuzz coverage test-arm install package clean
.NOTPARALLEL:

build:
	@$(SETUP) build
	@scripts/build.sh release hmmeda hmmeda_shared manual

demo: build
	$(BUILD)/hmmeda solve examples/demo.tsp --seed 1 --report $(BUILD)/demo.html

test:
	@$(SETUP) build test
	scripts/test.sh $(SUITES)

lint:
	@$(SETUP) build test lint
	@scripts/build.sh bench --configure-only
	scripts/lint.sh $(FILES)

bench:
	@$(SETUP) build test bench
	@scripts/build.sh bench
	@scripts/install_package.sh
	@scripts/bench.sh $(ONLY)

quality paper:
	@$(SETUP) build $@
	@scripts/build.sh release hmmeda quality_run quality_problems
	@PYTHONPATH=bench python -m $@ $(ARGS)

fuzz:
	@$(SETUP) build test
	@scripts/build.sh fuzz fuzzers
	scripts/fuzz.sh $(or $(DURATION),600) $(ONLY)

coverage:
	@$(SETUP) build test coverage
	scripts/test.sh coverage

test-arm:
	@$(SETUP) build arm
	scripts/test.sh arm

install: build
	cmake --install $(BUILD) --prefix $(PREFIX)

package: build
	@$(SETUP) package
	cpack --config $(BUILD)/CPackConfig.cmake -B dist
	pip wheel --quiet --no-deps --wheel-dir dist .

clean:
	rm -rf $(BUILD) dist
