// The list of all rules.
import { chartRules } from './charts/catalog';
import { ambiguousEntry } from './checks/ambiguous-entry';
import { brokenReference } from './checks/broken-reference';
import { duplicateKey } from './checks/duplicate-key';
import { duplicateNeed } from './checks/duplicate-need';
import { duplicateRelease } from './checks/duplicate-release';
import { environmentSkipped } from './checks/environment-skipped';
import { hookCommand } from './checks/hook-command';
import { hookEvent } from './checks/hook-event';
import { inactiveNeed } from './checks/inactive-need';
import { includeCycle } from './checks/include-cycle';
import { ineffectiveOverride } from './checks/ineffective-override';
import { ineffectiveSetting } from './checks/ineffective-setting';
import { inheritCycle } from './checks/inherit-cycle';
import { invalidCondition } from './checks/invalid-condition';
import { invalidDependency } from './checks/invalid-dependency';
import { invalidName } from './checks/invalid-name';
import { invalidReference } from './checks/invalid-reference';
import { invalidRepository } from './checks/invalid-repository';
import { invalidValue } from './checks/invalid-value';
import { invalidVersion } from './checks/invalid-version';
import { leakingArgs } from './checks/leaking-args';
import { limitExceeded } from './checks/limit-exceeded';
import { lockMismatch } from './checks/lock-mismatch';
import { lostContext } from './checks/lost-context';
import { lostValue } from './checks/lost-value';
import { mangledOutput } from './checks/mangled-output';
import { mangledSet } from './checks/mangled-set';
import { missingChart } from './checks/missing-chart';
import { missingEnv } from './checks/missing-env';
import { missingFile } from './checks/missing-file';
import { needCycle } from './checks/need-cycle';
import { notInherited } from './checks/not-inherited';
import { partOrder } from './checks/part-order';
import { placeholderEnvironment } from './checks/placeholder-environment';
import { removedKey } from './checks/removed-key';
import { replacedList } from './checks/replaced-list';
import { runsOnLoad } from './checks/runs-on-load';
import { selectorNoMatch } from './checks/selector-no-match';
import { selectorOverridden } from './checks/selector-overridden';
import { selectorSyntax } from './checks/selector-syntax';
import { selectorUnknownLabel } from './checks/selector-unknown-label';
import { swallowedLine } from './checks/swallowed-line';
import { templateError } from './checks/template-error';
import { templateInPlainYaml } from './checks/template-in-plain-yaml';
import { templateSyntax } from './checks/template-syntax';
import { tooManyFiles } from './checks/too-many-files';
import { undefinedNeed } from './checks/undefined-need';
import { unencryptedSecrets } from './checks/unencrypted-secrets';
import { unknownKey } from './checks/unknown-key';
import { unknownRepository } from './checks/unknown-repository';
import { unknownTemplate } from './checks/unknown-template';
import { unorderedFolder } from './checks/unordered-folder';
import { unrenderedTemplate } from './checks/unrendered-template';
import { unseenValue } from './checks/unseen-value';
import { wrongType } from './checks/wrong-type';
import { yamlSyntax } from './checks/yaml-syntax';
import type { Rule, RuleDescription } from './core/rule';

export const stateRules: readonly Rule[] = [
  yamlSyntax,
  templateSyntax,
  templateError,
  templateInPlainYaml,
  unrenderedTemplate,
  partOrder,
  unknownKey,
  removedKey,
  wrongType,
  invalidValue,
  invalidVersion,
  invalidRepository,
  invalidDependency,
  invalidReference,
  hookCommand,
  duplicateKey,
  missingFile,
  unencryptedSecrets,
  brokenReference,
  missingChart,
  invalidName,
  invalidCondition,
  duplicateRelease,
  undefinedNeed,
  needCycle,
  duplicateNeed,
  unknownTemplate,
  inheritCycle,
  includeCycle,
  selectorSyntax,
  lockMismatch,
  limitExceeded,
  selectorNoMatch,
  selectorUnknownLabel,
  environmentSkipped,
  lostContext,
  notInherited,
  ineffectiveOverride,
  ineffectiveSetting,
  replacedList,
  lostValue,
  unseenValue,
  mangledOutput,
  mangledSet,
  swallowedLine,
  unknownRepository,
  hookEvent,
  missingEnv,
  leakingArgs,
  ambiguousEntry,
  tooManyFiles,
  selectorOverridden,
  inactiveNeed,
  unorderedFolder,
  placeholderEnvironment,
  runsOnLoad,
];

/** The rules, in the order in which `docs/rules.md` lists them. */
export const rules: readonly RuleDescription[] = [...stateRules, ...chartRules];
