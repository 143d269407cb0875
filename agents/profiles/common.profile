# What every cell has. A cell has nothing that its profile does not list, and no profile can give
# it a network, a terminal, a capability or another process to look at.

[files]
# Read-only, at the same path as outside.
system = /usr
system = /bin
system = /sbin
system = /lib
system = /lib64
system = /etc/alternatives
# Read-only: one of Airlock's own folders, then where it appears.
read = programs /airlock
read = tables /airlock-tables
# In memory, and gone when the cell ends.
temporary = /tmp
temporary = /dev/shm
# Wanted in any cell that has a copier.
copy = /airlock/enter
copy = /airlock/probe
copy = /usr/lib/locale/C.utf8

[kernel]
filter = cell

[limits]
memory_mb = 4096
file_mb = 1024
temporary_mb = 512
processes = 256
open_files = 1024
# Small enough that two cells together cannot reach the account's own limits.
signals = 1024
locked_mb = 1

[environment]
PATH = /usr/local/bin:/usr/bin:/bin
LANG = C.UTF-8
HOME = /dev/shm
TMPDIR = /dev/shm
