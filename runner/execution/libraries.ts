/**
 * Node reads a module in the background, so a read can fall in a moment when the runner has the agents' identity. Where
 * Steward's files are root's alone that read fails, and Node never tries it again. So these are not left until needed.
 */
export async function loadLibraries(): Promise<void> {
  await Promise.all([
    import('@modelcontextprotocol/sdk/server/mcp.js'),
    import('@modelcontextprotocol/sdk/server/streamableHttp.js'),
    import('octokit'),
  ]);
}
