// Puts the templates of a chart and of its subcharts in Helm's order, and gathers their definitions.
import { cached } from '../../../../common/src/collections';
import { compareText, fromBytes, isBlank, parse, type Body, type Template } from '../../template';
import { nameOf } from '../../text/paths';
import type { ChartFile, Work } from '../model/chart';
import type { ChartNode } from '../values/dependencies';
import { helmFunctions } from './functions';

export interface PlacedTemplate {
  /** Helm's name for it, such as `app/charts/db/templates/service.yaml`. */
  readonly name: string;
  readonly basePath: string;
  /** The names of the subcharts that lead to its chart. */
  readonly prefix: readonly string[];
  readonly file: ChartFile;
  readonly template: Template;
}

/** A chart is loaded for one version of Helm, so each of its files is parsed in one way. */
const parsed = new WeakMap<ChartFile, Template>();

export function* placeTemplates(root: ChartNode, helmVersion: string): Work<PlacedTemplate[]> {
  const functions = helmFunctions(helmVersion);
  const placed: PlacedTemplate[] = [];
  for (const { node, prefix } of everyNode(root)) {
    const path = pathOf(root, prefix);
    for (const file of node.chart.templates) {
      if (node.chart.metadata.isLibrary && !isPartial(file)) continue;
      if (!parsed.has(file)) yield;
      const template = cached(parsed, file, () =>
        parse(fromBytes(file.bytes), file.path, 0, functions),
      );
      placed.push({
        name: `${path}/${file.name}`,
        basePath: `${path}/templates`,
        prefix,
        file,
        template,
      });
    }
  }
  const depthOf = ({ name }: PlacedTemplate) => name.split('/').length;
  return placed.sort((a, b) => depthOf(b) - depthOf(a) || compareText(b.name, a.name));
}

export function everyNode(
  node: ChartNode,
  prefix: readonly string[] = [],
): { node: ChartNode; prefix: readonly string[] }[] {
  return [
    ...node.children.flatMap((child) => everyNode(child, [...prefix, child.name])),
    { node, prefix },
  ];
}

export function pathOf(root: ChartNode, prefix: readonly string[]): string {
  return [root.name, ...prefix].join('/charts/');
}

/** It only defines, and is not run. */
export function isPartial({ name }: { name: string }): boolean {
  return nameOf(name).startsWith('_');
}

/** The bodies of each name, of which the last is in force. A file can be called by its name too. */
export function definitionsOf(placed: readonly PlacedTemplate[]): Map<string, Body[]> {
  const definitions = new Map<string, Body[]>();
  for (const { name, template } of placed) {
    cached(definitions, name, () => []).push(template);
    for (const { name, body } of template.definitions)
      if (!definitions.has(name.value) || !isBlank(body))
        cached(definitions, name.value, () => []).push(body);
  }
  return definitions;
}
