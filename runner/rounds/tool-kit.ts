import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';

export const reply = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

/** The library is a quarter of the runner's memory, so it is loaded when an agent first needs it. */
export async function newToolServer(): Promise<McpServer> {
  const mcp = await import('@modelcontextprotocol/sdk/server/mcp.js');
  return new mcp.McpServer({ name: 'steward', version: '1' });
}
