// The page's end of the worker: one request at a time, and a new Python whenever the old is lost.
const LAST_LINE = /[^\n]*$/;
const SAFE = "Your work is safe.";
const STOPPED = `You stopped it. ${SAFE}`;

export class Python {
  #worker;
  #queue = Promise.resolve();
  // How to refuse each request that has had no reply.
  #waiting = new Set();
  #end;
  #wanted;
  isReady = false;

  // `report` is told "loading", "ready" or "failed".
  constructor(settings, report) {
    this.settings = settings;
    this.report = report;
  }

  ask(name, options = {}) {
    return new Promise((resolve, reject) => {
      const turn = async () => {
        if (!this.#worker) await this.#start();
        if (name !== "start" && this.#waiting.has(reject)) return this.#send(name, options);
      };
      this.#waiting.add(reject);
      this.#queue = this.#queue.then(turn).then(resolve, reject).then(() => this.#waiting.delete(reject));
    });
  }

  // Gets an exercise's tests ready, unless another is wanted before Python is free.
  async prepare(target) {
    this.#wanted = target;
    await this.ask("start").catch(() => {});
    if (this.isReady && target === this.#wanted) this.ask("prepare", { target }).catch(() => {});
  }

  // Ends the request that is running, and any that wait for it or for Python to load.
  stop() {
    for (const reject of this.#waiting) reject(new Error(STOPPED));
    this.#waiting.clear();
    if (this.isReady) this.#end?.(STOPPED);
  }

  async #start() {
    this.report("loading");
    this.#worker = new Worker(this.settings.site + "worker.js", { type: "module" });
    try {
      await this.#send("start", this.settings);
      this.isReady = true;
      this.report("ready");
    } catch (error) {
      this.report("failed");
      throw error;
    }
  }

  #send(name, options) {
    return new Promise((resolve, reject) => {
      // Silence is counted in ticks, so that a laptop's sleep is not mistaken for a hang.
      let silent = 0;
      const timer = setInterval(() => {
        if (name !== "start" && ++silent > this.settings.patience)
          this.#end(`Your code ran out of time, and had to be stopped. Look for a loop or recursion that never ends, a wait, or one huge calculation. ${SAFE}`);
      }, 1000);
      const settle = (outcome, value) => {
        clearInterval(timer);
        this.#end = null;
        outcome(value);
      };
      this.#end = (why) => {
        this.#worker.terminate();
        this.#worker = null;
        this.isReady = false;
        settle(reject, new Error(why));
        if (name !== "start") this.ask("start").catch(() => {});
      };
      this.#worker.onerror = () => this.#end?.(explain(name, "its script did not load"));
      this.#worker.onmessage = ({ data }) => {
        if (data.alive) silent = 0;
        else if ("crash" in data) this.#end(explain(name, data.crash));
        else if (data.error) settle(reject, new Error(data.error));
        else settle(resolve, data.value);
      };
      this.#worker.postMessage([name, options]);
    });
  }
}

function explain(name, crash) {
  const cause = crash.trim().match(LAST_LINE)[0];
  if (name === "start") return `Python did not load: ${cause}. Check your connection, and reload the page. ${SAFE}`;
  if (/call stack|recursion/i.test(cause))
    return `Your code called itself too deeply, and crashed Python. Look for recursion that never ends. ${SAFE}`;
  if (/memory/i.test(cause)) return `Your code used more memory than there is. ${SAFE}`;
  return `Python stopped (${cause}), and is starting again. ${SAFE}`;
}
