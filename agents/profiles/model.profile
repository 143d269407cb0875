# What the two servers of the built-in model have in common.
include = common

[files]
read = model-file /model.gguf
server = yes

[kernel]
filter = server
proc = yes

[limits]
memory_mb = 0
