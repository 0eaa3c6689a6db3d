// What the page was given, and the calls that it makes.

export const setup = JSON.parse(document.getElementById("workflow-setup").textContent);

export class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

async function answerTo(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Refusal("The server cannot be reached. Your work is still here: try again.");
  });
  if (response.redirected || response.status === 403) {
    throw new Refusal("You are logged out, or may no longer do this. Log in from another tab, then try again here.");
  }
  const answer = await response.json().catch(() => {
    throw new Refusal(`The server failed (${response.status}). Your work is still here: try again.`);
  });
  if (!response.ok) throw new Refusal(answer.faults.map((fault) => fault.message).join(" "), response.status);
  return answer;
}

export function post(call, body) {
  // Read each time, since logging in again changes it.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  return answerTo(setup.urls[call], { method: "POST", headers, body: JSON.stringify(body) });
}

export const get = (call, query) => answerTo(`${setup.urls[call]}?${new URLSearchParams(query)}`);

/** Runs `ask` once things go quiet. Only the newest question's answer, or refusal, is shown. */
export function latest(ask, show, fail, delay) {
  let timer;
  let asked = 0;
  return () => {
    const mine = ++asked;
    clearTimeout(timer);
    timer = setTimeout(() => {
      ask().then((answer) => mine === asked && show(answer), (error) => mine === asked && fail(error));
    }, delay);
  };
}
