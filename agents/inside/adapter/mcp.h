/* The side's tools, as an MCP server. The agent starts a copy of this program as that server, and
 * the copy passes its lines to the adapter, which alone has the door. */
#ifndef AGENTS_ADAPTER_MCP_H
#define AGENTS_ADAPTER_MCP_H

#include <stdbool.h>

#define MCP_NAME "airlock"
#define MCP_OPTION "--tools"

/* In the adapter: serves in threads of its own. */
void mcp_start(void);
/* In the copy: gives its exit status. */
int mcp_pass_lines(void);

/* Whether an agent's title for a call names one of these tools. */
bool mcp_is_named_in(const char *title);

#endif
