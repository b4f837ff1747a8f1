// Says where in a state file a scalar names something, as patterns for `nodesAt` and `isAt`.

const releaseOrTemplate = 'releases|templates.*';

export const keyPatterns = {
  releaseName: ['releases.*.name'],
  need: [`${releaseOrTemplate}.needs.*`],
  templateUse: [
    `${releaseOrTemplate}.inherit.*.template`,
    `${releaseOrTemplate}.inherit.template`,
    'defaultInherit',
    'defaultInherit.*',
  ],
  repositoryName: ['repositories.*.name'],
  chart: [`${releaseOrTemplate}.chart`, `${releaseOrTemplate}.dependencies.*.chart`, 'chart'],
  selector: ['helmfiles.*.selectors.*'],
  condition: [`${releaseOrTemplate}.condition`],
  setName: [`${releaseOrTemplate}.set|setString|setTemplate.*.name`],
  setValue: [`${releaseOrTemplate}.set|setString|setTemplate.*.value`],
  path: [
    'bases|helmfiles|values.*',
    'helmfiles.*.path',
    'helmfiles|environments.*.values|secrets.*',
    `${releaseOrTemplate}.values|valuesTemplate|secrets|jsonPatches|strategicMergePatches|transformers.*`,
    `${releaseOrTemplate}.set|setTemplate.*.file`,
    `${releaseOrTemplate}.directory|keyring`,
    'repositories.*.caFile|certFile|keyFile|keyring|registryConfig',
    'lockFilePath',
  ],
};
