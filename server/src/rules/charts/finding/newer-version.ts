// The rule `newer-version`, with its explanation, its example and its check.
import { standingOf } from '../../../charts';
import { nativePath } from '../../../text/paths';
import type { ChartRule } from '../../core/rule';
import { quote } from '../../core/wording';
import { helmFiles, stateWith } from './examples';
import { chartSpanOf } from './places';

export const newerVersion: ChartRule = {
  code: 'newer-version',
  severity: 'hint',
  summary: 'A chart has a newer version than the release takes.',
  explanation: `This goes by the index that Helm last fetched. A prerelease counts only for a release that
uses one. \`helmfile-ls check\` prints this hint only if \`--rule\` gives it a level, and \`helmfile-ls outdated\`
lists them all. In the example, \`.helm\` stands for Helm's own folders.`,
  example: { 'helmfile.yaml': stateWith('acme/storefront', '1.2.0'), ...helmFiles },
  *check(subject, { load }) {
    const { finder, release, visit } = subject;
    const standing = standingOf(finder, { load, state: visit.state, release });
    if (standing?.kind !== 'behind') return;
    const { wanted, current, newest } = standing;
    const { environment, options } = load;
    const entry = nativePath(options.file ?? options.cwd);
    const argument = { kind: 'choice', entry, environment, keys: [release.key] };
    yield {
      span: release.writtenVersion.origin ?? chartSpanOf(subject),
      subject: release.id,
      message: `${quote(wanted.name)} ${newest.version} is available. The release takes ${current}.`,
      fixes: () => [
        {
          title: `Upgrade the chart of ${quote(release.name.value)} in ${quote(environment)}…`,
          edits: [],
          command: { name: 'upgradeChart', argument },
        },
      ],
    };
  },
};
