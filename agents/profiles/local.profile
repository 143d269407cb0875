# The local side. It reads the shared folders and this conversation's attached files, and writes
# only to its scratch folder. Its door leads to the model in the house, and to the person.
include = common

[files]
folders = yes
read = index /index
read = compiled-local /airlock-compiled
read = attached /attached
write = scratch /scratch
start_in = /scratch
# Adds what local.agent_programs, local.agent_root and local.agent_variables name.
agent = local

[kernel]
time_zone = yes

[limits]
scratch_mb = 1024

[environment]
HOME = /scratch
