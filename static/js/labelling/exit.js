// A batch can end while answers are still waiting in this browser.

import { Outbox } from "./outbox.js";

new Outbox(document.getElementById("exit").dataset.api).send();
