# Finds out whether a llama-server that was just unpacked can run within a model server's walls.
include = model

[files]
read = new-engine /engine
