# The local side. It reads the shared folders, and writes only to this conversation's scratch
# folder. Its door leads to the model in the house, and to the person.
include = common

[files]
folders = yes
read = index /index
read = compiled-local /airlock-compiled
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
