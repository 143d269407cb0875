# The built-in model's server while set-up or the health check times it. No agent talks to it.
include = model

[files]
read = model-file /model.gguf
write = socket-trial /socket
