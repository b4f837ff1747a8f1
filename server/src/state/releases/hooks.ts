import type { YamlNode } from '../../yaml';
import type { Hook } from '../model';
import { fieldOf, itemsOf, writtenItems } from '../written';

export function readHooks(items: readonly YamlNode[] = []): Hook[] {
  return items
    .filter((node) => node.kind === 'map')
    .map((node) => ({
      node,
      events: writtenItems(itemsOf(node, 'events')),
      command: fieldOf(node, 'command'),
      args: writtenItems(itemsOf(node, 'args')),
    }));
}
