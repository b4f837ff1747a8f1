import { chartValues } from './charts';
import { files } from './files';
import { keys } from './keys';
import { layers } from './layers';
import { losses } from './losses';
import { passing } from './passing';
import { refusals } from './refusals';
import { releases } from './releases';
import { selectors } from './selectors';
import { templates } from './templates';
import { unrendered } from './unrendered';

export const cases = {
  keys,
  templates,
  files,
  releases,
  selectors,
  layers,
  chartValues,
  passing,
  unrendered,
  refusals,
  losses,
};
