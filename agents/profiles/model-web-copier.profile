# Makes the copies for the web side's model server. It sees the originals, and nothing else.
include = model

[files]
read = model-file /model.gguf
write = copies /airlock-copies

[limits]
file_mb = 0
