# Compiles the local side's agent once, for `agent add`. It sees that agent's programs, and no file of
# the household's. Each side has a folder of its own, which only this cell can write to.
#
# Loading modules is most of Hermes's start, and every turn starts it afresh. A cell that was kept
# instead could not lose its right to open a file, and a web agent could count what it holds.
include = common

[files]
agent = local
write = compiled-local /airlock-compiled
