# The built-in model's server for the local side. Its one socket is a file in this folder.
include = model

[files]
read = model-file /model.gguf
write = socket-local /socket
