// The keeper: a process of its own that starts a run's commands and reads their output. Go programs
// die when they write to a closed pipe, so without it, closing the window would cut an uninstall
// short. Once the editor is gone it drops the output, and ends when its commands have.
import type { FromKeeper, ToKeeper } from './messages';
import { Supervised } from './supervise';

const running = new Map<number, Supervised>();

process.on('message', (message: ToKeeper) => {
  const { id } = message;
  if (message.type === 'start') {
    const supervised = new Supervised((report) => send({ id, ...report }));
    running.set(id, supervised);
    void supervised.run(message.command).finally(() => running.delete(id));
  } else {
    void running.get(id)?.end(message.type);
  }
});

function send(message: FromKeeper): Promise<void> {
  return new Promise((resolve) => {
    if (process.connected) process.send?.(message, undefined, undefined, () => resolve());
    else resolve();
  });
}
