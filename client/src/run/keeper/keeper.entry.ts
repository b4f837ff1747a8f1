// The keeper: a process of its own that starts a run's commands and reads their output. Go programs
// die when they write to a closed pipe, so without it, closing the window would cut an uninstall
// short. Once the editor is gone it drops the output, and ends when its commands have.
import { messageOf } from '../../util/untyped';
import type { FromKeeper, ToKeeper } from './messages';
import { Supervised } from './supervise';

const running = new Map<number, Supervised>();

process.on('message', (message: ToKeeper) => {
  const { id } = message;
  if (message.type === 'start') {
    const supervised = new Supervised((report) => send({ id, ...report }));
    running.set(id, supervised);
    // A fault that ended the keeper would close the pipes of every other command too.
    void supervised
      .run(message.command)
      .catch((error: unknown) => {
        const problem = `Its process could not be followed, and may still be at work. ${messageOf(error)}`;
        return send({ id, type: 'ended', exit: { problem, survivors: [] } });
      })
      .finally(() => running.delete(id));
  } else {
    // If this fails, the step goes on and the user can end it in the next harsher way.
    running
      .get(id)
      ?.end(message.type)
      .catch(() => undefined);
  }
});

function send(message: FromKeeper): Promise<void> {
  return new Promise((resolve) => {
    if (process.connected) process.send?.(message, undefined, undefined, () => resolve());
    else resolve();
  });
}
