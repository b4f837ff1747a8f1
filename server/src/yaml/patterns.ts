// What everyday YAML looks like, for the fast path and for skimming. Each pattern matches at an offset.

/** Blanks, comments and line breaks, up to the next content. */
export const gap = /(?: *(?:(?<!\S)#.*)?\r?\n)* *(?:(?<!\S)#.*)?/y;
export const key =
  /(?:[\w$/][\w./$-]{0,200}|<<|"[^"\\\r\n]{0,200}"|'[^'\r\n]{0,200}')(?=:(?:\s|$))/y;
export const dash = /-(?:\s|$)/y;
export const anchor = /&[\w-]+(?=\s)/y;
export const alias = /\*[\w-]+/y;
export const quoted = /"[^"\\\r\n]*"|'[^'\r\n]*'(?!')/y;
export const plainInBlock =
  /(?:[^\s\-?:,[\]{}#&*!|>'"%@`]|-[\w-])(?: *(?:[^\s:#]|:(?=\S)|(?<! )#))*/y;
export const plainInFlow = /(?:[\w$/.+~]|-\w)(?: *(?:[^\s:#,[\]{}?]|:(?=[\w/])))*/y;
