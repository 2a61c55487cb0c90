from tests import toy
from tests.quick.settings import *  # noqa: F403

toy.install()
