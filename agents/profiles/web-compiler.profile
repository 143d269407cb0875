# Compiles the web side's agent once, for `agent add`. That runs the agent's own code, and later web
# turns read the result. So it sees only what they see: the copies, and never the originals.
include = web-agent

[files]
write = compiled-web /airlock-compiled
