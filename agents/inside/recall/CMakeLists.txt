# What Local knows beside the files: notes, earlier chats and pages. And what it suggests in turn.
add_library(recall STATIC chats.c matching.c notes.c pages.c recall.c suggestions.c)
# It uses the door, and the list of local tools names three of its functions.
target_link_libraries(recall PUBLIC tools m)
target_link_libraries(tools PUBLIC recall)
