/** Runs the tasks that share a name one after another, within this process. */
export class Turns {
  private readonly last = new Map<string, Promise<unknown>>();

  take<Result>(name: string, task: () => Promise<Result>): Promise<Result> {
    const turn = this.last.get(name)?.then(task, task) ?? task();
    const leave = (): void => {
      if (this.last.get(name) === turn) this.last.delete(name);
    };
    this.last.set(name, turn);
    turn.then(leave, leave);
    return turn;
  }
}
