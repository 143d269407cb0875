# The worker's cell, built before a message is typed so that the web turn need not wait for it.
# Only our own scanner runs in it. An agent's cell is never built ahead, since the agent could
# learn of local work from its age.
include = worker

[kernel]
ahead = yes
