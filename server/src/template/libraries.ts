// Loaded on first use: most workspaces need none of these, and each costs start-up time.
import type * as Crypto from 'node:crypto';
import type * as Re2 from 're2js';
import type * as Yaml from 'yaml';

export const cryptoLibrary = () => require('node:crypto') as typeof Crypto;
export const re2Library = () => require('re2js') as typeof Re2;
export const yamlLibrary = () => require('yaml') as typeof Yaml;
