# For `airlock exec --web`. It runs a command of the person's, and so has the system's own programs.
include = web-agent

[files]
copier =
