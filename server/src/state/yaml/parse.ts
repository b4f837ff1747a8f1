import type { Locate, ParsedYaml } from './nodes';

export declare function parseYaml(text: string, locate: Locate): ParsedYaml;
