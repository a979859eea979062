import io
import tarfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pytest_diagbench.backends.docker import images
from pytest_diagbench.backends.docker.daemon import Daemon
from pytest_diagbench.backends.docker.images import BASE_VARIABLE, Images
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import get_engine
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent
from tests.support.docker_engine import docker_client

pytestmark = pytest.mark.heavy

POSTGRES = get_engine("postgres")


@pytest.fixture
def client():
    return docker_client()


def new_images(progress=silent):
    return Images(Daemon(), Cache.default(), progress)


@pytest.fixture
def packaged_copy(tmp_path, monkeypatch):
    """The package as a wheel lays it out, with a Dockerfile that no earlier run has built."""
    (tmp_path / "docker").mkdir()
    (tmp_path / "docker" / "Dockerfile").write_text(f"{images.dockerfile().read_text()}# {uuid.uuid4()}\n")
    monkeypatch.setattr(images, "_PACKAGE", tmp_path)
    return tmp_path / "docker" / "Dockerfile"


def test_racing_workers_build_an_image_once_and_say_so(client, packaged_copy):
    notices = []
    with ThreadPoolExecutor(3) as pool:
        (tag,) = set(pool.map(lambda _: new_images(notices.append).ensure(POSTGRES), range(3)))
    client.images.remove(tag)
    assert notices.count(f"building the image {tag} (once)") == 1
    assert sum("COPY server" in notice for notice in notices) == 1


def test_a_tag_follows_the_dockerfile_the_base_and_the_packages(client, packaged_copy, monkeypatch):
    tags = [new_images().tag(POSTGRES)]
    assert new_images().tag(POSTGRES) == tags[0]
    packaged_copy.write_text("FROM scratch\n")
    tags.append(new_images().tag(POSTGRES))
    monkeypatch.setenv(BASE_VARIABLE, "another")
    tags.append(new_images().tag(POSTGRES))
    tags.append(new_images().tag(replace(POSTGRES, packages=("postgresql ==16.1",))))
    assert len(set(tags)) == 4


def test_a_failed_build_gives_the_step_the_cause_and_the_remedy(client, monkeypatch):
    base = f"diagbench-test-hollow-{uuid.uuid4().hex}"
    with tarfile.open(fileobj=(hollow := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("nothing"))
    client.api.import_image_from_data(hollow.getvalue(), repository=base)
    monkeypatch.setenv(BASE_VARIABLE, base)
    try:
        with pytest.raises(HarnessError) as failure:
            new_images().ensure(POSTGRES)
    finally:
        client.images.remove(base, force=True)
    lines = str(failure.value).splitlines()
    assert len(lines) <= 5
    assert lines[0].startswith("could not build pytest-diagbench-postgres:")
    assert "/bin/sh" in " ".join(lines[:-1])
    assert "RUN echo" in " ".join(lines[:2])
    assert all(remedy in lines[-1] for remedy in (base, BASE_VARIABLE, "--diag-backend=local"))
    assert not client.images.list(new_images().tag(POSTGRES))
