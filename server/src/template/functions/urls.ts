// Sprig's `urlParse` and `urlJoin`.
import { TemplateError } from '../faults';
import { formatUrl, normalizeUserinfo, parseUrl } from '../go/url';
import type { Value } from '../values';
import { computes, type Functions } from './definition';

export const urlFunctions: Functions = {
  urlParse: computes(
    'url:string -> map',
    'Splits a URL into `scheme`, `userinfo`, `host`, `hostname`, `path`, `query`, `opaque` and `fragment`.',
    (text, call) => {
      const url = parseUrl(text);
      if (!url) throw new TemplateError('the URL is malformed');
      const hostname = url.host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1');
      return call.made(new Map<string, Value>(Object.entries({ ...url, hostname })));
    },
  ),
  urlJoin: computes(
    'parts:map -> string',
    'Joins the parts that `urlParse` gives into a URL.',
    (parts) => {
      const part = (key: string) => {
        const value = parts.has(key) ? parts.get(key) : '';
        if (typeof value !== 'string') throw new TemplateError(`\`${key}\` must be a string`);
        return value;
      };
      const userinfo = normalizeUserinfo(part('userinfo'));
      if (userinfo === undefined) throw new TemplateError('`userinfo` is malformed');
      return formatUrl({
        userinfo,
        scheme: part('scheme'),
        opaque: part('opaque'),
        host: part('host'),
        path: part('path'),
        query: part('query'),
        fragment: part('fragment'),
      });
    },
  ),
};
