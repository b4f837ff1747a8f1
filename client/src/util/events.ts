// Events for the layers that work without the editor, and so cannot use its emitter.
/** The same shape as the editor's `Disposable`. */
export interface Subscription {
  dispose(): void;
}

export type Subscribe<T> = (listener: (event: T) => void) => Subscription;

export class Emitter<T> {
  private readonly listeners = new Set<{ listener: (event: T) => void }>();

  readonly subscribe: Subscribe<T> = (listener) => {
    const entry = { listener };
    this.listeners.add(entry);
    return { dispose: () => void this.listeners.delete(entry) };
  };

  fire(event: T): void {
    for (const entry of [...this.listeners]) {
      try {
        if (this.listeners.has(entry)) entry.listener(event);
      } catch (error) {
        // A fault in a view must not end a run half-way. Thrown later, it is still logged.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
