import { chartValues } from './charts';
import { files } from './files';
import { keys } from './keys';
import { layers } from './layers';
import { releases } from './releases';
import { selectors } from './selectors';
import { templates } from './templates';

export const cases = { keys, templates, files, releases, selectors, layers, chartValues };
