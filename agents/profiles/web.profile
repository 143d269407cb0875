# The web side. It has no files of the household's, and keeps nothing between turns. It has no
# network either: it searches and fetches by asking the web broker, through its door.
include = common

[files]
temporary = /scratch
start_in = /scratch
# Adds what web.agent_programs, web.agent_root and web.agent_variables name.
agent = web

[environment]
HOME = /scratch
