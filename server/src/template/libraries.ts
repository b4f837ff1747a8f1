// Loaded on first use: most workspaces need none of these, and each costs start-up time.
import type * as Crypto from 'node:crypto';
import type * as Re2 from 're2js';

export const cryptoLibrary = () => require('node:crypto') as typeof Crypto;
export const re2Library = () => require('re2js') as typeof Re2;
