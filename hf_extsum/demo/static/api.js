// Behind a proxy, only the browser knows the demo's public address.
for (const address of document.querySelectorAll(".address")) address.textContent = new URL(".", location.href);
