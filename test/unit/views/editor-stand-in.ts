// The few parts of the editor's API that the tree uses, so that its redraws can be counted.
export class EventEmitter {
  listeners = new Set();
  event = (listener) => {
    this.listeners.add(listener);
    return { dispose: () => this.listeners.delete(listener) };
  };
  fire(event) {
    for (const listener of this.listeners) listener(event);
  }
}

export const Disposable = { from: () => ({ dispose() {} }) };
export const TreeItemCollapsibleState = { None: 0, Collapsed: 1, Expanded: 2 };
export const Uri = { from: (parts) => parts };
export class ThemeColor {}
export class ThemeIcon {}
export const commands = { executeCommand() {} };

export const languages = { onDidChangeDiagnostics() {} };

export const window = {
  registerFileDecorationProvider() {},
  createTreeView() {
    const [expand, collapse, visibility] = [1, 2, 3].map(() => new EventEmitter());
    return {
      visible: true,
      onDidExpandElement: expand.event,
      onDidCollapseElement: collapse.event,
      onDidChangeVisibility: visibility.event,
      collapse: (element) => collapse.fire({ element }),
      setVisible(visible) {
        this.visible = visible;
        visibility.fire({ visible });
      },
    };
  },
};
