# README.md
make demo    # a graded run of the built-in playbook: no key, root or Docker needed
make test    # ruff, mypy, import-linter and all but the slow tests
. .venv/bin/activate
export ANTHROPIC_API_KEY=...                      # or OPENAI_API_KEY
pytest --agent=react --tier=full -n 2             # the whole corpus
pytest --agent=react -k "lock and mysql"          # some of it
pytest incidents --agent=oneshot --tier=partial --tier=full    # causes from telemetry alone
diagbench shell ddl_lock_queue                    # a prompt on a broken server
diagbench check my_cases/orders_freeze            # prove a case of your own

# cases.md
diagbench new my_cases/orders_freeze --like ddl_lock_queue    # with JSON Schemas for your editor
diagbench shell my_cases/orders_freeze                        # does the fault show?
diagbench check -v my_cases/orders_freeze                     # prove it
pytest my_cases --agent=react

# ci.md
pytest --agent=react --diag-shard=1/2 --diag-out=runs/1 --diag-fail-under=0    # on one machine
pytest --agent=react --diag-shard=2/2 --diag-out=runs/2 --diag-fail-under=0    # on another
diagbench merge runs/* -o merged --fail-under=0.5
pytest --agent=react -d --tx=ssh=db1//python=venv/bin/python --tx=socket=db2:8888
pytest "$PWD/my_cases" --rsyncdir=my_cases --agent=react -d --tx=ssh=db1//python=venv/bin/python

# coding-agents.md
pip install 'path/to/pytest-diagbench[codex,claude-code]'
pytest -m smoke --agent=codex --model=openai/gpt-6-luna
pytest -m smoke --agent=claude-code --model=anthropic/claude-sonnet-5-6

# corpus.md
pytest samples --agent=noop --tier=none
pytest samples --agent=playbook
pytest samples --agent=benchmarks.tune_everything:run --tier=none

# cost.md
pytest --agent=react --diag-dry-run                # check the options, keys and extras, and print the plan
pytest --agent=react -n 4 --diag-max-cost=25       # dollars for the whole run

# dashboard.md
diagbench report reports/main                             # write the run's dashboard again
diagbench report reports/main reports/branch -o site      # several runs on one page
diagbench report reports/main --format markdown           # for a pull request or a job summary
diagbench report reports/main --format csv -o episodes.csv

# definitions.md
diagbench definitions                                  # list them
diagbench definitions mvcc+statistics --engine=mysql   # a description and its playbook
diagbench definitions --parts=2                        # the compatible pairs
diagbench definitions concurrency --expand=4           # its hinted forms
diagbench definitions --definitions=mine.yaml          # with your own; may be repeated

# docker.md
pytest --agent=playbook -m smoke --diag-backend=docker
diagbench shell ddl_lock_queue --backend=docker
diagbench doctor        # checks the engine and builds both images
docker image prune --all --filter label=pytest-diagbench=image
.ci/with-docker make prove-docker

# importing.md
diagbench import Train.zip -o imported --base Database_Instances
pytest imported --agent=react --model=openai/A --diag-judge=anthropic/J

# install.md
python3 -m venv .venv && . .venv/bin/activate
pip install path/to/pytest-diagbench          # or a wheel, or "git+URL@COMMIT"
pytest --agent=playbook -m smoke              # in any folder

# judge.md
pytest incidents --agent=oneshot --model=openai/A --diag-judge=anthropic/J
diagbench regrade reports/RUN --judge=anthropic/J

# models.md
pytest --agent=react --model=anthropic/claude-sonnet-5-6
pytest --agent=react --model=openai/gpt-6.2-sol --model=openai/gpt-6-luna
pytest --agent=react --model=openai/org/name --diag-base-url=http://localhost:8000/v1
pytest --agent=react --model=openai/a --model=anthropic/b --diag-base-url=openai/a=http://localhost:8000/v1

# own-agents.md
pytest samples/postgres/ddl_lock_queue --agent=runbook:run --tier=none
pytest samples/postgres/ddl_lock_queue --agent=looper:run --tier=none --model=openai/NAME
pytest samples/postgres/ddl_lock_queue --agent=runbook --agent=packaged-runbook --tier=none
pytest samples/postgres/ddl_lock_queue --agent='cmd:bash agent.sh' --tier=none
pytest test_runbook.py --tier=none

# published-methods.md
pytest --agent=dbot --agent=dbaiops --agent=react --model=anthropic/MODEL

# rca.md
pytest incidents --agent=oneshot --model=openai/A --model=anthropic/B --tier=partial --tier=full
diagbench capture 02_lock_contention -o evidence    # add --tier=partial for that tier alone

# speed.md
make bench BENCH="--only=episodes"    # or phases, workers, collection, tables, memory, masking
ROUNDS=1 make bench BENCH="--only=episodes --backend=docker"

# statistics.md
pytest --agent=react --diag-repeat=3 --diag-out=reports/main -v     # -v adds the breakdowns
diagbench compare reports/main reports/branch
pytest --agent=my_package.agent:run --diag-baseline=reports/main    # fail on a regression or new damage

# synthesis.md
diagbench synth concurrency mvcc+statistics --engine=postgres --dataset=shop -o made
diagbench reproduce outages.csv --engine=mysql -o made
diagbench filter made --agent=react -o hard
diagbench revise hard --notes reviews -o revised
pytest revised --agent=oracle

# training.md
pytest samples/postgres/ddl_lock_queue --agent=oracle --tier=none --diag-out=reports/first
diagbench export reports/first -o episodes.jsonl

# usage.md
pytest --agent=oracle                                       # the corpus: samples/ and incidents/
pytest my_cases --agent=react --model=openai/A --model=anthropic/B --tier=partial --tier=full
pytest --agent=react -k "lock and mysql"
pytest --agent=playbook -m "smoke and postgres"

# variants.md
pytest --agent=react --diag-seeds=0-4      # also 3, or 0,7-9
pytest --agent=react -m eval               # the families of faults that are held out
diagbench shell ddl_lock_queue --seed=2    # also `capture` and `mcp`
diagbench check --seeds=0-2 my_cases       # prove each variant
