// Reads which plugins a Helm has.

/** The version of a plugin in what `helm plugin list` printed, or undefined if it is not there. */
export function pluginVersion(listing: string, name: string): string | undefined {
  const short = (plugin = '') => plugin.replace(/^helm-/, '');
  const rows = listing.split('\n').map((row) => row.trim().split(/\s+/));
  return rows.slice(1).find(([plugin]) => short(plugin) === short(name))?.[1];
}
