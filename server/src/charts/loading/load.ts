// Makes a chart of the files of a folder or an archive.
import { groupBy } from '../../../../common/src/collections';
import { overrideAll } from '../../state';
import type { ValueMap } from '../../template';
import { linesOf } from '../../text/lines';
import {
  Allowance,
  ChartError,
  chartLimits,
  UnknownChart,
  type Chart,
  type ChartFile,
  type ChartFiles,
} from '../model/chart';
import { helmHas } from '../model/helm-versions';
import { nullKeyIn, nullKeyMessage, readYaml, valueOf } from '../model/yaml';
import { unpack } from './archive';
import { readFile, readFolder } from './folder';
import { metadataOf, scalarAsText, textIn } from './metadata';

const byteOrderMark = Buffer.from('\ufeff');

/** Helm reads these itself, and does not show them to templates. */
const ownFiles = /^(Chart\.(yaml|lock)|values\.(yaml|schema\.json))$|^(templates|charts)\//;

/** Throws a `ChartError` or an `UnknownChart`. */
export function loadChart(files: ChartFiles, path: string, helmVersion: string): Chart {
  const allowance = new Allowance();
  const found =
    files.stat(path) === 'folder'
      ? readFolder(files, path, allowance)
      : unpack(readFile(files, path, chartLimits.size), path, allowance);

  const chartOf = (given: readonly ChartFile[], where: string, depth: number): Chart => {
    if (depth > chartLimits.nesting)
      throw new UnknownChart(`its subcharts are nested more than ${chartLimits.nesting} deep`);
    const all = given.map(withoutMark);
    const named = (name: string) => all.find((file) => file.name === name);
    const [manifest, requirements] = [named('Chart.yaml'), named('requirements.yaml')];
    if (!manifest) throw new ChartError(`${where} has no Chart.yaml.`);
    const written = new Map(
      [manifest, requirements].flatMap((file) => [...mapIn(file, true, scalarAsText)]),
    );
    const apiVersion = textIn(written, 'apiVersion');
    if (depth === 0 && helmHas(helmVersion, 'checksApiVersion') && !/^(v[123])?$/.test(apiVersion))
      throw new ChartError(
        `${manifest.path} has an apiVersion that Helm 4 does not know. Write v2.`,
      );
    const isCurrent = apiVersion === 'v2';
    return {
      helmVersion,
      metadata: metadataOf(written, manifest.path),
      values: mapIn(named('values.yaml'), !helmHas(helmVersion, 'mergesDocuments')),
      schema: named('values.schema.json'),
      sources: all.filter(({ name }) => !name.startsWith('charts/')),
      templates: all.filter(({ name }) => name.startsWith('templates/')),
      files: all.filter(
        ({ name }) =>
          !ownFiles.test(name) && !(isCurrent && /^requirements\.(yaml|lock)$/.test(name)),
      ),
      subcharts: subchartsIn(all, allowance).map(([name, own]) =>
        chartOf(own, `${where}/charts/${name}`, depth + 1),
      ),
    };
  };
  return chartOf(found, path, 0);
}

function subchartsIn(all: readonly ChartFile[], allowance: Allowance): [string, ChartFile[]][] {
  const below = all.filter(({ name }) => /^charts\/[^_.]/.test(name) && !name.endsWith('.prov'));
  return [...groupBy(below, ({ name }) => name.split('/')[1] ?? '')].map(([entry, files]) => {
    const prefix = `charts/${entry}/`;
    const own = files.flatMap((file) => {
      if (file.name.startsWith(prefix)) return { ...file, name: file.name.slice(prefix.length) };
      return entry.endsWith('.tgz') ? unpack(file.bytes, file.path, allowance) : [];
    });
    return [entry, own];
  });
}

function withoutMark(file: ChartFile): ChartFile {
  const hasMark = byteOrderMark.equals(file.bytes.subarray(0, byteOrderMark.length));
  return hasMark ? { ...file, bytes: file.bytes.subarray(byteOrderMark.length) } : file;
}

function mapIn(
  file: ChartFile | undefined,
  isFirstAlone: boolean,
  scalar?: Parameters<typeof valueOf>[1],
): ValueMap {
  if (!file) return new Map();
  const text = file.bytes.toString();
  const { documents, fault } = readYaml(text, file.path, isFirstAlone);
  if (fault?.kind === 'limit') throw new UnknownChart(`its ${file.name} is too large to read`);
  const nullKey = documents.map(nullKeyIn).find(Boolean);
  const problem = fault ?? (nullKey && { start: nullKey.start, message: nullKeyMessage });
  if (problem) {
    const line = linesOf(text).positionAt(problem.start).line + 1;
    throw new ChartError(`${file.path}:${line} is not valid YAML. ${problem.message}`);
  }
  const maps = documents.map((document) => valueOf(document, scalar)).filter((one) => one !== null);
  if (maps.every((one) => one instanceof Map)) return overrideAll(maps);
  throw new ChartError(`${file.path} must hold a map.`);
}
