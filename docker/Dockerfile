# The image of either engine. pytest_diagbench/backends/docker/images.py builds it, and fills the context:
#   server/  the engine's pinned conda-forge builds, the same that the `local` backend runs
#   tools/   Python for the first process, and ps, top and their kin for the agent
#   init/    the first process
# Settings, accounts and data are put into each container when it starts.
ARG BASE
FROM ${BASE}

RUN echo 'db:x:1000:1000::/srv/db/home:/bin/bash' >> /etc/passwd && echo 'db:x:1000:' >> /etc/group && rm -rf /root
COPY tools /opt/tools
COPY server /opt/server
COPY init /opt/init
# Fails here, and not in every episode, on a base that these builds can't run on.
RUN bash -c 'tar --version >/dev/null && /opt/tools/bin/python -I -c "import runpy; runpy.run_path(\"/opt/init\")"'

LABEL pytest-diagbench=image
USER 1000:1000
ENTRYPOINT ["/opt/tools/bin/python", "-I", "/opt/init"]
