const MOST_ENTRIES = 500;
const MOST_CHARACTERS = 2_000_000;

/** Results by the text that they were made from. The oldest go when there are too many. */
export class Recent<T> {
  private readonly entries = new Map<string, T>();
  private characters = 0;

  get(key: string, make: () => T): T {
    let value = this.entries.get(key);
    if (value !== undefined) return value;
    value = make();
    this.entries.set(key, value);
    this.characters += key.length;
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= MOST_ENTRIES && this.characters <= MOST_CHARACTERS) break;
      this.entries.delete(oldest);
      this.characters -= oldest.length;
    }
    return value;
  }
}
