// Django admin. After Back, a browser would put old ticks and text onto whichever row is now in their place.

import "./taps.js";

for (const form of document.forms) if (form.id !== "login-form") form.setAttribute("autocomplete", "off");
