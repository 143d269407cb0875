# The built-in model's server for the web side. Its one socket is a file in this folder.
include = model

[files]
read = model-file /model.gguf
write = socket-web /socket

# It shares no file with the local side's server, so the model is on the disk twice.
copier = model-web-copier
copy = /model.gguf
copy = /etc/ld.so.cache
