# Writes the search index. It sees no shared folder: it is handed one open file at a time.
include = common

[files]
write = index /index

[kernel]
filter = handed
time_zone = yes

[limits]
file_mb = 65536
