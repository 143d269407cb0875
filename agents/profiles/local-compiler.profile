# Compiles the local side's agent once, for `agent add`. It sees that agent's programs, and no file of
# the household's. Each side has a folder of its own, which only this cell can write to.
include = common

[files]
agent = local
write = compiled-local /airlock-compiled
