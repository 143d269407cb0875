# Fetches one account's mail or calendar. Its door gives it that account's secret, and connections
# to that account's server. It can write that account's folder, and sees no other.
include = common

[files]
# The authorities that the system trusts.
system = /etc/ssl/certs
system = /etc/pki/tls/certs
system = /etc/pki/ca-trust/extracted
system = /etc/ca-certificates/extracted
write = account /account
start_in = /account

[kernel]
filter = fetcher
time_zone = yes

[limits]
processes = 16
