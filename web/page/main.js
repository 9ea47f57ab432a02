// The page as `scanmate review` serves it. `web/app/main.js` starts it in the browser app.

import { launch } from "./launch.js";
import { server } from "./server.js";

launch(server);
