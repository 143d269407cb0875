# The embedder's server for a local agent's questions. Its one socket is a file in this folder.
include = model

[files]
read = embedding-file /model.gguf
write = socket-questions /socket
