// A small cache for results that are slow to make from a text, such as a compiled regular
// expression.

const mostCharacters = 2_000_000;

/** Results by the text that they were made from. The oldest go when there are too many. */
export class TextCache<T> {
  private readonly entries = new Map<string, T>();
  private characters = 0;

  constructor(private readonly mostEntries = 500) {}

  peek(key: string): T | undefined {
    return this.entries.get(key);
  }

  get(key: string, make: () => T): T {
    let value = this.entries.get(key);
    if (value !== undefined) return value;
    value = make();
    this.entries.set(key, value);
    this.characters += key.length;
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= this.mostEntries && this.characters <= mostCharacters) break;
      this.entries.delete(oldest);
      this.characters -= oldest.length;
    }
    return value;
  }
}
