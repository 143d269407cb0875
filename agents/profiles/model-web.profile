# The built-in model's server for the web side. Its one socket is a file in this folder.
include = model

[files]
write = socket-web /socket
