import pytest
from project import Project


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("undisturbed"))
    project.run()
    return project
