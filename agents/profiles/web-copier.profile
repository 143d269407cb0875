# Makes the copies for a web agent's cell. It sees the originals, and nothing else.
include = web-exec

[files]
write = copies /airlock-copies

[limits]
file_mb = 0
