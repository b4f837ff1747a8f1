/** What one YAML text may hold. Past one of these, reading it stops with a `limit` fault. */
export const yamlLimits = {
  /** Maps and lists inside each other, counted through aliases. */
  depth: 200,
  /** Words, marks and gaps in one top-level entry or list item, which is parsed in one go. */
  tokensInPiece: 400_000,
  /** Values as they are written. */
  values: 600_000,
  /** Values that aliases stand for. */
  aliasedValues: 500_000,
  /** The same for each value written before them. go-yaml itself gives up at about 100. */
  aliasedPerValue: 200,
} as const;

const count = (limit: number) => String(limit).replace(/\B(?=(\d{3})+$)/g, ',');

export const limitMessages = {
  depth: `Maps and lists are nested more than ${yamlLimits.depth} deep, which is the limit.`,
  tokensInPiece: `This entry is too large: the limit is ${count(yamlLimits.tokensInPiece)} YAML tokens.`,
  values: `The file holds more than ${count(yamlLimits.values)} values, which is the limit.`,
  aliasedValues: `Aliases expand too far: the limit is ${count(yamlLimits.aliasedValues)} values, and ${yamlLimits.aliasedPerValue} for each one written.`,
} as const;

/** A text with more is not read further. */
export const mostFaults = 200;
