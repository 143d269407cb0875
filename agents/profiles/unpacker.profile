# Unpacks llama.cpp's release, which is handed in, during set-up.
include = bare

[files]
write = new-engine /engine
