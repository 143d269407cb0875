# The built-in model's server for the web side. Its one socket is a file in this folder.
include = model

[files]
read = model-file /model.gguf
write = socket-web /socket
