"""A web turn over an open SSH link, beside one at home. It takes root.

The link is between two network namespaces, so it has no delay.
"""

import tempfile
from pathlib import Path

from support.bench import medians, report, scripted_home
from support.far import FarMachine

with (
    tempfile.TemporaryDirectory() as folder,
    FarMachine(Path(folder)) as far,
    scripted_home() as (at_home, _, _),
    scripted_home() as (linked, _, _),
):
    far.introduce(linked)
    linked.run("remote", "add", far.target)
    turns = [lambda home=home: home.run("ask", "--web", "Hello") for home in (linked, at_home)]
    for turn in turns:
        turn()
    report("A web turn over an open link", *medians(40, *turns), "ms", 1.5)
