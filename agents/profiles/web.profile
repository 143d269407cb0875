# The web side, with the built-in assistant. It has no files of the household's, and keeps nothing
# between turns. It has no network either: it searches and fetches by asking the web broker.
include = common

[files]
temporary = /scratch
start_in = /scratch
# Adds what web.agent_programs, web.agent_root and web.agent_variables name.
agent = web

# It shares no file with a local cell. It gets copies of these and of what they need, and no others.
copier = web-copier
copy = /airlock/assistant
copy = /airlock/reader
copy = /airlock/glance
copy = /airlock/flatten
copy = /airlock/pdf-reader
copy = tesseract

# Too few to use up the account's pipes or the like, and so count those that a paused cell holds.
[limits]
processes = 12
open_files = 48

[environment]
HOME = /scratch
