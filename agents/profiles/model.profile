# What the servers of the built-in model and of the embedder have in common.
include = common

[files]
# The program in model.server and its libraries, wherever they were installed.
server = yes
system = /etc/ld.so.cache
system = /nix/store
system = /home/linuxbrew/.linuxbrew

[kernel]
filter = server
proc = yes

[limits]
memory_mb = 0

# These only tune the server. They are not arguments, so that one too old to know them still starts.
[environment]
# One answer at a time, with the whole context, and no copies of earlier prompts in memory.
LLAMA_ARG_N_PARALLEL = 1
LLAMA_ARG_CACHE_RAM = 0
LLAMA_ARG_THREADS_HTTP = 8
LLAMA_ARG_JINJA = 1
# It writes only errors, so that one that cannot start says why at once. Builds differ in the name.
LLAMA_LOG_VERBOSITY = 1
LLAMA_ARG_LOG_VERBOSITY = 1
# On a processor, thinking first would take minutes.
LLAMA_ARG_REASONING = off
# Threads that spin while they wait slow each other down badly on a busy machine.
OMP_WAIT_POLICY = passive
