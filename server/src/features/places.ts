// The places in a state file where a scalar names something, as patterns for `nodesAt` and `isAt`.

const RELEASE = 'releases|templates.*';

export const places = {
  releaseName: ['releases.*.name'],
  need: [`${RELEASE}.needs.*`],
  templateUse: [
    `${RELEASE}.inherit.*.template`,
    `${RELEASE}.inherit.template`,
    'defaultInherit',
    'defaultInherit.*',
  ],
  repositoryName: ['repositories.*.name'],
  chart: [`${RELEASE}.chart`, `${RELEASE}.dependencies.*.chart`, 'chart'],
  selector: ['helmfiles.*.selectors.*'],
  condition: [`${RELEASE}.condition`],
  setName: [`${RELEASE}.set|setString|setTemplate.*.name`],
  path: [
    'bases|helmfiles|values.*',
    'helmfiles.*.path',
    'helmfiles|environments.*.values|secrets.*',
    `${RELEASE}.values|valuesTemplate|secrets|jsonPatches|strategicMergePatches|transformers.*`,
    `${RELEASE}.set|setTemplate.*.file`,
    `${RELEASE}.directory|keyring`,
    'repositories.*.caFile|certFile|keyFile|keyring|registryConfig',
    'lockFilePath',
  ],
};
