PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode
TESTED := --constraint constraints.txt
KERNELS := $(shell grep -rl --include='*.py' @kernel engine)
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: run test newest constraints lint format browser firefox peers benchmark pictures

run: .venv/compiled
	$(BIN)/streamlit run app.py

test: .venv/dev .venv/compiled browser firefox
	$(BIN)/pytest --numprocesses=2 --dist=loadfile

# The main job, installed on the newest Python that conda-forge has.
newest: browser
	micromamba create --quiet --yes --prefix $(CURDIR)/.newest --override-channels --channel conda-forge python
	$(INSTALL) $(TESTED) --python .newest/bin/python . axe-playwright-python hypothesis playwright pytest
	.newest/bin/python -m pytest .ci/installed_job.py

# The newest versions within the ranges, for every Python and platform. Run .ci/run before committing them.
constraints: .venv/runtime
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make constraints" --group dev requirements.txt --output-file constraints.txt

lint: .venv/dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

format: .venv/dev node_modules
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	npm run --silent format

benchmark: .venv/dev browser peers
	$(BIN)/python -m benchmarks

pictures: .venv/dev browser
	$(BIN)/python -m docs.take_pictures

.venv/runtime: requirements.txt constraints.txt
	test -x $(BIN)/uv || ($(PYTHON) -m venv .venv && $(BIN)/pip install --quiet $(TESTED) uv)
	$(INSTALL) $(TESTED) --python $(BIN)/python -r requirements.txt
	touch $@

.venv/compiled: .venv/runtime $(KERNELS)
	$(BIN)/python -m engine prepare
	touch $@

.venv/dev: .venv/runtime pyproject.toml
	$(INSTALL) $(TESTED) --python $(BIN)/python --group dev
	touch $@

# The system's Chromium, else Playwright's own, else Debian's where Playwright cannot download.
browser: .venv/dev
	command -v chromium >/dev/null || $(BIN)/playwright install chromium \
		|| ($(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq chromium)

# Without micromamba, Selenium fetches a driver itself.
firefox: .venv/dev
	command -v firefox-esr >/dev/null || command -v firefox >/dev/null || test -d /Applications/Firefox.app \
		|| ($(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq --no-install-recommends firefox-esr)
	command -v geckodriver >/dev/null || test -x .venv/gecko/bin/geckodriver || ! command -v micromamba >/dev/null \
		|| micromamba create --quiet --yes --prefix $(CURDIR)/.venv/gecko --override-channels --channel conda-forge geckodriver

node_modules: package-lock.json
	npm ci --silent
	touch $@

peers: .venv/dev
	Rscript -e 'for (peer in c("earth", "flexmix", "ranger", "rpart")) loadNamespace(peer)' 2>/dev/null \
		|| ($(AS_ROOT) apt-get update -qq \
		&& $(AS_ROOT) apt-get install -y -qq r-cran-earth r-cran-flexmix r-cran-ranger r-cran-rpart)
	test -d .peers || $(PYTHON) -m venv .peers
	$(INSTALL) --python .peers/bin/python -r benchmarks/peers/requirements.txt
