# The embedder's server for a local agent's questions. Its one socket is a file in this folder.
include = model

[files]
read = embedding-file /model.gguf
write = socket-questions /socket

[environment]
# An embedder fits anywhere, and finding that out would load it twice.
LLAMA_ARG_FIT = off
