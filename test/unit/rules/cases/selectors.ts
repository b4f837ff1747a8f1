import type { Case } from '../fixture';
import { web } from './common';

const including = (selectors: string) => `helmfiles:
  - path: sub.yaml
    ‹information selector-overridden|selectors›: [${selectors}]
${web}
=== sub.yaml
releases:
  - { name: api, chart: ./chart, labels: { tier: back } }
  - { name: db, chart: ./chart, labels: { tier: data } }
`;

export const selectors: Case[] = [
  { name: 'an empty list', fixture: including(''), says: 'all of its releases' },
  { name: 'sound selectors', fixture: including('"tier=back,name!=db", chart=chart') },
  { name: 'a malformed term', fixture: including('"name=api,‹selector-syntax|tier==back›"') },
  {
    name: 'a misspelt value',
    fixture: including('‹warning selector-no-match|tier=bakc›'),
    fixed: '[tier=back]',
  },
  {
    name: 'alternatives joined by a comma',
    fixture: including('‹warning selector-no-match|"name=api,name=db"›'),
    says: 'separate items',
  },
  {
    name: 'a misspelt label with !=',
    fixture: including('‹warning selector-unknown-label|teir›!=data'),
    says: 'selects all',
    fixed: '[tier!=data]',
  },
  {
    name: 'a misspelt label with =',
    fixture: including('‹warning selector-no-match|‹warning selector-unknown-label|teir›=data›'),
  },
  {
    name: 'a match two files down',
    fixture: `helmfiles:\n  - path: a.yaml\n    ‹information selector-overridden|selectors›: [name=web]\n=== a.yaml\nhelmfiles: [b.yaml]\nreleases: [{ name: a, chart: ./chart }]\n=== b.yaml\n${web}\n`,
  },
  {
    name: 'inherited selectors',
    fixture: `helmfiles:\n  - { path: a.yaml, selectorsInherited: true }\n=== a.yaml\n${web}\n`,
  },
  {
    name: 'selectors that are also inherited',
    fixture: `helmfiles:\n  - { path: a.yaml, selectors: [name=web], ‹selector-syntax|selectorsInherited›: true }\n=== a.yaml\n${web}\n`,
  },
];
