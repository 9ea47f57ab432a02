// The backend that `scanmate review` serves.

import { backendOver } from "./routes.js";

export const server = backendOver((route, body) =>
  fetch(`api/${route}`, body && { method: "POST", body }).catch(() => {
    const message = "scanmate does not answer. Every earlier edit is saved.";
    throw Object.assign(new Error(message), { code: "offline" });
  }),
);
