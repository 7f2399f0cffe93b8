// Talks to the server. Decisions are sent one at a time, in order, and kept until the store has answered.

const RETRY_MILLISECONDS = 1000;
const WAITING_BY_STATUS = {
  0: "the server does not answer",
  403: "the server was restarted: put its new address in this tab",
  503: "another process is writing to the store",
};

export async function request(path, body) {
  try {
    const response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${location.hash.slice(1)}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const data = await response.json().catch(() => ({ error: "the server failed: see its output" }));
    return { status: response.status, data };
  } catch {
    return { status: 0, data: { error: WAITING_BY_STATUS[0] } };
  }
}

export class Outbox {
  size = 0;
  waitingBecause = "";
  #last = Promise.resolve();

  constructor(onChange) {
    this.onChange = onChange;
  }

  // `build` is called when its turn comes, so it can use earlier answers. If it gives no decision, nothing is sent.
  send(build, onAnswer) {
    this.size += 1;
    this.#last = this.#last.then(async () => {
      const decision = build();
      const answer = decision && (await this.#deliver(decision));
      this.size -= 1;
      this.waitingBecause = "";
      if (answer) onAnswer(answer);
      this.onChange();
    });
  }

  async #deliver(decision) {
    for (;;) {
      const { status, data } = await request("decisions", decision);
      if (!(status in WAITING_BY_STATUS)) return data;
      this.waitingBecause = WAITING_BY_STATUS[status];
      this.onChange();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}
